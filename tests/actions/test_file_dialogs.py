"""`chooseFile` answers file dialogs, and no look-alike. The app's log is the judge."""

from contextlib import ExitStack

import pytest

from glovebox._desktop.settings import write_config
from testbed import wait_until
from testbed.apps.dialogs import Dialogs
from testbed.calc import SETTINGS_FILE
from tests.support.tiers import wide_except

pytestmark = pytest.mark.linux

USUAL = ["open", "save", "folder"]
GTK4 = ["gtk4", "gtk-4.14", "gtk-newest"]
QT = ["qt5", "qt6", "qt-newest"]
REAL = {
    "gtk2": [*USUAL, "extra", "embedded"],
    "gtk3": [*USUAL, "header", "extra", "embedded"],
    **dict.fromkeys(GTK4, (*USUAL, "header")),
    **dict.fromkeys(QT, (*USUAL, "extra")),
    "swing": [*USUAL, "extra", "awt-open", "awt-save"],
    "tk": ["open", "save"],
}
LOOK_ALIKES = {
    **dict.fromkeys(["gtk2", "gtk3"], ("message", "share", "button", "attach")),
    **dict.fromkeys([*GTK4, "swing"], ("message", "share", "attach")),
    **dict.fromkeys(QT, ("message", "share")),
    "tk": ["message"],
}
REFUSAL = "is not known to be an Open or Save dialog"


@pytest.fixture
def start(private_desktop, js, tmp_path):
    """`start(toolkit)` starts its app, and binds it to `app`."""
    with ExitStack() as running:

        def start(toolkit, **env):
            app = running.enter_context(Dialogs(toolkit, tmp_path, private_desktop.env() | env))
            is_listed = f"(await gb.listApps()).some((it) => it.pid == {app.pid})"
            wait_until(lambda: js(is_listed).value, "the app's window", 60)
            js(f"const app = await gb.getApp({app.pid}, {{emit: false}})", timeout=90)
            return app

        yield start


def await_windows(js, count):
    wait_until(lambda: js("(await app.windows()).length").value == count, f"{count} windows")


def choose(app, js, kind, folder):
    path = folder / f"{kind} näme"
    if kind == "folder":
        path.mkdir()
    elif kind in ["open", "extra"]:
        path.touch()
    app.tell(kind)
    js(f"await app.chooseFile('{path}')", timeout=60)
    wait_until(lambda: f"chose {path}" in app.lines(), f"the choice of {path.name}", 5)


def refuse(app, js, fails, kind, folder):
    app.tell(kind)
    await_windows(js, 2)
    assert REFUSAL in fails(f"await app.chooseFile('{folder}/log.txt', {{timeout: 0}})"), kind
    app.tell("close")
    await_windows(js, 1)


@pytest.mark.parametrize("toolkit", wide_except("gtk3", list(REAL)))
def test_only_real_file_dialogs_get_the_path(start, js, fails, tmp_path, toolkit):
    app = start(toolkit)
    for kind in LOOK_ALIKES[toolkit]:
        refuse(app, js, fails, kind, tmp_path)
    for kind in REAL[toolkit]:
        choose(app, js, kind, tmp_path)
    assert [line.split()[0] for line in app.lines()] == ["chose"] * len(REAL[toolkit])


@pytest.mark.wide
def test_a_dialog_with_no_tree_is_known_by_its_window(start, js, fails, tmp_path):
    app = start("gtk3", NO_AT_BRIDGE="1")
    refuse(app, js, fails, "message", tmp_path)
    choose(app, js, "save", tmp_path)
    assert len(app.lines()) == 1


@pytest.mark.wide
def test_the_next_step_of_a_refusal_works(start, js, fails):
    app = start("gtk3")
    app.tell("message")
    await_windows(js, 2)
    assert "typeText" in fails("await app.chooseFile('/tmp/a', {timeout: 0})")
    js("await app.typeText('/tmp/a'); await app.click({role: 'button', name: 'Open'})")
    wait_until(lambda: app.lines()[-2:] == ["typed /tmp/a", "sent"], "the path")


@pytest.mark.wide
@pytest.mark.parametrize("toolkit", ["gtk3", "qt6"])
def test_a_dialog_that_comes_in_mid_action_gets_no_key(start, js, fails, tmp_path, toolkit):
    app = start(toolkit)
    call = f"await app.chooseFile('{tmp_path}/new.txt'"
    for kind, cause in [("replaced", "closed before"), ("covered", "opened before")]:
        await_windows(js, 1)
        app.tell(kind)
        assert cause in fails(f"{call})")
        again = fails(f"{call}, {{timeout: 0}})")
        assert REFUSAL in again or "is behind the modal dialog" in again
        app.tell("close")
    await_windows(js, 2)
    assert app.lines() == []


OWN_DIALOGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
<prop oor:name="ShowTipOfTheDay"><value>false</value></prop>
<prop oor:name="UseSystemFileDialog"><value>false</value></prop></item></oor:items>"""


@pytest.mark.wide
def test_libreoffice_saves_through_a_dialog_of_its_own(private_desktop, js, fails, tmp_path):
    write_config(private_desktop.env(), SETTINGS_FILE, OWN_DIALOGS)
    saved = tmp_path / "sheet.ods"
    js("const app = await gb.getApp('LibreOffice Calc', {emit: false})", timeout=200)
    js("await app.waitFor({role: 'cell', name: 'A1'}, 90000)", timeout=100)
    js("await app.pressKey('mod+F3')")  # Manage Names: a list, fields and buttons.
    await_windows(js, 2)
    assert REFUSAL in fails(f"await app.chooseFile('{saved}', {{timeout: 0}})")
    js("await app.click({role: 'button', name: 'Cancel'})")
    js(f"await app.pressKey('mod+s'); await app.chooseFile('{saved}')")
    wait_until(saved.exists, "the file")
