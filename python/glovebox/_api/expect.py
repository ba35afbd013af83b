"""`glovebox.expect`."""

import re
import time
from collections.abc import Callable
from typing import Any

from glovebox._api.app import App, Element, Query, Target
from glovebox._errors import AppError, UsageError

_DEFAULT_TIMEOUT_SECONDS = 5.0
_RETRY_SECONDS = 0.1
_MAY_PASS = {"not_found", "not_ready", "stale"}
_OPPOSITES = {"enabled": "disabled", "unchecked": "checked", "unselected": "selected"}
_WHOLE_TREE_TOKENS = 1_000_000
_TREE_LINES = 40
_LOG_LINES = 30

Text = str | re.Pattern[str]


def expect(app: App, *, timeout: float = _DEFAULT_TIMEOUT_SECONDS) -> "Expectation":
    """Assertions on an app. Each tries again until it holds, or `timeout` seconds have passed."""
    return Expectation(app, timeout)


class Expectation:
    """What `expect` gives. A failure is an `AssertionError` with the tree and the app's log."""

    def __init__(self, app: App, timeout: float) -> None:
        self._app = app
        self._timeout = timeout

    def to_show(
        self, what: Text | Query, *, exact: bool = False, timeout: float | None = None
    ) -> None:
        """An element matches the query, or has the text in its name or value.

        With `exact`, a string must be the whole name or value, in the same letter case.
        """
        __tracebackhide__ = True

        def problem() -> str | None:
            return None if self._matches(what, exact) else "Nothing matches."

        self._retry(f"to show {what!r}", what, problem, timeout)

    def not_to_show(
        self, what: Text | Query, *, exact: bool = False, timeout: float | None = None
    ) -> None:
        __tracebackhide__ = True

        def problem() -> str | None:
            found = self._matches(what, exact)
            return f"{_label(found[0])} matches." if found else None

        self._retry(f"not to show {what!r}", what, problem, timeout)

    def to_have_value(
        self, target: Target, value: Text | float | bool, *, timeout: float | None = None
    ) -> None:
        """A string must be the whole value. True and False are for what can be checked."""
        __tracebackhide__ = True

        def problem() -> str | None:
            element = self._app.find(target)
            held = self._value(element, value)
            return None if _is_same(held, value) else f"{_label(element)} has {held!r}."

        self._retry(f"{target!r} to have the value {value!r}", target, problem, timeout)

    def to_have_state(self, target: Target, state: str, *, timeout: float | None = None) -> None:
        """A state of the tree, or one of `enabled`, `unchecked` and `unselected`."""
        __tracebackhide__ = True
        state = state.lower()

        def problem() -> str | None:
            element = self._app.find(target)
            opposite = _OPPOSITES.get(state)
            holds = opposite not in element.states if opposite else state in element.states
            return None if holds else f"{_label(element)} has the states {element.states}."

        self._retry(f"{target!r} to be {state}", target, problem, timeout)

    def to_match_tree(self, snapshot: str, *, timeout: float | None = None) -> None:
        """The tree has these lines, in this order and nesting.

        Indices, other elements, and the values and states that a line leaves out don't count.
        """
        __tracebackhide__ = True

        if not snapshot.strip():
            raise UsageError("The snapshot is empty. Give lines of the tree, as a read has them.")

        def problem() -> str | None:
            missing = self._app._first_missing(snapshot)
            return missing and f"The tree has no such line in that place: {missing}"

        self._retry("the tree to match the snapshot", snapshot, problem, timeout)

    def to_have_no_errors(self) -> None:
        """Since it started, the app has neither crashed nor written an error to standard error.

        An error never goes away, so this waits for the app to settle and looks once.
        """
        __tracebackhide__ = True
        try:
            self._app.settle()
        except AppError as error:
            if error.kind not in ("app_gone", "not_found"):
                raise
        if errors := self._app.logs(errors=True):
            raise AssertionError(f"Expected no errors. The app wrote:\n{errors}")

    def _retry(
        self, wanted: str, subject: object, problem: Callable[[], str | None], timeout: float | None
    ) -> None:
        __tracebackhide__ = True
        timeout = self._timeout if timeout is None else timeout
        deadline = time.monotonic() + timeout
        while True:
            try:
                found = problem()
            except AppError as error:
                if error.kind == "app_gone":
                    raise AssertionError(f"Expected {wanted}. {error}") from None
                if error.kind not in _MAY_PASS:
                    raise
                found = str(error)
            if found is None:
                return
            if time.monotonic() >= deadline:
                cause = f"Expected {wanted} within {timeout:g} s. {found}"
                raise AssertionError(cause + self._evidence(subject))
            time.sleep(_RETRY_SECONDS)

    def _matches(self, what: Text | Query, exact: bool) -> list[Element]:
        queries: list[Any] = [what] if isinstance(what, dict) else [{"name": what}, {"value": what}]
        if exact:
            queries = [{**query, "exact": True} for query in queries]
        return [element for query in queries for element in self._app.find_all(query)]

    def _value(self, element: Element, wanted: object) -> str | bool:
        if isinstance(wanted, bool):
            return "checked" in element.states
        if element.role in ("text area", "document"):
            return self._app.get_text(element)
        if (
            element.value is None
            and "editable" not in element.states
            and "field" not in element.role
        ):
            return element.name
        return element.value or ""

    def _tree(self) -> str:
        return self._app.get_ax_state(emit=False, max_tokens=_WHOLE_TREE_TOKENS)

    def _log(self) -> list[str]:
        errors = self._app.logs(errors=True)
        return errors.splitlines() or self._app.logs().splitlines()[-_LOG_LINES:]

    def _evidence(self, subject: object) -> str:
        parts: dict[str, Callable[[], list[str]]] = {
            "The tree": lambda: _around(self._tree().splitlines(), subject),
            "The log": self._log,
        }
        text = ""
        for title, read in parts.items():
            try:
                lines = read()
            except AppError:
                continue
            text += "\n".join(["", "", f"{title}:", *lines]) if lines else ""
        return text


def _around(lines: list[str], subject: object) -> list[str]:
    """The header, and the lines around the one that has most words in common with `subject`."""
    if len(lines) <= _TREE_LINES:
        return lines
    words = set(re.findall(r"\w+", str(subject).lower())) - {"role", "name", "value"}
    shared = [len(words & set(re.findall(r"\w+", line.lower()))) for line in lines[1:]]
    start = max(1, shared.index(max(shared)) - _TREE_LINES // 2)
    end = start + _TREE_LINES
    before = [f"… {start - 1} lines"] * (start > 1)
    return [
        lines[0],
        *before,
        *lines[start:end],
        *[f"… {len(lines) - end} lines"] * (end < len(lines)),
    ]


def _is_same(held: str | bool, wanted: Text | float | bool) -> bool:
    if isinstance(wanted, re.Pattern):
        return bool(wanted.search(str(held)))
    if isinstance(wanted, str | bool):
        return held == wanted
    try:
        return float(held) == wanted
    except ValueError:
        return False


def _label(element: Element) -> str:
    return f"{element.role} {element.name!r}"
