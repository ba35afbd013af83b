"""Something that `glovebox setup` adds to the person's desktop, and can take away again."""

import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from glovebox._errors import SetupError


class Addition(Protocol):
    name: str
    allows: str
    """What the person agrees to."""
    next_step: str
    path: Path

    def is_current(self) -> bool: ...

    def install(self) -> None: ...

    def remove(self) -> None: ...


def data_folder(env: Mapping[str, str]) -> Path:
    return Path(env.get("XDG_DATA_HOME") or Path.home() / ".local/share")


def has_text(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes() == text.encode()


def output_of(env: Mapping[str, str], *command: str) -> str:
    try:
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SetupError(f"`{command[0]}` can't be run: {error}.") from None
    if done.returncode:
        raise SetupError(f"`{' '.join(command)}` failed: {done.stderr.strip()!r}.")
    return done.stdout.strip()
