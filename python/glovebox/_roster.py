"""Lets `glovebox sessions` and `glovebox stop` reach every session, whichever process has it."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from glovebox._home import run_folder
from glovebox._sockets import Listener, ask_each, is_listening

_ANSWER_SECONDS = 2.0


class RosterEntry:
    """A socket on which one session answers `describe` and `stop`."""

    def __init__(self, home: str, answer: Callable[[str], dict[str, Any]]) -> None:
        remove_dead_entries(Path(run_folder(home)))
        self._answer = answer
        self._open = True
        self._address = Path(run_folder(home), f"session-{os.urandom(6).hex()}.sock")
        self._server = Listener(self._address)
        threading.Thread(target=self._serve, daemon=True).start()

    def close(self) -> None:
        self._open = False
        is_listening(self._address)  # Wakes the thread.
        self._address.unlink(missing_ok=True)

    def _serve(self) -> None:
        with self._server:
            while self._open:
                with self._server.accept() as connection:
                    if request := connection.receive_or_none(_ANSWER_SECONDS):
                        connection.send(self._answer(request["ask"]))


def ask_sessions(home: str, ask: str) -> list[dict[str, Any]]:
    addresses = _addresses(Path(run_folder(home)))
    return [reply for reply in ask_each(addresses, {"ask": ask}, _ANSWER_SECONDS) if reply]


def remove_dead_entries(folder: Path) -> None:
    """Removes the sockets of sessions whose process was killed."""
    for address in _addresses(folder):
        if not is_listening(address):
            with suppress(OSError):
                address.unlink()


def _addresses(folder: Path) -> list[Path]:
    return list(folder.glob("session-*.sock"))
