"""Each action on each toolkit, with the app wholly covered. The app's own log is the judge.

Each cell has a new probe, so that none depends on another.
The route that a cell must take is read from the table in docs/testing.md.
"""

import json
import re

import pytest

from testbed import ROOT, wait_until
from testbed.apps import NEWER_GTK, TOOLKITS
from testbed.stage import Stage
from tests.support.tiers import wide_except

pytestmark = pytest.mark.linux
CELLS = {}
COLUMNS = [*TOOLKITS, "firefox", *NEWER_GTK]


def documented_routes():
    page = (ROOT / "docs/testing.md").read_text()
    rows = [re.split(r" *\| *", line)[1:-1] for line in page.splitlines() if line.startswith("| ")]
    return {row[0]: dict(zip(COLUMNS, row[1:], strict=True)) for row in rows if len(row) > 2}


def cell(name):
    return lambda check: CELLS.setdefault(name, check)


@pytest.fixture(scope="module", params=wide_except("gtk3", COLUMNS))
def shared_stage(request, tmp_path_factory):
    with Stage(request.param, tmp_path_factory.mktemp("stage")) as stage:
        yield stage


@pytest.fixture
def stage(shared_stage, tmp_path):
    shared_stage.replace_probe(tmp_path)
    shared_stage.as_left = shared_stage.persons_view()
    return shared_stage


def near(event, x, y):
    return abs(event["x"] - x) <= 2 and abs(event["y"] - y) <= 2


def presses(probe):
    return [(press["button"], press["count"]) for press in probe.events("pad", "press")]


@cell("`click` a button")
def click_button(stage, probe):
    stage.run(f"await app.click({stage.target('button')})")
    probe.wait("button", "click")
    assert len(probe.events("button")) == 1


@cell("`click` a check box")
def click_check_box(stage, probe):
    stage.run(f"await app.click({stage.target('check')})")
    probe.wait("check", "change", value=True)


@cell("`click` a pixel")
def click_pixel(stage, probe):
    stage.run(f"await app.click({probe.point('pad', 40, 30)})")
    assert near(probe.wait("pad", "release"), 40, 30)
    assert near(probe.wait("pad", "press"), 40, 30)
    assert presses(probe) == [(1, 1)]


@cell("`click` twice")
def two_clicks_are_no_double_click(stage, probe):
    stage.run(f"await app.click({probe.point('pad', 90, 30)});" * 2)
    wait_until(lambda: len(probe.events("pad", "release")) == 2, "two releases")
    assert presses(probe) == [(1, 1), (1, 1)]


@cell("`click` with a button and modifiers")
def click_with_options(stage, probe):
    options = {"button": "middle", "modifiers": ["ctrl", "shift"]}
    stage.run(f"await app.click({stage.target('pad')}, {options})")
    probe.wait("pad", "press", button=2, modifiers=["ctrl", "shift"])
    stage.run(f"await app.click({stage.target('pad')})")
    probe.wait("pad", "press", button=1, modifiers=[])


@cell("`doubleClick`")
def double_click(stage, probe):
    stage.run(f"await app.doubleClick({stage.target('pad')})")
    probe.wait("pad", "press", count=2)
    assert presses(probe)[0] == (1, 1)


@cell("`rightClick`, then a menu item")
def context_menu(stage, probe):
    stage.run(f"await app.rightClick({stage.target('context')})")
    probe.wait("context", "open")
    assert stage.persons_view() == stage.as_left
    if stage.toolkit == "tk":
        x, y = probe.point("context")
        stage.run(f"await app.click({[x + 20, y + 36]})")
    else:
        stage.run('await app.click({role: "menu item", name: "Remove tag"})')
    probe.wait("menu", "choose", value="Remove tag")


@cell("`hover`")
def hover(stage, probe):
    stage.run(f"await app.hover({stage.target('hover')})")
    probe.wait("hover", "enter")


@cell("`scroll`")
def scroll(stage, probe):
    stage.run(f"await app.scroll({stage.target('shelf')}, 'down')")
    wait_until(lambda: any(e["value"] > 0 for e in probe.events("shelf", "scroll")), "a scroll")
    for direction, axis, sign in [("up", "dy", -1), ("right", "dx", 1), ("left", "dx", -1)]:
        probe.mark()
        stage.run(f"await app.scroll({stage.target('pad')}, '{direction}', 0.1)")
        assert probe.wait("pad", "wheel")[axis] * sign > 0


@cell("`drag`")
def drag(stage, probe):
    start, via, end = (probe.point("pad", *at) for at in [(20, 20), (150, 110), (280, 20)])
    stage.run(f"await app.drag({start}, {end}, {{via: [{via}]}})")
    assert near(probe.wait("pad", "release"), 280, 20)
    assert near(probe.wait("pad", "press"), 20, 20)
    moves = probe.events("pad", "move")
    assert len(moves) > 5
    assert any(near(move, 150, 110) for move in moves)


@cell("`pressKey`")
def press_key(stage, probe):
    stage.run('await app.pressKey("F4")')  # No click has told the app that its window is active.
    probe.wait("window", "key", key="F4", modifiers=[])
    stage.clear("entry")
    stage.run('for (const key of ["a", "shift+b", "?", "Left", "KP_7"]) await app.pressKey(key)')
    probe.wait("entry", "change", value="aB7?")
    stage.run('await app.pressKey("ctrl+shift+F9")')
    probe.wait("window", "key", key="F9", modifiers=["ctrl", "shift"])


@cell("`typeText`")
def type_text(stage, probe):
    text = "Grüße,\t世界 🙂\nIt's 5 < 6 & {ok}"
    stage.clear("text")
    stage.run(f"await app.typeText({json.dumps(text)})")
    probe.wait("text", "change", value=text)


@cell("`paste`")
def paste(stage, probe):
    text = "Pasted é 世界\n" * 300
    stage.clear("text")
    stage.run(f"await app.paste({json.dumps(text)})")
    probe.wait("text", "change", value=text)


@cell("`focus`")
def focus(stage, probe):
    stage.run(f"await app.focus({stage.target('password')}); await app.typeText('pw')")
    probe.wait("password", "change", value="pw")


def set_value(widget, value):
    def check(stage, probe):
        stage.run(f"await app.setValue({stage.target(widget)}, {json.dumps(value)})")
        probe.wait(widget, "change", value=value)

    return check


cell("`setValue` of a text field")(set_value("entry", "Zoë"))
cell("`setValue` of a slider")(set_value("slider", 40))
cell("`setValue` of a spin button")(set_value("spin", 7))
cell("`setValue` of a combo box")(set_value("combo", "Blue"))


@cell("`setValue`, then keys")
def keys_follow_a_set_value(stage, probe):
    stage.run(f"""
        await app.click({stage.target("text")});
        await app.setValue({stage.target("entry")}, "Ada");
        await app.typeText("!");
    """)
    probe.wait("entry", "change", value="Ada!")


@cell("`selectText`")
def select_text(stage, probe):
    stage.clear("entry")
    stage.run(f"""
        await app.typeText("one two one");
        await app.selectText({stage.target("entry")}, "one", {{prefix: "two "}});
        await app.typeText("3");
    """)
    probe.wait("entry", "change", value="one two 3")


@cell("`click` out of view")
def click_out_of_view(stage, probe):
    stage.run('await app.click({name: "Far", role: "button"})')
    probe.wait("shelf", "click", value="Far")


@cell("`menu`")
def menu(stage, probe):
    stage.run('await app.menu("File", "Export", "As image")')
    probe.wait("menu", "choose", value="As image")


@cell("A modal dialog")
def dialog(stage, probe):
    stage.run(f"await app.click({stage.target('opener')})")
    probe.wait("dialog", "open")
    stage.run("await app.settle()")
    view = stage.persons_view()
    assert (view["active"], view["focus"]) == (stage.as_left["active"], stage.as_left["focus"])
    assert view["stacking"][-1] == stage.as_left["stacking"][-1]
    stage.run(r'await app.typeText("Yes\n")')
    probe.wait("dialog", "close", value="Yes")


@cell("`quit`")
def quit_app(stage, probe):
    stage.run("await app.quit()")
    assert probe.process.wait(20) == 0
    stage.as_left["stacking"] = stage.as_left["stacking"][-1:]


# The cells that need a tree, as a script would try them where there is none.
CALLS_ON_ELEMENTS = {
    "`focus`": "focus({name: 'Secret'}, briefly)",
    "`setValue` of a text field": "setValue({name: 'Name'}, 'Zoë', briefly)",
    "`setValue` of a slider": "setValue({role: 'slider'}, 40, briefly)",
    "`setValue` of a spin button": "setValue({role: 'spin button'}, 7, briefly)",
    "`setValue` of a combo box": "setValue({role: 'combo box'}, 'Blue', briefly)",
    "`setValue`, then keys": "setValue({name: 'Name'}, 'Ada', briefly); await app.typeText('!')",
    "`selectText`": "selectText({name: 'Serial'}, 'A', briefly)",
    "`click` out of view": "click({name: 'Far', role: 'button'}, briefly)",
    "`menu`": "menu('File', 'Export', 'As image')",
}


def check_refusal(stage, call):
    """The call fails, names a next step, and sends the app nothing."""
    stage.probe.mark()
    result = stage.session.run(f"const briefly = {{timeout: 200}}; await app.{call}")
    assert (result.error.kind, result.actions) == ("not_found", 0), result.text
    assert re.search("findText|read the app", result.text), result.text
    # Input arrives in order, so whatever the call had sent would be logged before this click.
    stage.run(f"await app.click({stage.target('button')})")
    stage.probe.wait("button", "click")
    assert [it["widget"] for it in stage.probe.events() if it["event"] != "layout"] == ["button"]


@pytest.mark.parametrize("name", CELLS)
def test_cell(stage, name):
    expected = documented_routes()[name][stage.toolkit]
    if expected == "needs a tree":
        return check_refusal(stage, CALLS_ON_ELEMENTS[name])
    stage.probe.mark()
    stage.cover.mark()
    before = len(stage.actions())
    CELLS[name](stage, stage.probe)

    wait_until(lambda: stage.persons_view() == stage.as_left, f"{stage.as_left}", 5)
    assert stage.cover.events() == []
    routes = {action["route"] for action in stage.actions()[before:]}
    assert "foreground" not in routes
    verb = re.search(r"`(\w+)`", name)
    own = [it["route"] for it in stage.actions()[before:] if verb and it["action"] == verb[1]]
    taken = (own or [stage.actions()[-1]["route"]])[-1]
    assert taken == {"action": "accessibility", "events": "background"}[expected]
