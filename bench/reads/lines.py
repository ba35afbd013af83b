"""Counts the lines that changed between two whole reads, and the lines that a call printed."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from bench.survey.quotes import QUOTED

_MARKERS = {"(out of view)", "(in view)"}
# A quoted text is matched first and kept, since it may hold anything.
_INDEX = re.compile(
    rf"({QUOTED})|(?:^|(?<=\[))\d+\b ?|(?:(?<=root:)|(?<=within:)) ?\d+|(?<=\w\()\d+"
)


@dataclass(frozen=True)
class Hunk:
    removed: list[str]
    added: list[str]

    def __str__(self) -> str:
        return "".join([f"< {it}\n" for it in self.removed] + [f"> {it}\n" for it in self.added])


def content(read: str) -> list[str]:
    """What a whole read says, without its header, depths, indices and marks of what is in view."""
    lines = (line.lstrip("\t") for line in read.split("\n")[1:])
    return [_INDEX.sub(r"\1", line) for line in lines if line and line not in _MARKERS]


def hunks(before: str, after: str) -> list[Hunk]:
    old, new = content(before), content(after)
    # With `autojunk`, a line that every row has could not be matched.
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [Hunk(old[a:b], new[c:d]) for kind, a, b, c, d in steps if kind != "equal"]


def changed(found: list[Hunk]) -> int:
    return sum(max(len(hunk.removed), len(hunk.added)) for hunk in found)


def printed(output: str) -> int:
    """One line is the header."""
    return output.strip("\n").count("\n")
