"""One app as a screen with a pointer and a keyboard, which is how a pixel-driven model sees it."""

import json
from collections.abc import Sequence
from typing import Any

from glovebox._api.session import Session
from glovebox._errors import UsageError
from glovebox._limits import DEFAULT_TIMEOUT_SECONDS
from glovebox._result import Result
from glovebox._screenshots import Point, Size, View, fitted

_LONGEST_WAIT_SECONDS = 300
# The helper's limit.
_LONGEST_HOLD_SECONDS = 60
_WHEEL_CLICK_PIXELS = 100
_END_OF_NOTES = "(end of notes)"
# `seen` is pinned to the window of the last screenshot, so no click lands in one that came later.
_SCREENSHOT = """
await app.settle();
var next = app.window((await app.windows()).find((window) => window.active)?.index ?? 0);
await next.getScreenshot();
var seen = next"""


class Computer:
    """Points are in the last screenshot. An action gives its notes, or raises `UsageError`."""

    def __init__(self, session: Session, app: str | int, room: Size, pad: bool) -> None:
        self._session = session
        self._app = app
        self._room = room
        self._pad = pad
        self._view: View | None = None
        self.cursor: Point = (0, 0)
        self._held: list[Point] = []
        """Where the pointer has been since its button went down."""

    def screenshot(self) -> str:
        result = self._run(_SCREENSHOT)
        data, self._view = fitted(result.images[0], self._room, pad=self._pad)
        return data

    def zoom(self, corners: Sequence[int]) -> str:
        region = self._seen().region(corners)
        result = self._run(f"await seen.getScreenshot({{region: {region}}})")
        return fitted(result.images[0], self._room, enlarge=True)[0]

    def move(self, point: Sequence[int]) -> str:
        if not self._held:
            return self._act("seen.hover", self._go(point))
        self._held.append(self._go(point))
        return ""

    def click(self, point: Sequence[int] | None, button: str, count: int, keys: str | None) -> str:
        options = {"button": button, "count": count, "modifiers": [keys] if keys else []}
        return self._act("seen.click", self._go(point), options)

    def drag(self, start: Sequence[int], end: Sequence[int]) -> str:
        return self._act("seen.drag", self._go(start), self._go(end))

    def scroll(self, point: Sequence[int] | None, direction: str, clicks: int) -> str:
        distance = {"pixels": clicks * _WHEEL_CLICK_PIXELS}
        return self._act("seen.scroll", self._go(point), direction, distance)

    def button_down(self) -> str:
        # glovebox never leaves a button held between calls.
        self._refuse_if_held()
        self._held = [self._go(None)]
        return "The app gets the press, the moves and the release together, at left_mouse_up."

    def button_up(self) -> str:
        path, self._held = self._held, []
        if not path:
            raise UsageError("The button isn't down. Call left_mouse_down first.")
        if len(set(path)) == 1:
            return self._act("seen.click", path[0])
        return self._act("seen.drag", path[0], path[-1], {"via": path[1:-1]})

    def press(self, chord: str, count: int = 1, seconds: int = 0) -> str:
        options = {"count": count, "durationMs": _checked(seconds, _LONGEST_HOLD_SECONDS) * 1000}
        return self._act("app.pressKey", chord, options, seconds=seconds)

    def type(self, text: str) -> str:
        return self._act("app.typeText", text, seconds=len(text) // 100)

    def wait(self, seconds: int) -> None:
        self._run(f"await sleep({_checked(seconds, _LONGEST_WAIT_SECONDS) * 1000})", seconds)

    def _seen(self) -> View:
        if self._view is None:
            raise UsageError("Take a screenshot first: coordinates are pixels of the last one.")
        return self._view

    def _go(self, point: Sequence[int] | None) -> Point:
        """Moves the cursor, and gives its place in the window."""
        x, y = point or self.cursor
        place = self._seen().to_window((x, y))
        self.cursor = (x, y)
        return place

    def _refuse_if_held(self) -> None:
        if self._held:
            raise UsageError("The left button is down. Call left_mouse_up first.")

    def _act(self, method: str, *arguments: Any, seconds: int = 0) -> str:
        self._refuse_if_held()
        code = f"await {method}({json.dumps(arguments)[1:-1]}); console.log({_END_OF_NOTES!r})"
        # The tree's diff follows, and this model has never seen the tree.
        return self._run(code, seconds).text.partition(_END_OF_NOTES)[0].strip()

    def _run(self, code: str, seconds: int = 0) -> Result:
        attach = f"var app = app ?? await gb.getApp({json.dumps(self._app)}, {{emit: false}});\n"
        result = self._session.run(attach + code, timeout=DEFAULT_TIMEOUT_SECONDS + seconds)
        if result.error is None:
            return result
        if result.error.kind == "app_gone":
            self._session.reset()
            self._view, self._held = None, []
            raise UsageError("The app is no longer running. Take a screenshot to open it again.")
        raise UsageError(result.error.message)


def _checked(seconds: int, longest: int) -> int:
    if not 0 <= seconds <= longest:
        raise UsageError(f"duration is {seconds}. Give 0 to {longest} seconds.")
    return seconds
