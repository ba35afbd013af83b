"""What goes into a password field is never stored or shown."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from testbed import wait_until
from testbed.apps import TOOLKITS, Probe
from tests.support.helper import logged
from tests.support.tiers import wide_except


@pytest.fixture(autouse=True)
def text_is_logged(home):
    (home / "config.toml").write_text("log_text = true")


# One field that asks for a name and, after Return, for a password. It prints what it is given.
LOGIN = """
import sys, gi
gi.require_version("Gtk", sys.argv[1])
from gi.repository import Gtk
def submit(field):
    print(field.get_text(), flush=True)
    field.set_text("")
    field.set_visibility(False)
def show(app):
    field = Gtk.Entry(text="A")
    field.connect("activate", submit)
    field.show()
    Gtk.ApplicationWindow(application=app, child=field).present()
app = Gtk.Application()
app.connect("activate", show)
app.run([])
"""


@pytest.mark.parametrize("toolkit", wide_except("gtk3", TOOLKITS))
def test_a_password_is_never_stored_or_shown(js, private_desktop, home, tmp_path, toolkit):
    with Probe(toolkit, tmp_path, private_desktop.env()) as probe:
        read = js(f"""
            const app = await gb.getApp({probe.pid});
            await app.click({probe.point("entry")});
            await app.typeText("Ann\\tzebra");
            await app.typeText("quartz");
            await app.paste("velvet");
            await app.pressKey("ŵ");
            await app.getAXState({{disableDiffing: true}});
        """)
        probe.wait("password", "change", value="zebraquartzvelvetŵ")
    assert [line.get("withheld") for line in logged(home)[-5:]] == [None, True, True, True, True]
    for secret in ["zebra", "quartz", "velvet", "ŵ"]:
        assert secret not in (home / "actions.log").read_text() + read.text


def test_a_failed_or_stopped_action_stores_no_text(session, js, private_desktop, home, tmp_path):
    with Probe("gtk3", tmp_path, private_desktop.env()) as probe, ThreadPoolExecutor() as pool:
        js(f"app = await gb.getApp({probe.pid}); await app.focus({{name: 'Secret'}})")
        failed = session.run("await app.setValue({name: 'Secret'}, 'zebra\\n')")
        running = pool.submit(session.run, "await app.typeText('zebra'.repeat(19000))")
        probe.wait("password", "change")
        session.stop()
        stopped = running.result()
        wait_until(lambda: len(logged(home)) == 3)
    assert [line["error"].split(":")[0] for line in logged(home)[1:]] == ["invalid", "stopped"]
    assert "zebra" not in (home / "actions.log").read_text() + failed.text + stopped.text


@pytest.mark.parametrize("gtk", ["3.0", "4.0"])
def test_a_plain_field_that_turns_into_a_password_field(
    session, js, private_desktop, home, tmp_path, gtk
):
    (script := tmp_path / "login.py").write_text(LOGIN)
    options = {"env": private_desktop.env(), "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["/usr/bin/python3", script, gtk], **options) as login:
        try:
            read = js(f"""
                app = await gb.getApp({login.pid});
                field = await app.find({{role: "text field"}});
                await app.typeText("Ann");
                await app.typeText("\\nzebra\\n");
                await app.typeText("quartz\\n");
                await app.setValue(field, "velvet");
                await app.getAXState({{disableDiffing: true}});
            """)
            assert "password field" in read.text
            assert session.run("await app.getText(field)").error.kind == "denied"
            js("await app.pressKey('Return')")
            given = [login.stdout.readline().strip() for _ in range(4)]
        finally:
            login.kill()
    assert given[1:] == ["zebra", "quartz", "velvet"]
    assert [line["text"] for line in logged(home) if "text" in line] == ["Ann", "Return"]
    assert not any(secret in read.text for secret in given[1:])
