"""Stops and faults in mid-action: nothing is left held, and nothing follows."""

import os
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import glovebox
from glovebox._desktop.choice import running_helpers
from testbed import wait_until
from testbed.apps import Probe
from testbed.processes import HELPER, processes, sockets
from tests.support.helper import helper_pid, is_running, logged, receive, send, welcome

# Keys that no layout has, so the keymap is changed for them too.
LONG_TYPING = "await app.typeText('Ab字é '.repeat(19000))"


@pytest.fixture
def pool():
    with ThreadPoolExecutor() as threads:
        yield threads


@pytest.fixture
def start(js, desktop, allow, tmp_path):
    """Starts a probe, and binds it to a name in the session."""
    probes = []

    def start(toolkit, name="app", clicks=True):
        probes.append(probe := Probe(toolkit, tmp_path, desktop.env, title=name))
        listed = f"(await gb.listApps()).find(app => app.pid == {probe.pid}).id"
        allow(js(listed).value)
        js(f"{name} = await gb.getApp({probe.pid})")
        if clicks:
            js(f"await {name}.click({probe.point('text')})")
        return probe

    yield start
    for probe in probes:
        probe.close()


def input_state(desktop):
    """The input devices, with whatever each holds down, and the keymap."""
    devices = desktop.run("xinput", "list", "--name-only").splitlines()
    states = (desktop.run("xinput", "query-state", name, check=False) for name in devices)
    held = [line for state in states for line in state.split() if line.endswith("=down")]
    return {
        "devices": devices,
        "held": held,
        "keymap": desktop.run("xkbcomp", desktop.env["DISPLAY"], "-"),
    }


def begin(pool, session, probe, code, widget):
    """Runs the script until the app has felt it."""
    probe.mark()
    running = pool.submit(session.run, code)
    wait_until(lambda: probe.events(widget) or running.done())
    assert not running.done(), running.result().text
    return running


@pytest.mark.parametrize("toolkit", ["gtk3", "tk"])
@pytest.mark.parametrize("action", ["typeText", "drag"])
def test_escape_stops_a_long_action_for_good(
    session, js, desktop, person, start, pool, home, action, toolkit
):
    """`python -m bench.escape` measures how soon."""
    probe = start(toolkit)
    ends = [probe.point("pad", 10, 10), probe.point("pad", 290, 120)]
    code, widget = {
        "typeText": (LONG_TYPING, "text"),
        "drag": (f"await app.drag({ends[0]}, {ends[1]}, {{via: {ends * 450}}})", "pad"),
    }[action]
    code += f"; await app.click({probe.point('button')})"
    running = begin(pool, session, probe, code, widget)
    wait_until(lambda: len(probe.events()) > 10)
    person.press("Escape")
    assert "The person pressed Escape" in running.result().error.message
    assert input_state(desktop)["held"] == []
    assert logged(home)[-1]["error"].startswith("stopped")

    # Input arrives in order, so all that the stopped script sent is logged before this click.
    js(f"await app.click({probe.point('check')})")
    probe.wait("check", "change", value=True)
    assert probe.events("button") == []
    assert len(probe.events("pad", "press")) == len(probe.events("pad", "release"))
    keys, moves = probe.events("window", "key"), probe.events("pad", "move")
    laps = sum(abs(move["x"] - 290) <= 2 for move in moves)
    assert len(keys) < 95_000 / 2 and laps < 450 / 2, "it ran most of its course"
    js("await sleep(300)")
    assert (probe.events("window", "key"), probe.events("pad", "move")) == (keys, moves)


def test_a_script_is_not_stopped_by_its_own_escape(js, start):
    probe = start("gtk3")
    js("await app.pressKey('Escape'); await sleep(200); await app.click({name: 'Press'})")
    probe.wait("window", "key", key="Escape")
    probe.wait("button", "click")


def test_an_app_switch_stops_only_a_script_that_took_the_front(
    session, desktop, person, start, pool
):
    probe, _ = start("gtk3"), start("tk", "other")
    own, other = desktop.wait_for_window("^app$"), desktop.wait_for_window("^other$")
    clicks = "while (true) { await app.click({name: 'Press'}); await sleep(50) }"

    person.switch_to(own)
    running = begin(pool, session, probe, clicks, "button")
    person.switch_to(other)
    probe.mark()
    wait_until(lambda: len(probe.events("button")) > 3)
    session.stop()
    assert "stop()" in running.result().error.message

    running = begin(pool, session, probe, f"await app.activate(); {clicks}", "button")
    assert person.active_window() == own
    person.switch_to(other)
    assert "The person switched apps" in running.result().error.message


@pytest.fixture
def terminal(js, desktop, allow, tmp_path):
    """An allowed xterm, which only the foreground route reaches. Gives the file of its input."""
    allow("xterm")
    typed = tmp_path / "typed"
    desktop.spawn("xterm", "-title", "terminal", "-e", f"stty raw -echo; cat > {typed}")
    wait_until(typed.exists)
    js("terminal = await gb.getApp('xterm')")
    return typed


def in_front(pool, session, terminal, code):
    before = terminal.stat().st_size
    running = pool.submit(session.run, code)
    wait_until(lambda: terminal.stat().st_size > before or running.done())
    assert not running.done(), running.result().text
    return running


@pytest.mark.wide
def test_no_key_follows_the_person_to_another_app(
    session, desktop, person, terminal, pool, tmp_path
):
    with Probe("gtk3", tmp_path, desktop.env, title="mine") as probe:
        mine = desktop.wait_for_window("^mine$")
        person.switch_to(mine)
        for _ in range(5):
            running = in_front(
                pool, session, terminal, "await terminal.typeText('x'.repeat(99000))"
            )
            person.switch_to(mine)
            assert running.result().error
            assert person.active_window() == mine
        person.type("y")
        probe.wait("window", "key", key="y")
        assert [event["key"] for event in probe.events("window", "key")] == ["y"]


@pytest.mark.parametrize("ending", ["escape", "kill"])
def test_the_persons_own_keys_are_let_go(session, desktop, person, terminal, pool, home, ending):
    running = in_front(pool, session, terminal, "await terminal.pressKey('A', {durationMs: 50000})")
    assert input_state(desktop)["held"]
    if ending == "escape":
        person.press("Escape")
    else:
        os.kill(helper_pid(home), signal.SIGKILL)
    assert running.result().error.kind == {"escape": "stopped", "kill": "setup"}[ending]
    wait_until(lambda: not input_state(desktop)["held"], "the keys to be let go")
    person.type("b")
    wait_until(lambda: "b" in terminal.read_text(), "a key with no Shift left on it")


def test_escape_stops_a_script_that_is_not_acting(session, js, person, pool):
    js("await gb.listApps()")
    for code in ["while (true) {}", "await sleep(50000)"]:
        running = pool.submit(session.run, code)
        wait_until(lambda: person.press("Escape") or running.done())  # noqa: B023
        assert "The person pressed Escape" in running.result().error.message


def test_an_app_killed_in_mid_action_is_reported(session, js, desktop, start, pool):
    probe, other = start("gtk3"), start("tk", "other")
    running = begin(pool, session, probe, LONG_TYPING, "text")
    probe.process.kill()
    error = running.result().error
    assert error.kind == "app_gone"
    assert f"(pid {probe.pid}) has quit or crashed" in error.message
    assert input_state(desktop)["held"] == []
    js("await other.typeText('fine')")
    other.wait("text", "change", value="fine")


def test_a_call_that_times_out_on_a_frozen_app_leaves_the_session_free(session, js, start):
    probe, other = start("gtk3"), start("tk", "other")
    probe.process.send_signal(signal.SIGSTOP)
    for at, call in enumerate(["setValue('Name', 'Ada')", "click('Press')", "getAXState()"]):
        assert session.run(f"await app.{call}", timeout=1).error.kind == "timeout"
        js(f"await other.typeText('{at}')", timeout=4)
    other.wait("text", "change", value="012")


def test_an_app_that_hangs_in_an_edit_holds_up_no_later_call(session, js, start):
    hanging, other = start("hanging", clicks=False), start("tk", "other")
    assert session.run("await app.setValue('Name', 'Ada')", timeout=2).error.kind == "timeout"
    hanging.wait("Name", "change")
    js("await other.typeText('fine')", timeout=4)
    other.wait("text", "change", value="fine")


@pytest.mark.wide
def test_a_frozen_app_holds_up_no_other_and_recovers(session, js, start, pool):
    probe, other = start("gtk3"), start("tk", "other")
    running = begin(pool, session, probe, "while (true) await app.click({name: 'Press'})", "button")
    probe.process.send_signal(signal.SIGSTOP)
    with glovebox.Session() as second:
        assert second.run(f"await (await gb.getApp({other.pid})).typeText('fine')").error is None
    other.wait("text", "change", value="fine")
    result = running.result()
    assert result.error.kind == "timeout"
    assert "time limit" not in result.error.message

    probe.process.send_signal(signal.SIGCONT)
    js("await app.click({name: 'Agree'})")
    probe.wait("check", "change", value=True)
    # The click that was under way may have been delivered, but only once.
    assert len(probe.events("button")) - result.actions in (0, 1)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_helper_leaves_nothing_behind(request, session, js, desktop, pool, home, ending):
    before = input_state(desktop)
    probe = request.getfixturevalue("start")("gtk3")
    pid = helper_pid(home)
    with open(f"/proc/{pid}/task/{pid}/children") as file:
        family = [pid, *file.read().split()]
    running = begin(pool, session, probe, LONG_TYPING, "text")
    os.kill(pid, ending)
    assert running.result().error.kind == ("setup" if ending == signal.SIGKILL else "stopped")
    wait_until(lambda: not any(map(is_running, family)), "the helper's processes to end")
    wait_until(lambda: input_state(desktop) == before, "the devices and the keymap")

    probe.mark()
    js("await app.click({name: 'Press'})")
    probe.wait("button", "click")
    assert len(probe.events("button")) == 1


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt6"])
@pytest.mark.wide
def test_a_frozen_app_outlives_the_helper(request, js, desktop, home, toolkit):
    before = input_state(desktop)
    probe = request.getfixturevalue("start")(toolkit)
    probe.process.send_signal(signal.SIGSTOP)
    os.kill(helper_pid(home), signal.SIGTERM)
    wait_until(lambda: not processes(home, HELPER), "the helper to leave")
    probe.process.send_signal(signal.SIGCONT)
    wait_until(lambda: input_state(desktop) == before, "the devices to go")
    js("await app.click({name: 'Press'})")
    probe.wait("button", "click")


def test_the_helper_leaves_with_its_display(js, desktop, home):
    js("await gb.listApps()")
    assert processes(home, HELPER)
    os.kill(desktop.pids["Xvfb"], signal.SIGTERM)
    wait_until(lambda: not processes(home, HELPER), "the helper to leave")
    assert not any(path.name.startswith("current-") for path in sockets(home))


def test_two_sessions_typing_into_one_app_never_interleave(start, pool):
    probe = start("gtk3")
    together = threading.Barrier(2)

    def write(letter):
        with glovebox.Session() as session:
            session.run(f"app = await gb.getApp({probe.pid})")
            together.wait()
            line = f"await app.typeText('{letter}'.repeat(100) + '\\n')"
            return session.run(f"for (let n = 0; n < 5; n++) {line}").error

    assert list(pool.map(write, "ab")) == [None, None]
    text = lambda: probe.wait("text", "change")["value"]  # noqa: E731
    wait_until(lambda: len(text()) >= 1010)
    assert sorted(text().splitlines()) == ["a" * 100] * 5 + ["b" * 100] * 5


@pytest.mark.parametrize("older", [{"protocol": 0}, {"version": "0.0.1"}])
def test_a_helper_of_another_version_is_replaced(js, desktop, home, cli, pool, older):
    cli.run("await gb.listApps()")
    (address,) = running_helpers(str(home))
    current = welcome(address)
    cli("stop", "--all")

    def old_helper(listener):
        with listener:
            while True:
                with listener.accept()[0] as client:
                    greeting = receive(client)
                    if greeting == "retire":
                        return os.unlink(address)
                    if greeting:
                        send(client, current | older)

    listener = socket.create_server(address, family=socket.AF_UNIX)
    listener.settimeout(30)
    retired = pool.submit(old_helper, listener)
    assert js("await gb.listApps()").value == []
    retired.result()
    assert welcome(address) | {"pid": 0} == current | {"pid": 0}
