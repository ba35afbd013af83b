"""Keeps every process started below this one from outliving it (Linux)."""

import ctypes
import os
import signal
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_GRACE_SECONDS = 2.0
_ENDING_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


def supervise(clean_up: Callable[[], None], work: Callable[[], None]) -> NoReturn:
    """Runs `work` in a child process. Afterwards, ends all that it started and calls `clean_up`.

    Parent and child both adopt orphans, and each does the ending if the other is killed.
    """
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)
    for number in _ENDING_SIGNALS:
        signal.signal(number, _exit_on_signal)
    child = os.fork()
    try:
        if child:
            raise SystemExit(1 if os.waitpid(child, 0)[1] else 0)
        _prctl(_PR_SET_CHILD_SUBREAPER, 1)
        _prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
        work()
        raise SystemExit(0)
    finally:
        for number in _ENDING_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        _end_descendants()
        clean_up()


def parent_of(pid: int) -> int:
    return int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[1])


def descendants(ancestor: int) -> list[int]:
    children = defaultdict(list)
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError, IndexError):
            children[parent_of(int(pid))].append(int(pid))
    found = children[ancestor]
    for child in found:
        found.extend(children.pop(child, ()))
    return found


def reap(spare: Callable[[int], bool] = lambda pid: False) -> None:
    """Collects children that have ended, up to the first one that someone else waits for."""
    if sys.platform != "linux":
        return
    with suppress(ChildProcessError):
        while ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            if spare(ended.si_pid):
                return
            os.waitpid(ended.si_pid, 0)


def _end_descendants() -> None:
    started = time.monotonic()
    asked: set[int] = set()
    while (left := descendants(os.getpid())) and time.monotonic() < started + 3 * _GRACE_SECONDS:
        for pid in left:
            with suppress(ProcessLookupError, PermissionError):
                if time.monotonic() > started + _GRACE_SECONDS:
                    os.kill(pid, signal.SIGKILL)
                elif pid not in asked:
                    os.kill(pid, signal.SIGTERM)
                    os.kill(pid, signal.SIGCONT)
        asked.update(left)
        time.sleep(0.02)
        reap()


def _exit_on_signal(number: int, frame: object) -> NoReturn:
    raise SystemExit(0)


def _prctl(option: int, value: int) -> None:
    ctypes.CDLL(None).prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0)))
