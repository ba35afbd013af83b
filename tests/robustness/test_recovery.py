"""A part of the system is killed: the call says so, the next one works, and nothing is left."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from testbed import wait_until
from testbed.processes import DAEMON, HELPER, KEEPER, kill, processes, sockets, the_process
from tests.support.example import MULTIPLY, OPEN, check_diff, run_example

pytestmark = pytest.mark.linux

ACCESSIBILITY_BUS = "accessibility.conf"
# Which of these a call meets first is a race.
LOSS = "was lost|has quit|by SIGTERM|connection closed"
WATCH = "while (true) { await calc.waitForChange({timeout: 90_000}); await calc.getAXState() }"


def fail_in_mid_call(cli, home, pid):
    """What the second call of the session prints when `pid` is killed under it."""
    running = cli.start("run", "--timeout", 100, WATCH)
    cli.wait_for_call(2)
    time.sleep(1)  # Nothing shows when the request has reached the helper.
    kill(home, pid)
    output, _ = running.communicate(timeout=60)
    assert running.returncode in (1, 3), output
    return output


def check_nothing_is_left(home):
    wait_until(lambda: not processes(home), "every process to end")
    assert sockets(home) == []
    assert list(home.glob("desktops/*")) == []


def test_after_the_helper_is_killed_handles_go_on_working(either_desktop, cli, home):
    cli.run(OPEN)
    calculator = the_process(home, "gnome-calculator")
    output = fail_in_mid_call(cli, home, the_process(home, HELPER))
    assert "helper was lost" in output
    cli.run("await calc.getAXState()")
    check_diff(cli.run(MULTIPLY))
    assert the_process(home, "gnome-calculator") == calculator


def test_a_helper_killed_between_calls_costs_no_call(cli, home):
    cli.run(OPEN)
    kill(home, the_process(home, HELPER))
    assert '"42"' in cli.run(MULTIPLY)


def test_apps_outlive_a_killed_daemon(cli, home):
    run_example(cli.run)
    kill(home, the_process(home, DAEMON))
    output = cli.run(OPEN)
    assert output.startswith("Session default lost its earlier bindings")
    assert '"42"' in output


@pytest.mark.parametrize("part", ["Xvfb", ACCESSIBILITY_BUS, "dbus-daemon --session", "openbox"])
@pytest.mark.wide
def test_a_private_desktop_that_loses_a_part_starts_anew(cli, home, part):
    cli.run(f"{OPEN}; const kept = 7")
    first_desktop = set(processes(home)) - {the_process(home, DAEMON)}
    cli.run("await gb.listApps()", "--session", "other", "--desktop", "private:other")
    other_desktop = set(processes(home)) - first_desktop
    (pid,) = first_desktop & set(processes(home, part))

    output = fail_in_mid_call(cli, home, pid)
    assert re.search(LOSS, output), output
    wait_until(lambda: not first_desktop & set(processes(home)), "the old desktop to end")
    assert cli.run(OPEN).startswith("The private desktop had ended, and its apps with it.")
    check_diff(cli.run(MULTIPLY))
    assert cli.value("kept") == 7
    assert other_desktop <= set(processes(home))
    cli("stop", "--all")
    check_nothing_is_left(home)


def test_the_current_desktop_can_lose_its_accessibility_bus(desktop, cli, home):
    cli.run(OPEN)
    kill(home, the_process(home, ACCESSIBILITY_BUS))
    # GTK joins the bus only as it starts, so the read says to start the app again.
    assert "lost the accessibility bus. Quit it" in cli.run("await calc.getAXState()")
    cli.run("await calc.quit()")
    assert '"42"' in cli.run(f"{OPEN}; {MULTIPLY}")


@pytest.mark.parametrize("which", [0, 1], ids=["parent", "child"])
def test_a_killed_keeper_leaves_nothing(private_desktop, js, home, which):
    js(OPEN)
    x_socket = Path("/tmp/.X11-unix", private_desktop.env()["DISPLAY"].replace(":", "X"))
    made = x_socket.stat().st_ctime_ns
    kill(home, list(processes(home, KEEPER))[which])
    wait_until(lambda: not processes(home), "every process to end")
    assert [path.name[:8] for path in sockets(home)] == ["session-"]
    # Another server may have taken the number since.
    assert not x_socket.exists() or x_socket.stat().st_ctime_ns != made


def test_a_desktop_whose_program_was_killed_ends_by_itself(cli, home):
    code = f"import glovebox; s = glovebox.Session(); print(s.run({OPEN!r}).error); input()"
    with subprocess.Popen(
        [sys.executable, "-u", "-c", code],
        env=os.environ | {"GLOVEBOX_IDLE_SECONDS": "2"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as program:
        assert program.stdout.readline() == b"None\n"
        program.kill()
    check_nothing_is_left(home)


def test_stop_all_clears_up_after_sigkill(desktop, cli, home):
    devices = desktop.run("xinput", "list", "--name-only")
    run_example(cli.run)
    for part in (DAEMON, HELPER, "gnome-calculator"):
        kill(home, the_process(home, part))
    cli("stop", "--all")
    assert sockets(home) == []
    wait_until(lambda: desktop.run("xinput", "list", "--name-only") == devices, "the devices to go")


def test_the_helper_of_a_desktop_that_has_ended_leaves(desktop, cli, home):
    """The next login may get the same display, and must not find this helper there."""
    cli.run(OPEN)
    output = fail_in_mid_call(cli, home, desktop.pids["Xvfb"])
    assert re.search(LOSS, output), output
    wait_until(lambda: not processes(home, HELPER), "the helper to leave")
    assert "X display can't be opened" in cli.run(OPEN, status=3)
