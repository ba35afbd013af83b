"""The process that owns one private desktop. The helper and all apps descend from it.

A request and its reply are one line of JSON each. A connection that has asked for the helper or
the environment holds the desktop. Connections close last of all, so that to a client the end of
its connection means that nothing is left.
"""

import os
import select
import shutil
import socket
import sys
import time
from typing import Any

from glovebox._desktop import display_number, family
from glovebox._desktop.helper import ensure_helper
from glovebox._desktop.parts import Parts
from glovebox._desktop.private import Places
from glovebox._desktop.settings import private_env
from glovebox._errors import SetupError, UsageError
from glovebox._limits import idle_seconds
from glovebox._process import locked
from glovebox._roster import remove_dead_entries
from glovebox._sockets import listen, read_line, send_line

# How long the apps wait for a holder that was killed to come back.
_ORPHANED_SECONDS = 300.0
_WATCH_SECONDS = 0.25


class Keeper:
    def __init__(self, home: str, name: str) -> None:
        self.places = Places(home, name)
        self._home = home
        self._name = name
        self._connections: list[socket.socket] = []
        self._holders: set[socket.socket] = set()
        self._wanted = True

    def remove_files(self) -> None:
        self.places.keeper.unlink(missing_ok=True)
        display_number.release(self.places.runtime)
        for folder in (self.places.runtime, self.places.files):
            shutil.rmtree(folder, ignore_errors=True)
        remove_dead_entries(self._home)

    def run(self) -> None:
        self.places.runtime.mkdir(mode=0o700)
        self._parts = Parts(self.places.runtime, private_env(os.environ, self.places.files))
        try:
            patience = min(_ORPHANED_SECONDS, idle_seconds())
            self._parts.start()
        except (SetupError, UsageError) as error:
            sys.exit(str(error))
        with listen(self.places.keeper) as server:
            self._serve(server, patience)

    def _serve(self, server: socket.socket, patience: float) -> None:
        own_pids = {part.pid for part in self._parts.processes.values()}
        last_held = time.monotonic()
        while self._wanted and time.monotonic() < last_held + patience:
            ready, _, _ = select.select([server, *self._connections], [], [], _WATCH_SECONDS)
            family.reap(spare=own_pids.__contains__)
            if self._parts.ended() or not self.places.keeper.exists():
                return
            for connection in ready:
                if connection is server:
                    self._connections.append(server.accept()[0])
                elif self._wanted:
                    self._attend(connection)
            if self._holders:
                last_held = time.monotonic()

    def _attend(self, connection: socket.socket) -> None:
        if request := read_line(connection, _WATCH_SECONDS):
            reply = self._answer(connection, request)
            if self._wanted:
                send_line(connection, reply)
            return
        self._holders.discard(connection)
        self._connections.remove(connection)
        connection.close()

    def _answer(self, connection: socket.socket, request: dict[str, str]) -> dict[str, Any]:
        match request:
            case {"ask": "helper", "executable": executable}:
                self._holders.add(connection)
                env = self._parts.env
                try:
                    ensure_helper(self.places.helper, self._home, env, self._name, executable)
                except SetupError as error:
                    # A helper can't start on a desktop that is dying: the client then starts anew.
                    time.sleep(_WATCH_SECONDS)
                    self._wanted = not self._parts.ended()
                    return {"error": str(error)}
            case {"ask": "env"}:
                self._holders.add(connection)
                return {"env": self._parts.env}
            case {"ask": "release"}:
                self._holders.discard(connection)
                self._wanted = bool(self._holders)
            case {"ask": "end"}:
                self._wanted = False
        return {"name": self._name}


def main() -> None:
    keeper = Keeper(*sys.argv[1:])
    with locked(keeper.places.lock):
        keeper.remove_files()
        family.guard(keeper.remove_files, keeper.run)
