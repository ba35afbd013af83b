"""Run a script in a named session, whose bindings last from call to call.

examples:
  glovebox run 'const calc = await gb.getApp("Calculator")'
  glovebox run 'await calc.typeText("6*7=")'
  glovebox run --session mail --timeout 300 -f job.js
  echo 'help()' | glovebox run
"""

from __future__ import annotations

import os
import sys

from glovebox._daemon.client import ask_daemon
from glovebox._errors import INTERRUPTED, NOT_SET_UP, SetupError, UsageError
from glovebox._home import home_folder
from glovebox._limits import DEFAULT_TIMEOUT_SECONDS, LARGEST_SCRIPT_FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from typing import Any

_DEFAULTS: dict[str, Any] = {
    "code": None,
    "file": None,
    "session": "default",
    "timeout": DEFAULT_TIMEOUT_SECONDS,
    "desktop": None,
    "json": False,
    "profile": False,
}


def configure(parser: ArgumentParser) -> None:
    from glovebox._cli._options import add_desktop, add_json

    source = parser.add_mutually_exclusive_group()
    source.add_argument("code", nargs="?", help="the script (default: standard input)")
    source.add_argument("-f", "--file", help="read the script from a file")
    parser.add_argument("--session", metavar="NAME", help="(default: %(default)s)")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="(default: %(default)g)")
    parser.add_argument("--profile", action="store_true", help="also print where the time went")
    add_desktop(parser)
    add_json(parser)
    parser.set_defaults(**_DEFAULTS)


def run(arguments: Namespace) -> int:
    return _run({name: getattr(arguments, name) for name in _DEFAULTS})


def run_plain_call(words: list[str]) -> int | None:
    """Runs the usual calls without argparse, which takes longer to load than they take to run.

    None leaves the call, and any complaint about it, to argparse.
    """
    options = dict(_DEFAULTS)
    rest = iter(words)
    for word in rest:
        if word == "--json":
            options["json"] = True
        elif not word.startswith("-") and options["code"] is None:
            options["code"] = word
        elif (value := next(rest, "-")).startswith("-"):
            return None
        elif word in ("--session", "--desktop"):
            options[word[2:]] = value
        elif word == "--timeout" and value.isdecimal():
            options["timeout"] = float(value)
        else:
            return None
    return _run(options)


def _run(options: dict[str, Any]) -> int:
    return run_script(_read_script(options.pop("code"), options.pop("file")), **options)


def run_script(code: str, **options: Any) -> int:
    """Has the daemon run it, and prints its output."""
    request = {"profile": False, **options, "ask": "run", "code": code, "env": dict(os.environb)}
    try:
        reply = ask_daemon(home_folder(), request)
    except SetupError as error:
        if not options["json"]:
            raise
        from glovebox._daemon.output import as_json
        from glovebox._result import refusal

        sys.stdout.write(as_json(refusal("setup", str(error)), home=""))
        return NOT_SET_UP
    sys.stdout.buffer.write(reply["output"])
    return INTERRUPTED if reply["interrupted"] else int(reply["status"])


def _read_script(code: str | None, path: str | None) -> str:
    if code not in (None, "-"):
        source, data = "The script", os.fsencode(code or "")
        if data.endswith((b".js", b".mjs")) and os.path.isfile(data):
            raise UsageError(f"That is a file, not a script. Use: glovebox run -f {code}")
    elif path not in (None, "-"):
        source = str(path)
        try:
            with open(source, "rb") as file:
                data = file.read(LARGEST_SCRIPT_FILE + 1)
        except OSError as error:
            raise UsageError(f"Can't read {source}: {error.strerror}.") from None
    elif code is None and path is None and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError("No script. Give it as an argument, with -f FILE or on standard input.")
    else:
        source, data = "Standard input", sys.stdin.buffer.read(LARGEST_SCRIPT_FILE + 1)
    if len(data) > LARGEST_SCRIPT_FILE:
        raise UsageError(f"{source} is far over the limit on a script's size. Split it into calls.")
    try:
        text = data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise UsageError(f"{source} is not UTF-8 (byte {error.start}). Save it as UTF-8.") from None
    if not text.strip():
        raise UsageError(f"{source} is empty. Try: glovebox run 'help()'")
    return text
