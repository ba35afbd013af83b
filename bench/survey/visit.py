"""What glovebox read of one screen, and what a witness saw there."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import glovebox

Box = tuple[int, int, int, int]
"""x, y, width and height, in pixels of the window's image."""


@dataclass
class Word:
    text: str
    box: Box | None = None
    """Only OCR gives one. A word that has one may have been misread."""


@dataclass
class Visit:
    name: str
    """`main`, `menu`, `dialog`, or a page's name."""
    read: str = ""
    """A whole read with the default options, as an agent gets it."""
    elements: list[dict[str, Any]] = field(default_factory=list)
    seconds: float = 0
    """From the launch, key or navigation that led here, to the end of the first read."""
    words: list[Word] = field(default_factory=list)
    """On screen, by the witness."""
    hidden: list[str] = field(default_factory=list)
    """Words that a page has only where it doesn't render them."""
    scrolled: list[int] = field(default_factory=list)
    """Elements that weren't where the read had them, and that scrolling then brought into view."""
    failure: str | None = None
    """Why the screen wasn't reached, or wasn't read."""
    png: bytes = b""
    folds: list[str] = field(default_factory=list)
    """What the calls that the read names gave, as lines of a read."""


class ScriptError(Exception):
    pass


def run(session: glovebox.Session, code: str) -> glovebox.Result:
    result = session.run(code, timeout=180)
    if result.error:
        raise ScriptError(result.error.message)
    return result


def save(visits: list[Visit], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for visit in visits:
        (folder / f"{visit.name}.txt").write_text("\n\n".join([visit.read, *visit.folds]) + "\n")
        (folder / f"{visit.name}.png").unlink(missing_ok=True)
        if visit.png:
            (folder / f"{visit.name}.png").write_bytes(visit.png)
    (folder / "visits.json").write_text(json.dumps([asdict(it) | {"png": None} for it in visits]))


def load(folder: Path) -> list[Visit] | None:
    """None if no run has kept its visits there."""
    if not (folder / "visits.json").exists():
        return None
    visits = []
    for fields in json.loads((folder / "visits.json").read_text()):
        picture = folder / f"{fields['name']}.png"
        fields["png"] = picture.read_bytes() if picture.exists() else b""
        fields["words"] = [Word(**word) for word in fields["words"]]
        visits.append(Visit(**fields))
    return visits
