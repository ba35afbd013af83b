"""No app is ended without being asked. An editor's file and its process are the judges."""

import gc
import json
import logging
import os
import re
import subprocess

import pytest

import glovebox
from glovebox._desktop.private import running_desktops
from testbed import wait_until
from testbed.calc import open_in_calc
from testbed.processes import DAEMON, KEEPER, kill, processes, the_process
from tests.support.helper import is_running
from tests.support.mcp_client import mcp_client

pytestmark = pytest.mark.linux
wide = pytest.mark.wide
SAVE = 'await app.pressKey("ctrl+s")'


@pytest.fixture
def notes(tmp_path):
    (path := tmp_path / "notes.txt").touch()
    return path


def opening(notes, editor="Mousepad"):
    return f"const app = await gb.getApp({editor!r}, {{open: {json.dumps(str(notes))}}});"


def editing(notes, editor="Mousepad"):
    return opening(notes, editor) + 'await app.typeText("unsaved"); await app.settle(); app.pid'


def check_the_work_is_as_it_was(cli, notes, pid):
    """With no dialog left open, the next user can go on typing."""
    (kept,) = wait_until(lambda: [it for it in cli.sessions() if "kept" in it], "a kept desktop")
    assert kept["desktop"] == "private:default" and f"(pid {pid}) declined" in kept["kept"]
    assert re.search(r"private:default +- +kept: ", cli("sessions").stdout)
    assert notes.read_text() == ""
    cli.run(f'const app = await gb.getApp({pid}); await app.typeText(" work"); {SAVE}')
    wait_until(lambda: notes.read_text().strip() == "unsaved work", "the saved text")
    assert not any("kept" in entry for entry in cli.sessions())


@pytest.mark.parametrize("editor", ["Mousepad", pytest.param("FeatherPad", marks=wide)])
def test_unsaved_work_outlasts_idleness(cli, home, notes, editor):
    pid = cli.value(editing(notes, editor), env=os.environ | {"GLOVEBOX_IDLE_SECONDS": "2"})
    wait_until(lambda: not processes(home, DAEMON), "the daemon to leave")
    check_the_work_is_as_it_was(cli, notes, pid)


@wide
def test_unsaved_work_outlasts_an_mcp_client_and_saved_work_keeps_nothing_up(cli, home, notes):
    with mcp_client() as client:
        client.run(editing(notes))
        pid = the_process(home, "mousepad")
    check_the_work_is_as_it_was(cli, notes, pid)
    cli("stop", "--all")

    with mcp_client() as client:
        client.run(f"{editing(notes)}; {SAVE}; await app.settle()")
    wait_until(lambda: not processes(home), "every process to end")


@wide
def test_a_session_that_is_never_closed_gives_no_order(cli, home, notes, caplog):
    session = glovebox.Session()
    pid = session.run(editing(notes)).value
    del session
    gc.collect()
    assert "private:default stays until `glovebox stop --all`" in caplog.text
    assert is_running(pid)

    kill(home, pid)
    wait_until(lambda: not running_desktops(str(home)), "the desktop to end with its last app")


def test_an_order_ends_what_declines_and_names_it(cli, home, notes, caplog):
    with glovebox.Session() as session:
        pid = session.run(editing(notes)).value
    assert not is_running(pid)
    assert f"were ended: Mousepad (pid {pid})." in caplog.text
    assert {record.levelno for record in caplog.records} == {logging.WARNING}

    pid = cli.value(f'await gb.getApp("Calculator"); {editing(notes)}')
    assert f"were ended: Mousepad (pid {pid})." in cli("stop", "--all").stdout
    wait_until(lambda: not processes(home), "every process to end")


@wide
@pytest.mark.parametrize("order", ["close", "stop", "abandoned"])
def test_an_order_leaves_no_lock_file(cli, home, session, js, private_desktop, tmp_path, order):
    (sheet := tmp_path / "sheet.csv").write_text("a,b\n")
    open_in_calc(js, private_desktop, sheet)
    assert list(tmp_path.glob(".~lock.*"))
    private_desktop.release()
    if order == "abandoned":
        keepers = list(processes(home, KEEPER))
        subprocess.run(["kill", "-STOP", *map(str, keepers)], check=True)
        for pid in reversed(keepers):
            kill(home, pid)
    session.close() if order == "close" else cli("stop", "--all")
    assert not processes(home, "soffice")
    assert not list(tmp_path.glob(".~lock.*"))


@wide
def test_a_shared_desktop_asks_what_it_launched_before_it_ends_it(private_desktop, notes, caplog):
    with glovebox.Desktop(desktop="private") as desktop:
        app = desktop.launch(["mousepad", notes])
        app.type_text("unsaved")
        pid = app.pid
    assert not is_running(pid)
    assert f"(pid {pid})." in caplog.text


@pytest.mark.parametrize("call", ["restart()", pytest.param("quit({force: true})", marks=wide)])
def test_a_window_of_the_persons_is_not_discarded(desktop, person, js, fails, notes, call):
    (theirs := notes.with_name("theirs.txt")).touch()
    pid = js(f"{opening(notes)} app.pid").value
    desktop.run("mousepad", "--opening-mode=window", theirs)
    window = desktop.wait_for_window("theirs.txt")
    assert int(person.xdotool("getwindowpid", window)) == pid
    person.switch_to(window)
    person.type("their work")
    desktop.wait_for_window(r"^\*.*theirs.txt")

    assert "declined to quit" in fails(f"await app.{call}")
    person.switch_to(window)
    person.press("ctrl+s")
    wait_until(lambda: theirs.read_text() == "their work", "the person's text")
    js(f"await app.{call}")
    assert not is_running(pid)
