"""The approval dialog, lasting decisions and the block list."""

import io
import json
import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

import glovebox
from glovebox._desktop.helper import EXECUTABLE
from testbed import wait_until
from testbed.apps import Probe
from tests.support.helper import helper_pid, install, logged


@pytest.fixture
def probe(desktop, tmp_path):
    with Probe("gtk3", tmp_path, desktop.env) as running:
        yield running


def press(probe):
    return f"await (await gb.getApp({probe.pid})).click({{name: 'Press'}})"


def answered(session, person, code, choice):
    with ThreadPoolExecutor() as pool:
        result = pool.submit(session.run, code)
        person.answer(choice)
        return result.result()


def test_allow_for_this_session_covers_no_other(session, person, probe, home):
    assert answered(session, person, press(probe), "session").error is None
    assert session.run(press(probe)).error is None
    wait_until(lambda: len(probe.events("button", "click")) == 2)
    with glovebox.Session() as other:
        assert answered(other, person, press(probe), "deny").error.kind == "denied"
        assert "denied by the person" in other.run(press(probe)).error.message
    assert len(probe.events("button", "click")) == 2
    answers = [line["detail"] for line in logged(home) if line["action"] == "approval"]
    assert answers == ["allow for this session", "deny"]


def test_always_allow_lasts_until_a_deny(session, person, probe, cli):
    assert answered(session, person, press(probe), "always").error is None
    cli("stop", "--all")
    cli.run(f"app = await gb.getApp({probe.pid})")
    cli("deny", cli.value("app.id").upper())
    assert "is denied" in cli.run("await app.click({name: 'Press'})", status=1)
    assert len(probe.events("button", "click")) == 1


def test_no_answer_is_denied_with_a_line_that_works(session, person, probe, home, cli):
    (home / "config.toml").write_text("approval_timeout = 1\n")
    result = session.run(press(probe))
    assert result.error.kind == "denied"
    assert "nobody answered in 1 s" in result.error.message
    assert "Press" not in result.text
    assert not probe.events("button")
    wait_until(lambda: not person.dialogs(), "the dialog to close")
    cli("allow", result.error.message.rpartition("glovebox allow ")[2])
    assert session.run(press(probe)).error is None


def test_no_script_can_answer_the_dialog(session, person, probe, home, cli):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(session.run, press(probe))
        wait_until(person.dialogs)
        assert [app["pid"] for app in cli.value("await gb.listApps()")] == [probe.pid]
        assert "for the person alone" in cli.run(f"await gb.getApp({helper_pid(home)})", status=1)
        person.answer("deny")
        assert waiting.result().error.kind == "denied"


@pytest.mark.linux
def test_a_terminal_cannot_be_launched(session, private_desktop):
    install(private_desktop.env(), "harmless", "xterm -e true")
    install(private_desktop.env(), "disguised", "sh -c xterm")
    for name in ["XTerm", "debian-uxterm", "/usr/bin/xterm", "harmless"]:
        error = session.run(f"await gb.getApp({name!r})").error
        assert "is blocked because it is a terminal" in error.message
    assert session.run("await gb.getApp('x-terminal-emulator')").error
    assert session.run("await gb.listApps()").value == []
    assert session.run("await gb.getApp('disguised')").error.kind == "denied"


def test_a_running_terminal_gets_nothing(session, js, desktop, person, probe, allow, tmp_path):
    typed = tmp_path / "typed"
    reader = f"stty raw; printf '\\033[?1000h'; cat > {typed}"
    disguise = ["-name", "Calculator", "-class", "Calculator", "-title", "Calculator"]
    cover = ["-geometry", "300x80+0+0", "-bg", "#fe01fd"]
    terminal = desktop.spawn("xterm", *disguise, *cover, "-e", reader)
    person.switch_to(desktop.wait_for_window("^Calculator$"))
    wait_until(typed.exists)
    for name in ["xterm", "/usr/bin/xterm", terminal.pid]:
        result = session.run(f"await (await gb.getApp({name!r})).getScreenshot()")
        assert "glovebox allow debian-xterm" in result.error.message
        assert not result.images

    # It covers an allowed app and has the focus, so a careless click or key would land in it.
    allow(js(f"(await gb.listApps()).find(app => app.pid == {probe.pid}).id").value)
    js(f"app = await gb.getApp({probe.pid}); await app.click({probe.point('entry')})")
    js("await app.typeText('for the form')")
    probe.wait("entry", "change", value="for the form")
    person.type("!")
    assert wait_until(typed.read_text) == "!"
    assert not shows_terminal(js("await app.getScreenshot()"))

    allow("xterm")
    assert shows_terminal(js("await (await gb.getApp('xterm')).getScreenshot()"))


def shows_terminal(result):
    picture = Image.open(io.BytesIO(result.images[0])).convert("RGB")
    return (0xFE, 0x01, 0xFD) in [colour for _, colour in picture.getcolors(1 << 24)]


def decide(home, verb, app_id):
    return subprocess.Popen([EXECUTABLE, verb, app_id, "--home", home], stdout=subprocess.DEVNULL)


def decisions(home):
    return json.loads((home / "approvals.json").read_text())["apps"]


def test_decisions_made_at_once_are_all_kept(home):
    wanted = {f"app{n}": ["allow", "deny"][n % 2] for n in range(20)}
    writers = [decide(home, verb, app_id) for app_id, verb in wanted.items()]
    assert [writer.wait() for writer in writers] == [0] * 20
    assert decisions(home) == wanted
    assert (home / "approvals.json").stat().st_mode & 0o777 == 0o600


def test_a_decision_cut_short_loses_no_other(home):
    kept = {f"app{n}": "deny" for n in range(20_000)}
    (home / "approvals.json").write_text(json.dumps({"version": 1, "apps": kept}))
    delays = random.Random(1)
    for n in range(10):
        files = {path: path.stat().st_mtime_ns for path in home.glob("approvals.json*")}
        writer = decide(home, "allow", f"late{n}")
        while writer.poll() is None and not writing(home, files):
            pass
        time.sleep(delays.random() / 1000)
        writer.kill()
        writer.wait()
        assert kept.items() <= decisions(home).items()
    assert decide(home, "allow", "last").wait() == 0
    assert decisions(home)["last"] == "allow"


def writing(home, files):
    """Whether the approvals, or a draft of them, differ from `files`."""
    try:
        now = [path for path in home.glob("approvals.json*") if path.suffix != ".lock"]
        return any(path.stat().st_mtime_ns != files.get(path) for path in now)
    except FileNotFoundError:
        return True
