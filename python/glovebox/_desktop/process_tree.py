"""Keeps every process started below this one from outliving it (Linux)."""

import ctypes
import os
import signal
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from glovebox._files import replace_file

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_GRACE_SECONDS = 2.0
_RECORD_SECONDS = 2.0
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
        _end(lambda: descendants(os.getpid()), reap)
        clean_up()


class Record:
    """Keeps this process's descendants in a file, so that `end_recorded` can end them after it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lines = ""
        self._due = 0.0
        self.update(at_once=True)

    def update(self, *, at_once: bool) -> None:
        if not at_once and time.monotonic() < self._due:
            return
        self._due = time.monotonic() + _RECORD_SECONDS
        lines = "\n".join(filter(None, map(_identity, _listed_descendants(os.getpid()))))
        if lines != self._lines:
            with suppress(OSError):
                replace_file(self._path, lines.encode())
                self._lines = lines


def end_recorded(path: Path) -> None:
    """Ends the processes of a `Record` that still run, and those that they have started."""
    try:
        known = set(path.read_text().splitlines())
    except FileNotFoundError:
        return

    def left() -> list[int]:
        running = [pid for line in known if _identity(pid := int(line.split()[0])) == line]
        started = [child for pid in running for child in _listed_descendants(pid)]
        known.update(filter(None, map(_identity, started)))
        return running

    _end(left, lambda: None)


def end_gently(spare: Iterable[int]) -> None:
    """Ends the descendants but those in `spare` and theirs, in a way that lets them save.

    A browser saves its cookies on SIGINT and not on SIGTERM, and only while its helper processes
    live. So each program gets SIGINT first, and its copies of itself get nothing.
    """
    interrupted = []
    for pid in others(spare):
        with suppress(OSError, IndexError):
            if os.readlink(f"/proc/{pid}/exe") != os.readlink(f"/proc/{parent_of(pid)}/exe"):
                interrupted.append(pid)
    for pid in interrupted:
        with suppress(OSError):
            os.kill(pid, signal.SIGINT)
    deadline = time.monotonic() + 2 * _GRACE_SECONDS
    while any(map(_identity, interrupted)) and time.monotonic() < deadline:
        time.sleep(0.02)
    _end(lambda: others(spare), reap)


def others(spare: Iterable[int]) -> set[int]:
    """The descendants but those in `spare` and theirs."""
    spared = {pid for top in spare for pid in [top, *descendants(top)]}
    return set(descendants(os.getpid())) - spared


def is_running(pid: int) -> bool:
    return _identity(pid) is not None


def parent_of(pid: int) -> int:
    return int(_status(pid)[1])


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


def _listed_descendants(ancestor: int) -> list[int]:
    """Far cheaper than `descendants` on a busy machine, but a kernel may be built without it."""
    found = [ancestor]
    for pid in found:
        with suppress(OSError):
            for thread in os.listdir(f"/proc/{pid}/task"):
                with suppress(OSError):
                    listed = Path(f"/proc/{pid}/task/{thread}/children").read_bytes()
                    found += map(int, listed.split())
    return found[1:]


def _status(pid: int) -> list[str]:
    """The fields of proc_pid_stat(5) from the third, the state, on."""
    return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].decode().split()


def _identity(pid: int) -> str | None:
    """What tells a running process from any later one with its pid."""
    with suppress(OSError, IndexError):
        if (status := _status(pid))[0] not in "ZX":
            boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
            return f"{pid} {status[19]} {boot}"
    return None


def _end(remaining: Callable[[], Iterable[int]], collect: Callable[[], None]) -> None:
    started = time.monotonic()
    asked: set[int] = set()
    while (left := remaining()) and time.monotonic() < started + 3 * _GRACE_SECONDS:
        for pid in left:
            with suppress(ProcessLookupError, PermissionError):
                if time.monotonic() > started + _GRACE_SECONDS:
                    os.kill(pid, signal.SIGKILL)
                elif pid not in asked:
                    os.kill(pid, signal.SIGTERM)
                    os.kill(pid, signal.SIGCONT)
        asked.update(left)
        time.sleep(0.02)
        collect()


def _exit_on_signal(number: int, frame: object) -> NoReturn:
    raise SystemExit(0)


def _prctl(option: int, value: int) -> None:
    ctypes.CDLL(None).prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0)))
