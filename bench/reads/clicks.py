"""Clicks at random in `app`, and notes what each click printed and what it changed."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

import glovebox
from bench.reads import lines, targets
from bench.reads.waits import WHOLE_READ, document
from bench.survey.apps import keys
from bench.survey.score import Element
from bench.survey.visit import run

_MOST_ESCAPES = 3


@dataclass
class Click:
    target: str
    output: str
    threw: bool = False
    before: str = ""
    hunks: list[lines.Hunk] = field(default_factory=list)

    def log(self) -> str:
        if self.threw:
            return f"=== {self.target}: threw\n{self.output}\n"
        counts = f"printed {lines.printed(self.output)}, changed {lines.changed(self.hunks)}"
        diff = "".join(f"@@\n{hunk}" for hunk in self.hunks)
        return f"=== {self.target}: {counts}\n{self.output}\n{diff}"


def wander(session: glovebox.Session, seed: str, count: int, in_page: bool) -> Iterator[Click]:
    """It stops early if nothing is left to click, or if a script has led the page elsewhere."""
    random = Random(seed)
    home = targets.origin(document(session)["url"]) if in_page else None
    for _ in range(count):
        for _ in range(_MOST_ESCAPES):
            if candidates := _in_page(session, home) if home else _in_app(session):
                break
            session.run(keys("Escape"))
        else:
            return
        yield _click(session, targets.choose(candidates, random))


def _click(session: glovebox.Session, target: Element) -> Click:
    # The click's diff starts from the last read that was printed, which must show the same state.
    run(session, "void await app.getAXState()")
    before = run(session, WHOLE_READ).value
    result = session.run(f"await app.click({target['index']})")
    label = f"{target['index']} {target['role']} {target['name'][:60]!r}"
    if result.error:
        # Most often a menu or an overlay covers the target, and would cover the next one too.
        session.run(keys("Escape"))
        return Click(label, result.text, threw=True, before=before)
    after = run(session, WHOLE_READ).value
    return Click(label, result.text, before=before, hunks=lines.hunks(before, after))


def _in_app(session: glovebox.Session) -> list[Element]:
    elements = _find(session, "/./")
    windows = run(session, "await app.windows()").value
    in_dialog = any(it["active"] and it["dialog"] for it in windows)
    # Random clicks in a file dialog could do harm.
    if in_dialog and any(
        it["role"] == "button" and it["name"] in {"Open", "Save"} for it in elements
    ):
        return []
    return targets.in_app(elements)


def _in_page(session: glovebox.Session, home: tuple[str, str]) -> list[Element]:
    pages = [it for it in _find(session, '"document"') if targets.origin(it.get("url", "")) == home]
    if not pages:
        return []
    dialogs = [it for it in _find(session, "/dialog/", pages[0]) if targets.is_on_screen(it)]
    return targets.in_page(_find(session, "/./", (dialogs or pages[:1])[-1]), pages[0])


def _find(session: glovebox.Session, role: str, within: Element | None = None) -> list[Element]:
    inside = f", within: {within['index']}" if within else ""
    found: list[Element] = run(session, f"await app.findAll({{role: {role}{inside}}})").value
    return found
