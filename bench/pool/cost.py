"""Measures one desktop, inside its actor."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path

import glovebox
from testbed.processes import processes


def _megabytes(pids: list[int]) -> float:
    """Anonymous memory, shared or not. The programs' own files are mapped once for all desktops."""
    kilobytes = 0
    for pid in pids:
        with suppress(OSError):
            rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
            kilobytes += sum(map(int, re.findall(r"Pss_(?:Anon|Shmem):\s+(\d+)", rollup)))
    return kilobytes * 1024 / 1e6


def measure(desktop: glovebox.Desktop, _: int) -> dict[str, float]:
    def used() -> float:
        return _megabytes(list(processes(os.environ["GLOVEBOX_HOME"])))

    started = time.monotonic()
    desktop.list_apps()
    ready = time.monotonic()
    empty = used()
    opening = time.monotonic()
    desktop.get_app("Calculator")
    return {
        "Start, until a script can list apps (s)": ready - started,
        "Then opening and reading the calculator (s)": time.monotonic() - opening,
        "The empty desktop (MB)": empty,
        "The calculator (MB)": used() - empty,
        "The actor, with its session (MB)": _megabytes([os.getpid()]),
    }
