"""Reaches the daemon, and starts it if need be."""

from __future__ import annotations

import os
import time

from glovebox._daemon import wire
from glovebox._errors import SetupError, UsageError
from glovebox._home import run_folder
from glovebox._limits import LONGEST_TIMEOUT_SECONDS, idle_seconds
from glovebox._sockets import Connection, connect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ANSWER_SECONDS = 30
_LEAVE_SECONDS = 10
# A daemon that is silent for this long, past the call's time limit, is frozen.
_SILENT_SECONDS = 5
_END_IT = "Run `glovebox stop --all`, which ends it and its bindings."


def ask_daemon(home: str, request: dict[str, Any]) -> dict[str, Any]:
    """Starts the daemon if need be. After Ctrl-C, the reply has `interrupted` set."""
    address = wire.address(run_folder(home))
    deadline = time.monotonic() + request.get("timeout", _ANSWER_SECONDS)
    # A daemon may be absent, then just leaving, then from another install.
    for _ in range(5):
        if connection := connect(address, wire.DaemonConnection):
            with connection:
                if _hand_over(connection, request, deadline):
                    return _raise_error(_read_reply(connection, deadline))
        _start_daemon(home, address)
    raise SetupError("The daemon keeps leaving. Is another install of glovebox in use as well?")


def end_daemon(home: str) -> bool:
    """Waits until it has left, and kills it if it is frozen. False if there was none."""
    address = wire.address(run_folder(home))
    if not (connection := connect(address)):
        return False
    with connection:
        try:
            connection.send_line(wire.LEAVE)
            connection.receive_line(_LEAVE_SECONDS)
        except TimeoutError:
            import signal

            if not (pid := connection.peer_pid()):
                raise SetupError(
                    f"The daemon is frozen. End the process that listens at {address}."
                ) from None
            os.kill(pid, signal.SIGKILL)
            connection.receive_or_none(_LEAVE_SECONDS)
    return True


def _hand_over(connection: Connection, request: dict[str, Any], deadline: float) -> bool:
    seconds = min(_ANSWER_SECONDS, _longest_silence(deadline))
    try:
        connection.send_line(wire.greeting(), seconds)
        connection.send(request, seconds)
        return connection.receive_line(seconds) == wire.ACCEPTED
    except TimeoutError:
        raise SetupError(
            f"The daemon didn't take the call in {seconds:.0f} s, so nothing ran. {_END_IT}"
        ) from None


def _longest_silence(deadline: float) -> float:
    # The time limit isn't checked yet, and may be no finite number.
    return min(max(_SILENT_SECONDS, deadline - time.monotonic()), LONGEST_TIMEOUT_SECONDS)


def _wait_for_reply(connection: Connection, deadline: float) -> dict[str, Any] | None:
    try:
        while (line := connection.receive_line(_longest_silence(deadline))) == wire.ALIVE:
            pass
    except TimeoutError:
        raise SetupError(
            f"The daemon froze during the call. Some of the script may have run. {_END_IT}"
        ) from None
    return None if line is None else connection.decode(line)


def _read_reply(connection: Connection, deadline: float) -> dict[str, Any]:
    interrupted = False
    try:
        reply = _wait_for_reply(connection, deadline)
    except KeyboardInterrupt:
        # The daemon takes this for a stop, and still says how far the script came.
        interrupted = True
        connection.finish_sending()
        reply = _wait_for_reply(connection, time.monotonic())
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

    from glovebox._process import ensure_server, python_command

    idle_seconds()  # A bad value is this caller's to hear of.
    ensure_server("The daemon", Path(address), python_command("glovebox._daemon.server", home))
