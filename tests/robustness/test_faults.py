"""A damaged folder or a frozen or killed process gets a message, and can be cleared up."""

import os
import re
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from testbed import Cli, wait_until
from testbed.cli import GLOVEBOX
from testbed.processes import DAEMON, KEEPER, kill, processes, sockets, the_process
from tests.support.helper import install

pytestmark = pytest.mark.linux


def with_read_only(folder, *command):
    """The command, for which alone `folder` is mounted read-only. Modes wouldn't bind root."""
    mount = 'mount --bind -o ro "$0" "$0" && exec "$@"'
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, folder, *command]


@pytest.mark.parametrize("used_before", [False, True])
def test_a_read_only_folder_is_named(cli, monkeypatch, used_before):
    # A long path would have its sockets elsewhere.
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        monkeypatch.setenv("GLOVEBOX_HOME", home)
        if used_before:
            cli.run("await gb.listApps()")
            cli("stop", "--all")
        read_only = Cli(*with_read_only(home, GLOVEBOX))
        for command in [["run", "1"], ["doctor"], ["reset"], ["mcp"]]:
            done = read_only(*command, status=3)
            assert re.search("Read-only file system.*GLOVEBOX_HOME", done.stdout + done.stderr)
        assert "Traceback" not in read_only("stop", "--all", status=None).stderr


def test_doctor_finds_damaged_approvals(cli, home):
    (home / "approvals.json").write_text('{"version": 1, "apps": {')
    assert re.search(r"FIX +approvals +.*approvals.json is damaged", cli("doctor", status=3).stdout)


@pytest.mark.wide
def test_a_frozen_daemon_hangs_no_call_and_stop_all_ends_it(cli, home):
    running = cli.start("run", "--timeout", 4, "await sleep(1e6)")
    cli.wait_for_call(1)
    os.kill(the_process(home, DAEMON), signal.SIGSTOP)
    refused = cli("run", "--timeout", 1, "1", status=3, timeout=25)
    assert "so nothing ran. Run `glovebox stop --all`" in refused.stderr
    assert "The daemon froze during the call" in running.communicate(timeout=25)[1]

    assert "Ended the daemon" in cli("stop", "--all").stdout
    assert not processes(home, DAEMON)
    assert cli.run("2").endswith("the daemon was killed.\n2\n")


@pytest.mark.wide
def test_a_call_that_waits_its_turn_is_not_taken_for_a_frozen_daemon(cli):
    first = cli.start("run", "await sleep(7000)")
    cli.wait_for_call(1)
    assert cli.run("await sleep(9000); 2", "--timeout", 10) == "2\n"
    first.communicate()


@pytest.mark.parametrize("then", [["stop", "--all"], ["run", "await gb.listApps()"]], ids=" ".join)
def test_what_two_killed_keepers_leave_is_cleared_up(private_desktop, session, cli, home, then):
    env = private_desktop.env()
    # It has no window, so it wouldn't end with the X server.
    install(env, "windowless", "sleep 600")
    session.run("await gb.getApp('windowless')", timeout=2)
    wait_until(lambda: processes(home, "sleep 600"), "the app to start")
    lock = Path(f"/tmp/.X{env['DISPLAY'][1:]}-lock")
    holder = lock.read_text()
    keepers = list(processes(home, KEEPER))
    for pid in keepers:
        os.kill(pid, signal.SIGSTOP)
    for pid in reversed(keepers):
        kill(home, pid)
    left = set(processes(home))
    assert processes(home, "Xvfb")
    bystander = subprocess.Popen(["sleep", "600"], env=env)
    try:
        cli(*then)
        assert not left & set(processes(home))
        assert bystander.poll() is None
    finally:
        bystander.kill()
        bystander.wait()
    assert not lock.exists() or lock.read_text() != holder
    cli("stop", "--all")
    assert [path.name[:8] for path in sockets(home)] == ["session-"]
    assert list(home.glob("desktops/*")) == []
