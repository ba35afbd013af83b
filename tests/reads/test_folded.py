"""A read has what a person sees or can scroll to, as it is now. Each app names what it hides."""

import os
import re
import signal

import pytest

import glovebox
from testbed import APPS, wait_until
from testbed.apps import TOOLS

pytestmark = [pytest.mark.linux, pytest.mark.wide]

PYTHON = "/usr/bin/python3"
GTK = "expander pane clipped revealer row tile"
QT = "panel section pane clipped item column row leaf branch inner-panel"
NATIVE = {
    "gtk3": ([PYTHON, APPS / "folded_gtk.py", "3"], GTK),
    "gtk4": ([PYTHON, APPS / "folded_gtk.py", "4"], GTK),
    "gtk-newest": ([TOOLS / "gtk-newest/bin/python", APPS / "folded_gtk.py", "4"], GTK),
    "qt6": ([PYTHON, APPS / "folded_qt.py", "PyQt6"], QT),
    "qt-newest": ([TOOLS / "pyside/bin/python", APPS / "folded_qt.py", "PySide6"], QT),
    "swing": (["java", APPS / "Folded.java"], "panel pane clipped leaf inner-panel"),
}
IN_PAGE = "details text panel link pane field clipped rest scaled drawer row collapsed below"
# What the browser's accessibility doesn't tell from content that is shown or scrolled away.
UNTOLD = {"devtools": "", "chromium": "clipped scaled drawer below", "firefox": "clipped drawer"}


def secrets(read):
    return {it.replace(" ", "-") for it in re.findall(r"Secret ((?:inner )?\w+)", read)}


def whole(app):
    return app.get_ax_state(disable_diffing=True, ocr=False)


@pytest.mark.parametrize("toolkit", NATIVE)
def test_an_app_reads_as_it_shows(home, toolkit):
    command, hidden = NATIVE[toolkit]
    with glovebox.Desktop() as desktop:
        app = desktop.launch(command, env={"GSK_RENDERER": "cairo"})
        if hidden == GTK:
            app.click("Search")
        read = whole(app)
        assert not secrets(read), read
        assert all(it in read for it in ["Plain pane", "Plain clipped", '"Far"']), read
        assert toolkit == "swing" or "Far item" in read, read
        glovebox.expect(app).not_to_show("Secret pane", timeout=0)

        for count in [1, 2] * (toolkit != "swing"):
            os.kill(app.pid, signal.SIGUSR1)
            wait_until(lambda count=count: f"drawn {count}" in app.logs(), "the new count")
            assert f"Count {count}" in app.get_ax_state()

        app.click("Unfold")
        assert secrets(whole(app)) == set(hidden.split())
        app.click("Secret clipped")
        wait_until(lambda: "clicked Secret clipped" in app.logs(), "the click")


@pytest.mark.parametrize("browser", UNTOLD)
def test_a_page_reads_as_it_shows(js, open_probe, browser):
    page = open_probe(browser, page="folded")
    js("await app.waitFor('Far')")
    script = "await app.getAXState({disableDiffing: true})"
    read, untold = js(script).text, set(UNTOLD[browser].split())
    assert secrets(read) <= untold, read
    shown = ["Plain clipped", "Plain start", "Plain row", "Plain overflow", "Far item", '"Far"']
    assert all(it in read for it in [*shown, "Far by script", "Night"]), read

    js("await app.click('Unfold')")
    assert secrets(js(script).text) == set(IN_PAGE.split())
    js("await app.click('Secret panel')")
    page.wait("Secret panel", "click")
    js("await app.click('Unfold')")
    assert secrets(js(script).text) <= untold

    js("await app.click('Later')")
    page.wait("Later", "drawn")
    assert "Plain start" not in js(script).text


@pytest.mark.parametrize("toolkit", ["PyQt6", "PySide6", "Gtk"])
def test_a_tree_reads_nested(home, toolkit):
    python = TOOLS / "pyside/bin/python" if toolkit == "PySide6" else PYTHON
    with glovebox.Desktop() as desktop:
        app = desktop.launch([python, APPS / "nested_rows.py", toolkit])
        read = whole(app)
        lines = {name: line for line in read.splitlines() for name in re.findall(r'"(\w+)"', line)}
        indents = [lines[it].count("\t") for it in ["Fruit", "Apples", "Cox", "Pears", "Bread"]]
        assert [it - indents[0] for it in indents] == [0, 1, 2, 1, 0], read
        assert "collapsed" not in read
        glovebox.expect(app).to_match_tree(read, timeout=0)
        if toolkit != "Gtk":
            assert re.findall(r'"(\w+)" (\w*checked)', read) == [
                ("Apples", "unchecked"),
                ("Cox", "checked"),
            ]
            app.set_value("Apples", True)
            wait_until(lambda: "changed Apples" in app.logs(), "the check")
