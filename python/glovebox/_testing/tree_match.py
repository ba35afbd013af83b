"""Compares a tree, as a read prints it, with a snapshot of some of its lines."""

import re
import textwrap
from dataclasses import dataclass, field

from glovebox._errors import UsageError

_WORD = re.compile(r'(?:[^\s"]|"(?:\\.|[^"\\])*")+')
_HEADER = re.compile(r'[^"]* — window \d')


@dataclass
class Line:
    words: list[str]
    """Without its index."""
    depth: int
    children: list["Line"] = field(default_factory=list)


def parse(text: str) -> list[Line]:
    lines = []
    for line in textwrap.dedent(text.removeprefix("\ufeff")).expandtabs(2).splitlines():
        words = _WORD.findall(line)
        words = words[1:] if words and words[0].isdecimal() else words
        if words and not _HEADER.match(line):
            lines.append(Line(words, len(line) - len(line.lstrip())))
    return lines


def first_missing(snapshot: str, tree: str) -> str | None:
    """The first line of the snapshot that the tree lacks, in that order and nesting."""
    top = Line([], -1)
    ancestors = [top]
    for line in parse(snapshot):
        while ancestors[-1].depth >= line.depth:
            ancestors.pop()
        ancestors[-1].children.append(line)
        ancestors.append(line)
    if not top.children:
        raise UsageError(
            "The snapshot is empty. Give lines of the tree, as get_ax_state() has them."
        )
    missing = _missing(top.children, parse(tree))
    return " ".join(missing.words) if missing else None


def _missing(wanted: list[Line], lines: list[Line]) -> Line | None:
    start = 0
    for line in wanted:
        missing: Line | None = line
        for at in range(start, len(lines)):
            if _fits(line.words, lines[at].words):
                below = _below(lines, at)
                if not (missing := _missing(line.children, below)):
                    start = at + 1 + (len(below) if line.children else 0)
                    break
        if missing:
            return missing
    return None


def _below(lines: list[Line], at: int) -> list[Line]:
    ends = (end for end in range(at + 1, len(lines)) if lines[end].depth <= lines[at].depth)
    return lines[at + 1 : next(ends, len(lines))]


def _fits(wanted: list[str], words: list[str]) -> bool:
    """The role and the name must be the same. Values and states may be left out."""
    named = next((at + 1 for at, word in enumerate(wanted) if word.startswith('"')), 1)
    rest = iter(words[named:])
    return wanted[:named] == words[:named] and all(word in rest for word in wanted[named:])
