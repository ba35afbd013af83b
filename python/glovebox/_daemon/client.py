"""Reaches the daemon, and starts it if need be."""

from __future__ import annotations

from glovebox._daemon import wire
from glovebox._errors import SetupError, UsageError
from glovebox._home import run_folder
from glovebox._sockets import Connection, connect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ANSWER_SECONDS = 30


def ask_daemon(home: str, request: dict[str, Any]) -> dict[str, Any]:
    """Starts the daemon if need be. After Ctrl-C, the reply has `interrupted` set."""
    address = wire.address(run_folder(home))
    # A daemon may be absent, then just leaving, then from another install.
    for _ in range(5):
        if connection := connect(address, wire.DaemonConnection):
            with connection:
                if _hand_over(connection, address, request):
                    return _raise_error(_read_reply(connection))
        _start_daemon(home, address)
    raise SetupError("The daemon keeps leaving. Is another install of glovebox in use as well?")


def end_daemon(home: str) -> bool:
    """Waits until it has left. False if there was none."""
    if not (connection := connect(wire.address(run_folder(home)))):
        return False
    with connection:
        try:
            connection.send_line(wire.LEAVE, _ANSWER_SECONDS)
            connection.receive_line(_ANSWER_SECONDS)
        except TimeoutError:
            return False
    return True


def _hand_over(connection: Connection, address: str, request: dict[str, Any]) -> bool:
    try:
        connection.send_line(wire.greeting(), _ANSWER_SECONDS)
        connection.send(request, _ANSWER_SECONDS)
        return connection.receive_line(_ANSWER_SECONDS) == wire.ACCEPTED
    except TimeoutError:
        raise SetupError(
            f"The daemon didn't take the call in {_ANSWER_SECONDS} s. "
            f"Resume or end the process that listens at {address}."
        ) from None


def _read_reply(connection: Connection) -> dict[str, Any]:
    interrupted = False
    try:
        reply = connection.receive()
    except KeyboardInterrupt:
        # The daemon takes this for a stop, and still says how far the script came.
        interrupted = True
        connection.finish_sending()
        reply = connection.receive()
    if reply is None:
        raise SetupError(
            "The daemon was lost during the call, and the session's bindings with it. Some of the "
            "script may have run: get the app again and read it before you repeat an action."
        )
    return {**reply, "interrupted": interrupted}


def _raise_error(reply: dict[str, Any]) -> dict[str, Any]:
    if "usage_error" in reply:
        raise UsageError(reply["usage_error"])
    if "setup_error" in reply:
        raise SetupError(reply["setup_error"])
    return reply


def _start_daemon(home: str, address: str) -> None:
    from pathlib import Path

    from glovebox._limits import idle_seconds
    from glovebox._process import ensure_server, python_command

    idle_seconds()  # A bad value is this caller's to hear of.
    ensure_server("The daemon", Path(address), python_command("glovebox._daemon.server", home))
