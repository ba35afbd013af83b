"""What commands ask of a running helper, outside any session."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from glovebox import _core
from glovebox._checks import Check
from glovebox._errors import AppError, SetupError


def checks(address: str | Path) -> list[Check]:
    return [Check(**fields) for fields in _ask(address, "checks")["checks"]]


def request_permission(address: str | Path, name: str) -> None:
    _ask(address, {"request_permission": {"name": name}})


def stop_scripts(address: str | Path) -> int:
    """How many were running. None were, if the helper has gone."""
    try:
        return int(_ask(address, "stop_all")["count"])
    except SetupError:
        return 0


def quit_apps(address: str | Path, *, is_order: bool) -> dict[int, str]:
    """The name of each app that declined, by its pid."""
    declined = _ask(address, {"quit_apps": {"is_order": is_order}})["apps"]
    return {app["pid"]: f"{app['name']} (pid {app['pid']})" for app in declined}


def register(address: str, registration: dict[str, Any]) -> str:
    """Gives the command's name."""
    try:
        reply = _core.ask_helper(address, json.dumps({"register": registration}))
    except _core.HelperError as error:
        if error.kind == "setup":
            raise SetupError(str(error)) from None
        raise AppError(error.kind, str(error)) from None
    return str(json.loads(reply)["text"])


def retire(address: str | Path) -> None:
    """Ends the helper, if there is one, and waits for it."""
    with suppress(_core.HelperError):
        _core.retire_helper(str(address))


def _ask(address: str | Path, request: object) -> Any:
    try:
        return json.loads(_core.ask_helper(str(address), json.dumps(request)))
    except _core.HelperError as error:
        raise SetupError(str(error)) from None
