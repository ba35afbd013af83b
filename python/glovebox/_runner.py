"""Runs the scripts of one session, in turn. The daemon, MCP and Python all come through here."""

import json
import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from glovebox import _core
from glovebox._desktop.choice import Desktop
from glovebox._errors import UsageError
from glovebox._limits import checked_args, checked_code, checked_name, checked_timeout
from glovebox._result import Failure, Result, refusal
from glovebox._roster import RosterEntry
from glovebox._trace.recorder import Recorder
from glovebox._trace.store import Recording

# The engine's only switch against keeping its compiled modules on disk.
os.environ.setdefault("V82JSC_NO_BC_CACHE", "1")

STOP_COMMAND = "The person ran `glovebox stop`."


@dataclass(eq=False)
class Call:
    """One script, from the moment that it joins the queue."""

    code: str
    timeout: float
    progress: Callable[[str], None] | None = None
    args_json: str | None = None
    stop_reason: str | None = None
    prints_profile: bool = False


class Runner:
    """`way_in` is `shell`, `mcp` or `python`. The caller releases the desktop."""

    def __init__(self, name: str, way_in: str, home: str, desktop: Desktop) -> None:
        self.name = checked_name(name, "session")
        self.way_in = way_in
        self.home = home
        self.desktop = desktop
        self._engine: _core.Session | None = None
        self._queue: list[Call] = []
        self._running: Call | None = None
        self._changed = threading.Condition()
        self._notes: list[str] = []
        self._calls_made = 0
        self._desktop_generation: int | None = None
        self._last_used = time.monotonic()
        self._closed = False
        self.recorder = Recorder(home, self.name, desktop.label, self.note)
        self._entry = RosterEntry(home, self._answer)

    def enqueue(
        self,
        code: str,
        timeout: float,
        progress: Callable[[str], None] | None = None,
        args: object = None,
    ) -> Call:
        """Takes a place in the queue. `run` must follow."""
        call = Call(checked_code(code), checked_timeout(timeout), progress, checked_args(args))
        with self._changed:
            if self._closed:
                raise UsageError("The session is closed. Open a new one.")
            self._queue.append(call)
        return call

    def run(self, call: Call) -> Result:
        try:
            with self._changed:
                if refused := self._wait_for_turn(call):
                    return refused
                engine = self._engine or _core.Session(self.name, self._connect)
                self._engine, self._running = engine, call
                self._calls_made += 1
            result = self._execute(engine, call)
            with self._changed:
                notes, self._notes = self._notes, []
            return replace(result, parts=(*notes, *result.parts))
        finally:
            with self._changed:
                self._queue.remove(call)
                if self._running is call:
                    self._running = None
                self._last_used = time.monotonic()
                self._changed.notify_all()

    def note(self, text: str) -> None:
        """Puts a line before the output of the next script that ends."""
        with self._changed:
            self._notes.append(text)

    def undelivered(self, result: Result) -> None:
        """Keeps output that its caller left without, since later diffs build on it."""
        if result.text:
            self.note(f"Output of an earlier call that was cut off:\n{result.text}\nThis call:")

    def cancel(self, call: Call, reason: str) -> None:
        """Stops that script, or keeps it from starting. No other is touched."""
        with self._changed:
            call.stop_reason = call.stop_reason or reason
            self._changed.notify_all()
            # The engine can't be stopped in the moment before it has the script.
            while self._running is call and self._engine and not self._engine.stop(reason):
                self._changed.wait(0.002)

    def stop(self, reason: str) -> int:
        """Stops the running script and those that wait, and says how many there were."""
        with self._changed:
            calls = self._queue[::-1]
            for call in calls:
                self.cancel(call, reason)
        return len(calls)

    def reset(self, reason: str = "The session was reset.") -> None:
        """Stops its scripts and forgets its bindings. Apps stay open."""
        with self._changed:
            while self._running:
                running = self._running
                self.stop(reason)
                while self._running is running:
                    self._changed.wait()
            self.stop(reason)
            engine, self._engine = self._engine, None
            self._notes.clear()
        if engine:
            engine.close()

    def close(self, reason: str = "The session was closed.") -> None:
        with self._changed:
            self._closed = True
        self.reset(reason)
        self._entry.close()

    def idle_seconds(self) -> float:
        with self._changed:
            return 0.0 if self._queue else time.monotonic() - self._last_used

    def _connect(self) -> str:
        address = self.desktop.helper_socket()
        if self._desktop_generation not in (None, self.desktop.generation):
            self.note("The private desktop had ended, and its apps with it. This is a new one.")
        self._desktop_generation = self.desktop.generation
        for sentence in self.desktop.take_news():
            self.note(sentence)
        return address

    def _wait_for_turn(self, call: Call) -> Result | None:
        if not self._changed.wait_for(
            lambda: call.stop_reason or self._queue[0] is call, call.timeout
        ):
            return refusal(
                "timeout",
                f"Nothing ran: session {self.name} was busy with another script for "
                f"{call.timeout:g} s. Wait for it, stop it, or use another session.",
            )
        return refusal("stopped", f"{call.stop_reason} Nothing ran.") if call.stop_reason else None

    def _execute(self, engine: _core.Session, call: Call) -> Result:
        def run(recording: Recording | None) -> _core.Outcome:
            return engine.run(
                call.code,
                call.timeout,
                progress=call.progress,
                args_json=call.args_json,
                record_frames=bool(recording and recording.frames),
                record_steps=recording is not None,
                profile=call.prints_profile or recording is not None,
            )

        shown = f"args = {call.args_json};\n{call.code}" if call.args_json else call.code
        outcome = self.recorder.record(shown, run)
        # Only now, since the trace must learn of a password that the script typed.
        if outcome.raised:
            raise outcome.raised
        failure = outcome.failure
        profile = [outcome.profile] if call.prints_profile and outcome.profile else []
        return Result(
            parts=(*outcome.parts, *profile),
            value=_value(outcome.value_json),
            error=Failure(failure.kind, failure.message, failure.line) if failure else None,
            actions=outcome.actions,
        )

    def _answer(self, ask: str) -> dict[str, Any]:
        if ask == "stop":
            return {"stopped": self.stop(STOP_COMMAND)}
        return {
            "name": self.name,
            "way_in": self.way_in,
            "desktop": self.desktop.label,
            "pid": os.getpid(),
            "calls": self._calls_made,
            "running": bool(self._queue),
            "idle_seconds": round(self.idle_seconds()),
        }


def _value(text: str | None) -> Any:
    """Like a circular value, one that is nested too deeply for `json` is only printed."""
    try:
        return json.loads(text or "null")
    except RecursionError:
        return None
