"""The daemon's process: a thread for each call, until it has been idle or is told to leave."""

import os
import select
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from glovebox._daemon import output, wire
from glovebox._daemon.sessions import Sessions
from glovebox._errors import SetupError, UsageError
from glovebox._home import run_folder
from glovebox._limits import idle_seconds
from glovebox._process import server_lock
from glovebox._runner import Call, Runner
from glovebox._sockets import Connection, Listener

_TICK_SECONDS = 1.0


class Daemon:
    def __init__(self, home: str, address: Path) -> None:
        self._home = home
        self._address = address
        self._greeting = wire.greeting()
        self._idle_limit = idle_seconds()
        self._sessions = Sessions(home)
        self._calls: list[threading.Thread] = []
        self._why_leave: str | None = None
        self._wake_reader, self._wake_writer = os.pipe()
        # Closed only as the process ends, which is how their clients learn that it has.
        self._waiting_for_exit: list[Connection] = []

    def serve(self) -> None:
        with Listener(self._address, wire.DaemonConnection) as server:
            self._accept_calls(server)
        # A call that was being accepted may open its session after the first round.
        for _ in range(2):
            self._sessions.end_all(self._why_leave or "the daemon left")
            deadline = time.monotonic() + _TICK_SECONDS
            for thread in self._calls:
                thread.join(deadline - time.monotonic())

    def leave(self, why: str) -> None:
        self._why_leave = why
        os.write(self._wake_writer, b".")

    def _accept_calls(self, server: Listener) -> None:
        last_call = last_sweep = time.monotonic()
        while not self._why_leave and server.is_reachable():
            ready, _, _ = select.select([server.fileno(), self._wake_reader], [], [], _TICK_SECONDS)
            self._calls = [thread for thread in self._calls if thread.is_alive()]
            if server.fileno() in ready:
                last_call = time.monotonic()
                connection = server.accept()
                thread = threading.Thread(target=self._handle, args=[connection], daemon=True)
                thread.start()
                self._calls.append(thread)
            if time.monotonic() > last_sweep + _TICK_SECONDS:
                last_sweep = time.monotonic()
                empty = self._sessions.end_idle(self._idle_limit)
                if empty and not self._calls and time.monotonic() > last_call + self._idle_limit:
                    return

    def _handle(self, connection: Connection) -> None:
        greeting = connection.receive_line()
        if greeting and (greeting != self._greeting or self._why_leave):
            self._waiting_for_exit.append(connection)
            asked = greeting == wire.LEAVE
            why = "`glovebox stop --all` was run" if asked else "another install took over"
            self.leave(self._why_leave or why)
            return
        with connection:
            if (request := connection.receive()) and connection.send_line(wire.ACCEPTED):
                self._answer(connection, request)

    def _answer(self, connection: Connection, request: dict[str, Any]) -> None:
        try:
            if request["ask"] == "reset":
                with _heartbeat(connection):
                    found = self._sessions.reset(request["session"])
                connection.send({"found": found})
            else:
                self._run(connection, request)
        except UsageError as error:
            connection.send({"usage_error": str(error)})
        except SetupError as error:
            connection.send({"setup_error": str(error)})
        finally:
            # Closing isn't enough while `_stop_if_left` reads: the client would wait for ever.
            connection.finish_sending()

    def _run(self, connection: Connection, request: dict[str, Any]) -> None:
        env = {os.fsdecode(name): os.fsdecode(value) for name, value in request["env"].items()}
        with _heartbeat(connection):
            runner, call = self._sessions.enqueue(
                request["session"], request["desktop"], env, request["code"], request["timeout"]
            )
            call.prints_profile = request["profile"]
            threading.Thread(
                target=_stop_if_left, args=(connection, runner, call), daemon=True
            ).start()
            result = runner.run(call)
        try:
            text = (output.as_json if request["json"] else output.as_text)(result, self._home)
        except SetupError as error:
            runner.undelivered(result)
            raise SetupError(
                f"The script ran, and the next call prints its text. Its image is lost. {error}"
            ) from None
        if not connection.send({"output": text.encode(), "status": output.exit_status(result)}):
            runner.undelivered(result)


@contextmanager
def _heartbeat(connection: Connection) -> Iterator[None]:
    """Lets the client tell a long call from a frozen daemon."""
    done = threading.Event()

    def beat() -> None:
        while not done.wait(_TICK_SECONDS):
            connection.send_line(wire.ALIVE)

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _stop_if_left(connection: Connection, runner: Runner, call: Call) -> None:
    connection.receive_line()
    runner.cancel(call, "The command was interrupted.")


def main() -> None:
    home = sys.argv[1]
    address = Path(wire.address(run_folder(home)))
    with server_lock(address):
        daemon = Daemon(home, address)
        signal.signal(signal.SIGTERM, lambda *_: daemon.leave("the daemon was ended"))
        daemon.serve()
