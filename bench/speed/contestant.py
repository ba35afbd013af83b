"""What the benchmark asks of each contestant."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from mcp import MCPError

from bench.server import Reply, serve
from bench.speed.apps import App, LaunchedPage

PATIENCE_SECONDS = 60
_EFFECT_SECONDS = 5


class Failed(Exception):
    """The contestant didn't do what was asked."""


@dataclass
class Sample:
    text: str
    seconds: float


class Contestant(ABC):
    """One turn on one app. It starts processes that have never seen the app; `stack` ends them."""

    name: str
    counts_tokens = True
    definitions = ""

    def __init__(self, app: App, stack: ExitStack) -> None:
        self.app = app
        self._start(stack)

    @classmethod
    def suits(cls, app: App) -> bool:
        """To a client of accessibility, the launched page is the web page again."""
        return not isinstance(app, LaunchedPage)

    @abstractmethod
    def _start(self, stack: ExitStack) -> None: ...

    @abstractmethod
    def first_read(self) -> Sample: ...

    def read_again(self) -> Sample:
        return self.first_read()

    def aim(self, first_read: str) -> None:  # noqa: B027
        """Finds the steps' target. It is not timed."""

    @abstractmethod
    def step(self, effect: str) -> Sample:
        """Acts, and gives what was read afterwards."""


class McpContestant(Contestant):
    def _serve(self, stack: ExitStack, command: Sequence[str], **variables: str) -> None:
        self._server = stack.enter_context(serve(command, self.app.desktop.env | variables))
        self.definitions = self._server.definitions()

    def _reply(self, tool: str, **arguments: Any) -> Reply:
        try:
            reply = self._server.call(tool, arguments, PATIENCE_SECONDS)
        except MCPError as error:
            raise Failed(f"{tool}: {error}") from None
        if reply.result.is_error:
            raise Failed(f"{tool}: {reply.text}")
        return reply

    def _call(self, tool: str, **arguments: Any) -> Sample:
        reply = self._reply(tool, **arguments)
        return Sample(reply.text, reply.seconds)


def timed(work: Callable[[], str]) -> Sample:
    started = time.perf_counter()
    return Sample(work(), time.perf_counter() - started)


def holds(text: str, effect: str) -> bool:
    return f'"{effect}"' in text


def look_until(effect: str, acted: Sample, look: Callable[[], Sample]) -> Sample:
    """For a peer that doesn't wait for the app. All looks count as time, the last as tokens."""
    seconds, seen = acted.seconds, acted
    deadline = time.monotonic() + _EFFECT_SECONDS
    while not holds(seen.text, effect) and time.monotonic() < deadline:
        seen = look()
        seconds += seen.seconds
    return Sample(seen.text, seconds)
