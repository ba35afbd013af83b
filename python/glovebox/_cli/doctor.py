"""Check the install, the desktop and the input route, and say how to fix what is wrong.

The exit status is 3 if something that glovebox needs is missing.

examples:
  glovebox doctor
  glovebox doctor --desktop private --json
"""

import json
import os
import platform
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict

from glovebox import _core, _helper_requests
from glovebox._checks import Check
from glovebox._cli._options import add_desktop, add_json
from glovebox._desktop import packages
from glovebox._desktop.choice import Desktop, choose_desktop
from glovebox._desktop.helper import run_helper
from glovebox._desktop.private import PrivateDesktop
from glovebox._errors import DONE, NOT_SET_UP, SetupError, cannot_write
from glovebox._home import home_folder, run_folder
from glovebox._terminal import counted, table


def configure(parser: ArgumentParser) -> None:
    add_desktop(parser)
    add_json(parser)


def run(arguments: Namespace) -> int:
    checks = list(_checks(arguments.desktop))
    ready = _all_well(checks)
    if arguments.json:
        print(json.dumps({"ok": ready, "checks": list(map(asdict, checks))}))
    else:
        print(table([_row(check) for check in checks]))
    return DONE if ready else NOT_SET_UP


def _all_well(checks: list[Check]) -> bool:
    return not any(check.fix and not check.optional for check in checks)


def _row(check: Check) -> list[str]:
    if not check.fix:
        return ["ok", check.name, check.detail]
    advice = f"{check.detail.rstrip('.')}. {check.fix}" if check.detail else check.fix
    return ["note" if check.optional else "FIX", check.name, advice]


def _checks(wanted: str | None) -> Iterator[Check]:
    yield Check("version", f"glovebox {_core.__version__}, Python {platform.python_version()}")
    # Each step needs those before it, so the first that raises is the last.
    step = "folder"
    try:
        home = home_folder()
        _try_writing(home)
        yield Check(step, home)
        step = "config"
        settings = json.loads(run_helper(home, "config"))
        yield Check(step, ", ".join(f"{k} = {json.dumps(v)}" for k, v in settings.items()))
        step = "approvals"
        decisions = json.loads(run_helper(home, "decisions"))["decisions"]
        yield Check(step, counted(len(decisions), "decision"))
        step = "desktop"
        desktop = choose_desktop(wanted, home, os.environ)
        system = _system_checks(desktop)
        yield from system
        if sys.platform == "linux" and not _all_well(system):
            return
        try:
            socket = desktop.helper_socket()
            yield Check(step, desktop.label)
            step = "helper"
            yield from _helper_requests.checks(socket)
        finally:
            desktop.release()
    except SetupError as error:
        yield Check(step, fix=str(error))


def _try_writing(home: str) -> None:
    for folder in (home, run_folder(home)):
        try:
            with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
                file.write(b".")
        except OSError as error:
            raise cannot_write(OSError(error.errno, error.strerror, folder)) from None


def _system_checks(desktop: Desktop) -> list[Check]:
    if sys.platform == "darwin":
        from glovebox import _macos

        return _macos.checks()
    if missing := packages.missing_packages(packages.PROGRAMS):
        detail = f"Private desktops need {', '.join(missing)}"
        optional = not isinstance(desktop, PrivateDesktop)
        return [Check("packages", detail, "Run `glovebox setup`.", optional)]
    return [Check("packages", "all that private desktops need")]
