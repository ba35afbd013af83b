"""Gets back the variables that an MCP client strips before it starts its server (Linux)."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from glovebox._desktop.process_tree import parent_of

_OWN = ["GLOVEBOX_HOME", "GLOVEBOX_DESKTOP", "LANG"]
_DISPLAYS = ["DISPLAY", "WAYLAND_DISPLAY"]
_WITH_A_DISPLAY = [
    *_DISPLAYS,
    "XAUTHORITY",
    "DBUS_SESSION_BUS_ADDRESS",
    "AT_SPI_BUS_ADDRESS",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_DIRS",
    "XDG_CONFIG_HOME",
    "XDG_CURRENT_DESKTOP",
    "XDG_DATA_DIRS",
    "XDG_DATA_HOME",
    "XDG_RUNTIME_DIR",
    "XDG_SESSION_TYPE",
    "XDG_STATE_HOME",
]


def stripped_variables(env: Mapping[str, str]) -> dict[str, str]:
    """What `env` lacks and this user's parent processes have. The nearest one counts."""
    found: dict[str, str] = {}
    has_desktop = False
    for theirs in _ancestors_variables():
        names = _OWN
        same_display = all(theirs.get(name) == env[name] for name in _DISPLAYS if name in env)
        # One process gives all of a desktop, or its display might get another's bus.
        if not has_desktop and same_display and any(map(theirs.get, _DISPLAYS)):
            has_desktop = True
            names = _OWN + _WITH_A_DISPLAY
        found = {name: theirs[name] for name in names if name in theirs} | found
    return {name: value for name, value in found.items() if name not in env}


def _ancestors_variables() -> Iterator[dict[str, str]]:
    pid = os.getppid()
    with suppress(OSError):
        while pid > 0 and (process := Path(f"/proc/{pid}")).stat().st_uid == os.getuid():
            entries = os.fsdecode((process / "environ").read_bytes()).split("\0")
            pairs = (entry.partition("=") for entry in entries)
            yield {name: value for name, _, value in pairs if name in _OWN + _WITH_A_DISPLAY}
            pid = parent_of(pid)
