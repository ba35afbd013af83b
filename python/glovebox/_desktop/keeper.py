"""The process that owns one private desktop. The helper and all apps descend from it.

A connection that has asked for the helper or the environment holds the desktop. Connections close
last of all, so that to a client the end of its connection means that nothing is left.
"""

import json
import os
import select
import sys
import time
from pathlib import Path
from typing import Any

from glovebox._desktop import process_tree
from glovebox._desktop.helper import ensure_helper
from glovebox._desktop.leftovers import remove_desktop
from glovebox._desktop.options import DesktopOptions
from glovebox._desktop.parts import Parts
from glovebox._desktop.private import DesktopPaths
from glovebox._desktop.settings import private_env
from glovebox._errors import SetupError, UsageError
from glovebox._limits import idle_seconds
from glovebox._process import server_lock
from glovebox._sockets import Connection, Listener

# How long the apps wait for a holder that was killed to come back.
_ORPHANED_SECONDS = 300.0
_WATCH_SECONDS = 0.25


class Keeper:
    def __init__(self, home: str, name: str, options_json: str = "{}") -> None:
        self.paths = DesktopPaths.named(home, name)
        self._home = home
        self._name = name
        self._options = DesktopOptions(**json.loads(options_json))
        self._connections: list[Connection] = []
        self._holders: set[Connection] = set()
        self._wanted = True

    def remove_files(self) -> None:
        remove_desktop(self.paths)

    def run(self) -> None:
        self.paths.runtime.mkdir(mode=0o700)
        options = self._options
        try:
            files = Path(options.profile or self.paths.files)
            files.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._variables = options.variables(self.paths.runtime)
            self._parts = Parts(
                self.paths.runtime, private_env(os.environ, files) | self._variables
            )
            unheld_limit = min(_ORPHANED_SECONDS, idle_seconds())
            self._parts.start(options.screen)
        except (SetupError, UsageError, OSError) as error:
            sys.exit(str(error))
        with Listener(self.paths.keeper) as server:
            self._serve(server, unheld_limit)
            if options.profile:
                # An app that loses its display has no time to save its settings.
                parts = [part.pid for part in self._parts.processes.values()]
                process_tree.end_gently(spare=parts)
            elif options.ends_with_holder and not self._holders:
                # Its name is never used again, so its lock and its log would pile up.
                for file in self.paths.keeper.parent.glob(f"{self.paths.keeper.stem}.*"):
                    file.unlink(missing_ok=True)

    def _serve(self, server: Listener, unheld_limit: float) -> None:
        own_pids = {part.pid for part in self._parts.processes.values()}
        record = process_tree.Record(self.paths.processes)
        last_held = time.monotonic()
        while self._wanted and time.monotonic() < last_held + unheld_limit:
            watched: list[Listener | Connection] = [server, *self._connections]
            ready, _, _ = select.select(watched, [], [], _WATCH_SECONDS)
            process_tree.reap(spare=own_pids.__contains__)
            if self._parts.ended() or not server.is_reachable():
                return
            for connection in ready:
                if isinstance(connection, Listener):
                    self._connections.append(server.accept())
                elif self._wanted:
                    self._handle(connection)
            record.update(at_once=bool(ready))
            if self._holders:
                last_held = time.monotonic()

    def _handle(self, connection: Connection) -> None:
        if request := connection.receive_or_none(_WATCH_SECONDS):
            reply = self._answer(connection, request)
            if self._wanted:
                connection.send(reply)
            return
        if self._options.ends_with_holder and self._holders == {connection}:
            self._wanted = False
        self._holders.discard(connection)
        self._connections.remove(connection)
        connection.close()

    def _answer(self, connection: Connection, request: dict[str, str]) -> dict[str, Any]:
        match request:
            case {"ask": "helper", "executable": executable}:
                self._holders.add(connection)
                env = self._parts.env
                try:
                    ensure_helper(self.paths.helper, self._home, env, self._name, executable)
                except SetupError as error:
                    # A helper can't start on a desktop that is dying: the client then starts anew.
                    time.sleep(_WATCH_SECONDS)
                    self._wanted = not self._parts.ended()
                    return {"error": str(error)}
            case {"ask": "env"}:
                self._holders.add(connection)
                return {"env": self._parts.env, "variables": self._variables}
            case {"ask": "release"}:
                self._holders.discard(connection)
                self._wanted = bool(self._holders)
            case {"ask": "end"}:
                self._wanted = False
        return {"name": self._name}


def main() -> None:
    keeper = Keeper(*sys.argv[1:])
    with server_lock(keeper.paths.keeper):
        keeper.remove_files()
        process_tree.supervise(keeper.remove_files, keeper.run)
