"""Many private desktops at once, on a Ray cluster or on this machine (Linux).

def double(desktop, number):
    ...

with DesktopPool(4) as pool:
    results = pool.map(double, range(100))
"""

import math
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

try:
    import ray
    from ray.exceptions import RayError, RayTaskError
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "glovebox.ray needs Ray. Run: pip install 'glovebox-desktop[ray]'", name=error.name
    ) from error

from glovebox._api.desktop import Desktop
from glovebox._errors import SetupError, UsageError
from glovebox._pool.driver import Driver
from glovebox._pool.local_ray import local_ray
from glovebox._pool.worker import Worker

__all__ = ["DesktopPool", "ItemResult"]

# How long a `map` waits while the cluster has room for none of its actors.
_PLACEMENT_SECONDS = 600.0
_STARTS_PER_ACTOR = 3


@dataclass(frozen=True)
class ItemResult:
    item: Any
    value: Any = None
    """What the function returned."""
    error: str | None = None
    """The traceback of what it raised, or why its worker was lost."""
    lost: bool = False
    """Whether the worker of its last attempt was lost. The function may have done a part."""
    attempts: int = 1
    seconds: float | None = None
    """Of the last attempt, with its desktop's start and end. None if it was lost."""
    traces: tuple[str, ...] = ()
    """An HTML page for each session that ran a script, as `glovebox trace` writes it."""


def _print_progress(done: int, total: int, result: ItemResult) -> None:
    if sys.stderr.isatty():
        print(f"\r{done} of {total} done", end="\n" if done == total else "", file=sys.stderr)


class DesktopPool:
    """`size` Ray actors, each with one private desktop at a time."""

    def __init__(
        self,
        size: int,
        *,
        cpus: float = 1,
        desktop: Mapping[str, Any] | None = None,
        frames: bool = False,
    ) -> None:
        """It uses the Ray of `ray.init()` or of `RAY_ADDRESS`, or else starts one on this machine.

        Args:
            size: The most desktops at once. If the cluster has room for fewer, those do the work.
            cpus: What each actor reserves.
            desktop: Arguments for each `glovebox.Desktop`.
            frames: Whether traces have a picture of each action.
        """
        if not isinstance(size, int) or size < 1:
            raise UsageError(f"The pool's size is {size!r}. Give a whole number above 0.")
        if not 0 <= cpus < math.inf:
            raise UsageError(f"cpus is {cpus!r}. Give the CPUs for one desktop, such as 1 or 0.5.")
        self._size = size
        self._settings = (dict(desktop or {}), frames)
        self._actor_class: Any = ray.remote(Worker)
        self._cpus = cpus
        self._starting: dict[Any, Any] = {}
        """Actors by the reference that tells when each is ready."""
        self._idle: list[Any] = []
        self._failed_starts = 0
        self._closed = False
        self._own_ray = ExitStack()
        if not ray.is_initialized():
            if os.environ.get("RAY_ADDRESS"):
                ray.init()
                self._own_ray.callback(ray.shutdown)
            elif sys.platform == "linux":
                self._own_ray.enter_context(local_ray(max(1, math.ceil(size * cpus))))
            else:
                raise SetupError("Private desktops need Linux. Set RAY_ADDRESS to a Linux cluster.")
        for _ in range(size):
            self._start_actor()

    def map(
        self,
        function: Callable[[Desktop, Any], Any],
        items: Iterable[Any],
        *,
        retries: int = 0,
        progress: Callable[[int, int, ItemResult], None] | None = None,
    ) -> list[ItemResult]:
        """Calls `function(desktop, item)` with a new desktop for each item. Results keep the order.

        What the function raises is in its result, and is never a reason to run it again.

        Args:
            retries: How often an item may run again after its worker was lost.
            progress: Called with the number done, the total and the result, as each item ends.
                By default, a terminal shows the count.
        """
        if self._closed:
            raise UsageError("The pool is closed. Open a new one.")
        if not isinstance(retries, int) or retries < 0:
            raise UsageError(f"retries is {retries!r}. Give a whole number, 0 or more.")
        listed = list(items)
        shared_function = ray.put(function)
        # An actor that was lost since the last `map` must not cost an item its attempt.
        actors, self._idle = [*self._idle, *self._starting.values()], []
        self._starting = {actor.ready.remote(): actor for actor in actors}
        queue = deque((position, 1) for position in range(len(listed)))
        running: dict[Any, tuple[Any, int, int]] = {}
        results: dict[int, ItemResult] = {}
        try:
            while queue or running:
                while queue and self._idle:
                    position, attempt = queue.popleft()
                    actor = self._idle[-1]
                    # For each item, so that a `deny` holds from the next one on.
                    settings = (*self._settings, Driver.here())
                    call = actor.run.remote(shared_function, listed[position], *settings)
                    running[call] = self._idle.pop(), position, attempt
                if (call := self._next_to_end(running)) is None:
                    continue
                actor, position, attempt = running.pop(call)
                result = self._collect(call, actor, listed[position], attempt)
                if result.lost and attempt <= retries:
                    queue.append((position, attempt + 1))
                    continue
                results[position] = result
                (progress or _print_progress)(len(results), len(listed), result)
        finally:
            # After Ctrl-C, say. Their desktops end with them.
            for actor, _, _ in running.values():
                ray.kill(actor)
                self._start_actor()
        return [results[position] for position in range(len(listed))]

    def close(self) -> None:
        """Ends the actors, and Ray if the pool started it."""
        if not self._closed and ray.is_initialized():
            for actor in [*self._idle, *self._starting.values()]:
                ray.kill(actor)
        self._closed = True
        self._own_ray.close()

    def __enter__(self) -> "DesktopPool":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _start_actor(self) -> None:
        actor = self._actor_class.options(
            num_cpus=self._cpus, scheduling_strategy="SPREAD"
        ).remote()
        self._starting[actor.ready.remote()] = actor

    def _next_to_end(self, running: Mapping[Any, object]) -> Any:
        """A call of `running` that has ended. None if an actor became ready or failed first."""
        timeout = None if running else _PLACEMENT_SECONDS
        ended, _ = ray.wait([*running, *self._starting], timeout=timeout)
        if not ended:
            raise SetupError(
                f"The cluster had no room for a desktop in {_PLACEMENT_SECONDS:g} s. "
                "Add nodes, or give the pool fewer `cpus`."
            )
        if ended[0] in running:
            return ended[0]
        actor = self._starting.pop(ended[0])
        try:
            ray.get(ended[0])
        except RayError as error:
            self._start_actor()
            self._failed_starts += 1
            if self._failed_starts > _STARTS_PER_ACTOR * self._size:
                self._failed_starts = 0
                raise SetupError(
                    f"The pool's actors don't start. Install glovebox on every node. {error}"
                ) from None
        else:
            self._failed_starts = 0
            self._idle.append(actor)
        return None

    def _collect(self, call: Any, actor: Any, item: object, attempt: int) -> ItemResult:
        try:
            fields = ray.get(call)
        except RayTaskError as error:
            # Around the function, as when its value can't be pickled.
            fields = {"error": str(error)}
        except RayError as error:
            ray.kill(actor)
            self._start_actor()
            return ItemResult(
                item, error=f"Its worker was lost. {error}", lost=True, attempts=attempt
            )
        self._idle.append(actor)
        return ItemResult(item, attempts=attempt, **fields)
