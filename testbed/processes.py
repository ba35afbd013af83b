"""Finds the processes that a test started, by the glovebox folder in their environment (Linux)."""

import os
import signal
from contextlib import suppress
from pathlib import Path

import psutil

from glovebox._home import run_folder
from testbed.waiting import wait_until

DAEMON = "glovebox._daemon.server"
HELPER = "glovebox-helper serve"
KEEPER = "glovebox._desktop.keeper"


def processes(home, containing=""):
    """The command line of each by its pid, oldest first."""
    found = {}
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            if process.environ().get("GLOVEBOX_HOME") == str(home):
                command = " ".join(process.cmdline())
                if containing in command:
                    found[process.create_time(), pid] = command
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
