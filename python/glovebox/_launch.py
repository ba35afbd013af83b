"""Names a command on a desktop, so that `getApp` can start it."""

import os
from collections.abc import Mapping, Sequence

from glovebox import _helper_requests
from glovebox._desktop.choice import Desktop
from glovebox._errors import UsageError
from glovebox._limits import checked_timeout

DEFAULT_LAUNCH_SECONDS = 120.0
# After the command's own time: for an approval, for ending an earlier copy, and for the first read.
EXTRA_SECONDS = 90.0


def register(
    desktop: Desktop,
    words: Sequence[str],
    *,
    name: str | None,
    cwd: str | os.PathLike[str] | None,
    env: Mapping[str, str],
    timeout: float,
    another_copy: bool = False,
) -> str:
    """Gives the name. Raises `AppError` if the program is missing or blocked."""
    command = {"words": list(words), "cwd": checked_folder(cwd), "env": dict(env)}
    check_command(words, env)
    inherited = {k: v for k, v in desktop.app_env().items() if _is_text(k) and _is_text(v)}
    registration = {
        "name": name,
        "command": command,
        "inherited": inherited,
        "timeout_ms": round(checked_timeout(timeout) * 1000),
        "another_copy": another_copy,
    }
    return _helper_requests.register(desktop.helper_socket(), registration)


def check_command(words: Sequence[str], env: Mapping[str, str]) -> None:
    if not words:
        raise UsageError("There is no command. Give one, such as: -- python3 app.py")
    for text in [*words, *env, *env.values()]:
        if not _is_text(text):
            raise UsageError(
                f"{text[:80]!r} holds a NUL or is not UTF-8, so it can't be passed on."
            )
    if wrong := [name for name in env if not name or "=" in name]:
        raise UsageError(f"{wrong[0]!r} can't name a variable.")


def checked_folder(cwd: str | os.PathLike[str] | None) -> str:
    folder = os.path.abspath(os.path.expanduser(cwd or "."))
    if not os.path.isdir(folder) or not _is_text(folder):
        raise UsageError(f"{folder!r} is not a folder in which a command can run.")
    return folder


def _is_text(text: str) -> bool:
    return not any(letter == "\0" or "\ud800" <= letter <= "\udfff" for letter in text)
