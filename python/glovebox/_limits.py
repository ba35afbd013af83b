"""The stated limits of the Python side, and the checks of arguments against them."""

import os

from glovebox._errors import UsageError

DEFAULT_TIMEOUT_SECONDS = 60.0
LONGEST_TIMEOUT_SECONDS = 24 * 3600.0
MOST_SESSIONS = 64
LONGEST_NAME = 64
# Where reading gives up. The session's own limit is lower.
LARGEST_SCRIPT_FILE = 16 * 1024 * 1024


def idle_seconds() -> float:
    """How long an unused session of the daemon lasts."""
    text = os.environ.get("GLOVEBOX_IDLE_SECONDS") or "3600"
    if not text.isdecimal() or int(text) == 0:
        raise UsageError(f"GLOVEBOX_IDLE_SECONDS is {text!r}. Set it to a whole number above 0.")
    return float(text)


def checked_timeout(seconds: float) -> float:
    if not 0 < seconds <= LONGEST_TIMEOUT_SECONDS:
        raise UsageError(f"The time limit is {seconds:g} s. Give one above 0 and up to 24 hours.")
    return seconds


def checked_code(code: str) -> str:
    try:
        code.encode()
    except UnicodeEncodeError as error:
        raise UsageError(
            f"Character {error.start} of the script is half of a surrogate pair. "
            "Write the whole character, or a \\u escape."
        ) from None
    return code


def checked_args(args: object) -> str | None:
    """As JSON."""
    import json

    try:
        return (
            None
            if args is None
            else checked_code(
                json.dumps(args, ensure_ascii=False, allow_nan=False, default=os.fspath)
            )
        )
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"`args` can't be passed as JSON: {error}") from None


def checked_name(name: str, of: str) -> str:
    plain = all(letter.isalnum() or letter in "._-" for letter in name)
    if not plain or not 0 < len(name.encode()) <= LONGEST_NAME:
        raise UsageError(
            f"{name[:80]!r} can't name a {of}. "
            f"Use 1 to {LONGEST_NAME} letters, digits, dots, dashes and underscores."
        )
    return name
