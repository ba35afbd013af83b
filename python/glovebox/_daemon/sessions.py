"""The daemon's sessions: one for each name and desktop."""

import threading
import time
from collections.abc import Mapping
from pathlib import Path

from glovebox._desktop.choice import Desktop, choose_desktop
from glovebox._errors import SetupError
from glovebox._home import own_folder, run_folder
from glovebox._limits import MOST_SESSIONS, checked_name, checked_timeout
from glovebox._runner import Call, Runner


class Sessions:
    def __init__(self, home: str) -> None:
        self._home = home
        self._lock = threading.Lock()
        self._runners: dict[tuple[str, str], Runner] = {}
        # Held apart from the sessions, so that a reset closes no app.
        self._desktops: dict[str, Desktop] = {}
        self._desktop_used: dict[str, float] = {}
        # A file for each session, which outlasts the daemon and says why the bindings are gone.
        self._end_reasons = Path(own_folder(f"{run_folder(home)}/bindings"))

    def enqueue(
        self, name: str, wanted: str | None, env: Mapping[str, str], code: str, timeout: float
    ) -> tuple[Runner, Call]:
        checked_name(name, "session")
        checked_timeout(timeout)
        chosen = choose_desktop(wanted, self._home, env)
        with self._lock:
            desktop = self._desktops.setdefault(chosen.key, chosen)
            desktop.outer = env
            self._desktop_used[desktop.key] = time.monotonic()
            runner = self._runners.get((name, desktop.key)) or self._open(name, desktop)
            return runner, runner.enqueue(code, timeout)

    def reset(self, name: str) -> bool:
        """False if there was no such session."""
        checked_name(name, "session")
        with self._lock:
            runners = [self._runners.pop(key) for key in list(self._runners) if key[0] == name]
            for end_reason in self._end_reasons.glob(f"{name}@*"):
                end_reason.unlink()
        for runner in runners:
            runner.close("The session was reset.")
        return bool(runners)

    def end_idle(self, limit: float) -> bool:
        """Ends what has been unused for `limit` seconds. True if nothing is left."""
        now = time.monotonic()
        with self._lock:
            for (_, desktop_key), runner in list(self._runners.items()):
                idle = runner.idle_seconds()
                self._desktop_used[desktop_key] = max(self._desktop_used[desktop_key], now - idle)
                if idle >= limit:
                    self._end(runner, f"it was idle for {limit:g} s")
            in_use = {desktop_key for _, desktop_key in self._runners}
            idle_keys = {key for key, used in self._desktop_used.items() if now - used >= limit}
            unused = [self._desktops.pop(key) for key in idle_keys - in_use]
            for desktop in unused:
                del self._desktop_used[desktop.key]
            nothing_left = not self._desktops
        for desktop in unused:
            desktop.release(waits=False)
        return nothing_left

    def end_all(self, why: str) -> None:
        """Leaves the private desktops up, for the next daemon to take over."""
        with self._lock:
            for runner in list(self._runners.values()):
                self._end(runner, why)

    def _open(self, name: str, desktop: Desktop) -> Runner:
        if len(self._runners) >= MOST_SESSIONS:
            raise SetupError(
                f"There are {MOST_SESSIONS} sessions, which is the limit. "
                "`glovebox sessions` lists them, and `glovebox reset NAME` ends one."
            )
        runner = Runner(name, "shell", self._home, desktop)
        end_reason = self._end_reason_file(runner)
        if end_reason.exists():
            runner.note(f"Session {name} lost its earlier bindings: {end_reason.read_text()}.")
        elif twin := next((r for r in self._runners.values() if r.name == name), None):
            runner.note(
                f"Session {name} starts empty on this desktop. "
                f"Its earlier bindings are on another ({twin.desktop.label})."
            )
        end_reason.write_text("the daemon was killed")
        self._runners[name, desktop.key] = runner
        return runner

    def _end(self, runner: Runner, why: str) -> None:
        del self._runners[runner.name, runner.desktop.key]
        runner.close(f"The session ended: {why}.")
        if self._end_reasons.exists():
            self._end_reason_file(runner).write_text(why)

    def _end_reason_file(self, runner: Runner) -> Path:
        return self._end_reasons / f"{runner.name}@{runner.desktop.key}"
