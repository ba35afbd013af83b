"""Finds the processes that a test started, by the glovebox folder in their environment (Linux)."""

import os
import signal
from contextlib import suppress
from pathlib import Path

from glovebox._home import run_folder
from testbed.waiting import wait_until

DAEMON = "glovebox._daemon.server"
HELPER = "glovebox-helper serve"
KEEPER = "glovebox._desktop.keeper"


def processes(home, containing=""):
    """The command line of each by its pid, oldest first."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if f"GLOVEBOX_HOME={home}".encode() in (folder / "environ").read_bytes().split(b"\0"):
                command = os.fsdecode((folder / "cmdline").read_bytes()).replace("\0", " ")
                if containing in command:
                    started = int((folder / "stat").read_bytes().rpartition(b")")[2].split()[19])
                    found[started, int(folder.name)] = command
    return {pid: found[started, pid] for started, pid in sorted(found)}


def the_process(home, containing):
    (pid,) = processes(home, containing)
    return pid


def kill(home, pid):
    """SIGKILL, and waits until it has ended."""
    os.kill(pid, signal.SIGKILL)
    wait_until(lambda: pid not in processes(home), f"process {pid} to end")


def sockets(home):
    return [path for path in Path(run_folder(str(home))).rglob("*") if path.is_socket()]
