"""An action that can't do what was asked says why, and sends the app nothing."""

import pytest

from testbed.apps import CHROMIUM
from tests.support.tiers import wide_except

TOOLKITS = ["gtk3", "gtk4", "qt6", *CHROMIUM]
INDEX = "const index = async (name) => (await app.find({name, nth: 0})).index"


@pytest.fixture
def fails(fails, js):
    js(INDEX)
    return fails


@pytest.mark.parametrize("toolkit", wide_except("gtk4", TOOLKITS))
def test_an_element_that_is_not_ready_is_refused(open_probe, js, fails, toolkit):
    probe = open_probe(toolkit)
    js("await app.focus(await index('Serial'))")
    probe.mark()
    for code, cause in [
        ("app.pressKey('ctrl+Retrun')", "Return"),
        ("app.click([5000, 10])", "[5000, 10] is outside the window"),
        ("app.drag([10, 10], [10, -1])", "[10, -1] is outside the window"),
        ("app.click(await index('Locked'))", '"Locked" is disabled'),
        ("app.setValue(await index('Serial'), 'x')", '"Serial" is read-only'),
        ("app.typeText('x')", '"Serial" has the focus, and is read-only'),
        ("app.paste('x')", '"Serial" has the focus, and is read-only'),
        ("app.setValue(await index('Press'), 'x')", "has no value that can be set"),
        ("app.setValue(await index('Agree'), 'maybe')", "Give true or false"),
        ("app.setValue(await index('Volume'), 'loud')", "takes a number"),
        ("app.setValue(await index('Name'), 'a\\nb')", "holds one line"),
        ("app.selectText(await index('Serial'), 'B-2')", 'doesn\'t hold "B-2"'),
        ("app.performSecondaryAction(await index('Press'), 'fly')", 'can\'t do "fly"'),
        ("app.getText(await index('Press')).then(() => app.menu('Nope'))", 'It has "File"'),
    ]:
        assert cause in fails(f"await {code}")
    assert probe.events() == []


@pytest.mark.parametrize("toolkit", wide_except("gtk4", TOOLKITS))
def test_nothing_reaches_an_element_behind_a_modal_dialog(open_probe, js, fails, toolkit):
    probe = open_probe(toolkit)
    js("const press = await index('Press'), main = await app.window(0)")
    js("await app.click({name: 'Ask'})")
    probe.wait("dialog", "open")
    if toolkit == "chromium":  # A page's own dialog takes the rest of the page out of the tree.
        assert '"Press" is gone' in fails("await app.click(press)")
    elif toolkit == "devtools":
        assert 'is behind the modal dialog "Question"' in fails("await app.click(press)")
    else:
        for code in ["app.click(press)", "main.click([60, 50])", "main.pressKey('space')"]:
            assert 'is behind the modal dialog "Question"' in fails(f"await {code}")
    assert probe.events("button") == []


@pytest.mark.parametrize("toolkit", wide_except("gtk4", TOOLKITS))
def test_a_wrong_value_or_path_leaves_the_app_as_it_was(open_probe, js, fails, toolkit):
    probe = open_probe(toolkit)
    js("await app.setValue({role: 'slider'}, 40)")
    assert "was set back" in fails("await app.setValue({role: 'slider'}, 400)")
    assert probe.events("slider", "change")[-1]["value"] == 40
    assert '"Red", "Green", "Blue"' in fails("await app.setValue({role: 'combo box'}, 'Pink')")
    assert 'It has "New", "Export"' in fails("await app.menu('file', 'Print')")
    assert '"New", "Export"' in js("await app.menu('FILE')").text
    assert probe.events("combo") == probe.events("menu") == []

    # No popup is left open to swallow this.
    js(f"await app.click({probe.point('button')})")
    probe.wait("button", "click")


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt6"])
def test_a_click_is_not_spent_on_closing_a_menu(open_probe, js, fails, toolkit):
    probe = open_probe(toolkit)
    js("await app.rightClick({name: 'Tag'})")
    assert "is behind an open menu" in fails("await app.click(await index('Name'))")
    js("await app.click({name: 'Copy tag'})")
    probe.wait("menu", "choose", value="Copy tag")


@pytest.mark.parametrize("source", CHROMIUM)
def test_a_page_cannot_turn_an_action_on_another_element(open_probe, js, fails, source):
    page = open_probe(source, page="traps")
    assert 'is covered by image "Veil"' in fails("await app.click({name: 'Under the veil'})")

    js("const remove = await index('Remove'), later = await index('Answer later')")
    reused = fails("await app.click({name: 'Reuse the row'}); await app.click(remove)")
    assert "other.txt" in reused
    assert 'now shows "abc"' in fails("await app.setValue({name: 'Code'}, 'abcdef')")

    js("await app.click({name: 'Ask'})")
    assert 'is behind the modal dialog "Sheet"' in fails("await app.click(later)")
    assert page.events("veiled") == page.events("remove") == []


@pytest.mark.parametrize("source", CHROMIUM)
def test_a_rich_text_is_replaced_whole(open_probe, js, source):
    page = open_probe(source, page="traps")
    js("await app.setValue({name: 'Rich'}, 'New text')")
    page.wait("rich", "change", value="New text")


@pytest.mark.parametrize("source", CHROMIUM)
def test_a_late_change_is_waited_for(open_probe, js, source):
    open_probe(source, page="traps")
    js("await app.getAXState(); await app.click({name: 'Answer later'})")
    result = js("const came = await app.waitForChange({timeout: 30000}); await app.getAXState()")
    assert "Answered" in result.text
    assert js("[came, await app.waitForChange({timeout: 300})]").value == [True, False]


@pytest.mark.parametrize(
    ("toolkit", "action"),
    [("qt6", "increase"), ("chromium", "increment"), ("devtools", "increment")],
)
def test_a_listed_extra_action_is_performed(open_probe, js, toolkit, action):
    probe = open_probe(toolkit)
    assert action in js("(await app.find({role: 'slider'})).actions").value
    js(f"await app.performSecondaryAction({{role: 'slider'}}, '{action.upper()}')")
    assert probe.wait("slider", "change")["value"] > 0


def test_qt_stays_active_after_a_popup_closes(open_probe, js):
    probe = open_probe("qt6")
    js("await app.click('Agree'); await app.setValue({role: 'combo box'}, 'Blue')")
    js("await sleep(300)")
    assert "focused" in js("(await app.find({role: 'combo box'})).states").value
    js("await app.click('Press')")
    probe.wait("button", "click")
