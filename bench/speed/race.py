"""Runs the contestants in turns on one app, and checks all that they return."""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bench.speed.apps import App
from bench.speed.contestant import Contestant, Failed, Sample, holds
from bench.speed.ours import Glovebox, GloveboxWithoutTimers
from bench.speed.peers import Cua, CuaBrowser, Xa11y
from bench.speed.plain import Floor, Pyatspi
from bench.speed.results import FLOOR, MCP_FLOOR, TIMES, Measure, Results
from bench.speed.web_peers import Playwright, PlaywrightMcp
from bench.tokens import count_tokens
from testbed import Desktop, wait_until

CONTESTANTS: list[type[Contestant]] = [
    Glovebox,
    GloveboxWithoutTimers,
    Cua,
    CuaBrowser,
    Xa11y,
    PlaywrightMcp,
    Playwright,
    Pyatspi,
]
_TOKENS = {Measure.STEP: Measure.STEP_TOKENS, Measure.FIRST_READ: Measure.FIRST_READ_TOKENS}
_MOST_REPEATS = 7
_REPEAT_SECONDS = 2.0
# Between calls, as while a model thinks: nobody pays for the drawing that the last step left over.
_PAUSE_SECONDS = 0.1


@contextmanager
def running(desktop: Desktop, start: Callable[[Desktop, Path], App]) -> Iterator[App]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            yield start(desktop, Path(folder))
        finally:
            desktop.close_apps()


def race(desktop: Desktop, kind: type[App], rounds: int, results: Results) -> None:
    """A contestant that fails is out, and the others get a new copy of the app."""
    order = [
        CONTESTANTS[(r + n) % len(CONTESTANTS)]
        for r in range(rounds)
        for n in range(len(CONTESTANTS))
    ]
    while order:
        with running(desktop, kind) as app:
            _measure_floor(app, results)
            while order:
                entrant = order.pop(0)
                if not entrant.suits(app):
                    continue
                print(f"{app.name}: {entrant.name}", file=sys.stderr)
                try:
                    take_turn(entrant, app, results)
                except Failed as failure:
                    print(f"  failed: {failure}", file=sys.stderr)
                    results.failures[app.name, entrant.name] = str(failure)
                    order = [other for other in order if other is not entrant]
                    break


def take_turn(entrant: type[Contestant], app: App, results: Results) -> None:
    unproven = [Measure.FIRST_READ, Measure.READ_AGAIN, Measure.STEP, Measure.KNOWN_STEP]

    def record(sample: Sample) -> None:
        measure = unproven[0]
        results.rows[measure, app.name].add(entrant.name, sample.seconds)
        if entrant.counts_tokens and measure in _TOKENS:
            results.rows[_TOKENS[measure], app.name].add(entrant.name, count_tokens(sample.text))

    try:
        with ExitStack() as stack:
            effects = app.effects()
            contestant = entrant(app, stack)
            if contestant.definitions and entrant.counts_tokens:
                definitions = results.rows[Measure.DEFINITION_TOKENS, ""]
                definitions.add(entrant.name, count_tokens(contestant.definitions))
            time.sleep(3 * _PAUSE_SECONDS)

            first = _whole(app, contestant.first_read())
            results.first_reads[app.name, entrant.name] = first.text
            record(first)
            unproven.pop(0)

            for _ in _repeats():
                again = contestant.read_again()
                record(again if "no change" in again.text.lower() else _whole(app, again))
            unproven.pop(0)

            contestant.aim(first.text)
            known = results.rows[Measure.KNOWN_STEP, app.name]
            for _ in _repeats():
                stepped = _stepped(contestant.step, next(effects))
                record(stepped)
                # A peer is always told the effect.
                if not isinstance(contestant, Glovebox):
                    known.add(entrant.name, stepped.seconds)
            unproven.pop(0)

            if isinstance(contestant, Glovebox):
                for _ in _repeats():
                    record(_stepped(contestant.known_step, next(effects)))
                    known.add(MCP_FLOOR, contestant.round_trip().seconds)
    except Failed:
        for measure in [*unproven, *(_TOKENS[m] for m in unproven if m in _TOKENS)]:
            results.rows[measure, app.name].failed.add(entrant.name)
        raise


def _stepped(step: Callable[[str], Sample], effect: str) -> Sample:
    stepped = step(effect)
    if not holds(stepped.text, effect):
        raise Failed(f'its step returned no "{effect}": {stepped.text}')
    return stepped


def _lacking(app: App, text: str) -> list[str]:
    return [landmark for landmark in app.landmarks if landmark not in text]


def _whole(app: App, read: Sample) -> Sample:
    if lacking := _lacking(app, read.text):
        raise Failed(f"its read lacks {', '.join(lacking)}")
    return read


def _repeats() -> Iterator[None]:
    deadline = time.monotonic() + _REPEAT_SECONDS
    for _ in range(_MOST_REPEATS):
        time.sleep(_PAUSE_SECONDS)
        yield
        if time.monotonic() > deadline:
            return


def _measure_floor(app: App, results: Results) -> None:
    """Its walks also make the app build its tree, so that no contestant pays for being first."""
    with ExitStack() as stack:
        floor = Floor(app, stack)

        def whole_read() -> str | None:
            text = floor.first_read().text
            return None if _lacking(app, text) else text

        text = wait_until(whole_read, f"the tree of {app.name}", 120)
        results.nodes[app.name] = text.count("]\n") + 1
        floor.aim(text)
        effects = app.effects()
        floor.watch(next(effects))
        routes = [False, True] if app.action == "click" else [False]
        for _ in _repeats():
            answer = floor.answer()
            reaction = min(floor.react(next(effects), by_pointer) for by_pointer in routes)
            for measure in TIMES:
                seconds = reaction if measure in (Measure.STEP, Measure.KNOWN_STEP) else answer
                results.rows[measure, app.name].add(FLOOR, seconds)
        app.desktop.run("xdotool", "mousemove", 0, 0)
