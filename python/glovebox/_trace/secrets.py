"""Keeps what was typed into a password field out of a trace."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from glovebox._trace.store import Record, Step

MASK = "[withheld]"
# A shorter text counts only as a word of its own, or it would be found in every other word.
_SHORT = 4


class Secrets:
    """All that one session may have typed into password fields. It is kept in memory only."""

    def __init__(self) -> None:
        self._spellings: set[str] = set()

    def learn(self, secrets: Iterable[str]) -> None:
        self._spellings.update(*map(_spellings, secrets))

    def masked(self, record: Record) -> Record:
        return replace(
            record,
            code=record.code and self.mask(record.code),
            output=[replace(part, text=self.mask(part.text)) for part in record.output],
            frames=[replace(part, text=self.mask(part.text)) for part in record.frames],
            message=self._mask_all(record.message),
            steps=record.steps and list(map(self._masked_step, record.steps)),
            logs=self._mask_all(record.logs),
        )

    def _masked_step(self, step: Step) -> Step:
        parts = ("args", "window", "tree", "command")
        return replace(step, **{part: self._mask_all(getattr(step, part)) for part in parts})

    def _mask_all(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self._mask_all, value))
        if isinstance(value, dict):
            return {key: self._mask_all(item) for key, item in value.items()}
        if isinstance(value, int | float) and str(value) in self._spellings:
            return MASK
        return self.mask(value) if isinstance(value, str) else value

    def mask(self, text: str) -> str:
        # All places are found first, since one secret may overlap another.
        places = sorted(place for form in self._spellings for place in _places(form, text))
        kept, at = [], 0
        for start, end in places:
            if start >= at:
                kept += [text[at:start], MASK]
            at = max(at, end)
        return "".join(kept) + text[at:]


def by_field(typed: Iterable[str]) -> set[str]:
    """Tab and Return move on, so each field's text is a secret of its own."""
    return {piece for text in typed for piece in re.split(r"[\t\r\n]", text) if piece.strip()}


def is_spelled_out(secret: str, code: str) -> bool:
    """Whether the script holds it as a number, a string, or a field's worth of a string."""
    if secret.isdecimal() and re.search(rf"[,=]\s*{secret}\s*[,;)\n]", code):
        return True
    edge = r"""(?:["'`\t\n]|\\[tnr])"""
    forms = (form for form in _spellings(secret) if form in code)
    return any(re.search(edge + re.escape(form) + edge, code) for form in forms)


def _spellings(secret: str) -> set[str]:
    """As it is, and as a string in a script or in output would have it."""
    quoted = {re.sub(rf"[\\{quote}]", r"\\\g<0>", secret) for quote in "\"'`"}
    return {secret, json.dumps(secret)[1:-1], *quoted}


def _places(form: str, text: str) -> list[tuple[int, int]]:
    if form not in text:
        return []
    pattern = re.escape(form)
    if len(form) < _SHORT:
        pattern = rf"(?:(?<!\w)|(?<=\\[tnr])){pattern}(?!\w)"
    return [found.span() for found in re.finditer(pattern, text)]
