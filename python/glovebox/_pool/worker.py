"""What runs in each actor of a pool."""

import time
import traceback
from collections.abc import Callable, Mapping
from typing import Any

from glovebox._api.desktop import Desktop
from glovebox._pool.driver import Driver
from glovebox._pool.scratch_home import scratch_home
from glovebox._trace import page, store


class Worker:
    def ready(self) -> None:
        """Its answer says that the actor has found a place."""

    def run(
        self,
        function: Callable[[Desktop, Any], Any],
        item: object,
        options: Mapping[str, Any],
        frames: bool,
        driver: Driver,
    ) -> dict[str, Any]:
        """The fields of an `ItemResult` that only the actor knows."""
        started = time.monotonic()
        value = error = None
        with scratch_home(driver) as home:
            store.set_recording(home, store.Recording(frames))
            try:
                with Desktop(**options) as desktop:
                    value = function(desktop, item)
            # Such as `SystemExit` too, which Ray would take for the loss of the actor.
            except BaseException:
                error = traceback.format_exc()
            traces = _trace_pages(home)
        seconds = time.monotonic() - started
        return {"value": value, "error": error, "traces": traces, "seconds": seconds}


def _trace_pages(home: str) -> tuple[str, ...]:
    sessions = (store.calls(trace) for trace in sorted(store.traces(home)))
    return tuple(page.render(list(map(store.read_record, calls))) for calls in sessions if calls)
