"""Compares a read with its witness. docs/survey.md states these rules."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

from PIL import Image

from bench.survey import pixels
from bench.survey.quotes import quoted_texts, without_texts
from bench.survey.visit import Box, Visit, Word

Element = Mapping[str, Any]

# OCR makes one or two characters of many an icon.
MIN_OCR_LENGTH = 3
CONTROLS = {
    *("button", "toggle button", "check box", "radio button", "switch", "link", "tab"),
    *("menu item", "combo box", "slider", "spin button"),
    *("text field", "text area", "password field"),
}
# Elements that show their name as it is. A button's may stand for an icon.
LABELS = {"text", "menu item", "check box", "radio button", "heading", "paragraph"}


@dataclass
class Score:
    words: int = 0
    missing: list[str] = field(default_factory=list)
    missing_from_tree: list[str] = field(default_factory=list)
    """As `missing`, with the lines that glovebox read by OCR left out."""
    missing_without_folds: list[str] = field(default_factory=list)
    not_shown: list[str] = field(default_factory=list)
    doubted: list[int] = field(default_factory=list)
    """The indices of the elements in `not_shown`."""
    unnamed: list[str] = field(default_factory=list)


def score_visits(visits: list[Visit]) -> list[Score]:
    """An element is judged in the first visit that has it, since a menu may then cover it."""
    scores: list[Score] = []
    judged: set[int] = set()
    for visit in visits:
        scores.append(_score(visit, [it for it in visit.elements if it["index"] not in judged]))
        judged |= {element["index"] for element in visit.elements}
    return scores


def _score(visit: Visit, elements: list[Element]) -> Score:
    lines = "\n".join([visit.read, *visit.folds]).splitlines()
    by_ocr = {it["index"] for it in visit.elements if "ocr" in it["states"]}
    from_tree = [line for line in lines if _index(line) not in by_ocr]
    wanted = [(term, word.box is not None) for word in visit.words for term in _counted(word)]

    def missing(lines: list[str]) -> list[str]:
        read = _quoted_terms(lines)
        return [term for term, is_ocr in wanted if not _holds(read, term, is_ocr)]

    listed = _listed(elements, "\n".join(from_tree[1:]))
    shown = [
        it for it in elements if it["index"] in listed - by_ocr and "offscreen" not in it["states"]
    ]
    claimed = _quoted_terms(from_tree[1:], guesses=False)
    not_shown = sorted(set(terms(" ".join(visit.hidden))) & claimed)
    doubted = []
    if visit.png and any(word.box for word in visit.words):
        image = pixels.gray(visit.png)
        for it in shown:
            if it["index"] not in visit.scrolled and (why := _why_not_shown(it, visit, image)):
                not_shown.append(f"{_label(it)}: {why}")
                doubted.append(it["index"])
    unnamed = [_label(it) for it in shown if it["role"] in CONTROLS and not it["name"]]
    lacking = missing(lines), missing(from_tree), missing(visit.read.splitlines())
    return Score(len(wanted), *lacking, not_shown, doubted, unnamed)


def _listed(elements: list[Element], read: str) -> set[int]:
    """A plain text may have no index in the read, and may be a piece of a longer one there."""
    printed = re.findall(r"(?:^\t*|\[|getText\()(\d+)\b", without_texts(read), re.M)
    texts = "\n".join(f" {' '.join(terms(text))} " for text in quoted_texts(read))
    names = {it["index"]: " ".join(terms(it["name"])) for it in elements}
    by_name = {index for index, name in names.items() if name and f" {name} " in texts}
    return set(map(int, printed)) | by_name


def terms(text: str) -> list[str]:
    """Runs of letters, and of digits, in lower case and without accents."""
    parts = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W\d_]+|\d+", "".join(c for c in parts if not unicodedata.combining(c)))


def _counted(word: Word) -> list[str]:
    return [term for term in terms(word.text) if not word.box or len(term) >= MIN_OCR_LENGTH]


def _quoted_terms(lines: Iterable[str], guesses: bool = True) -> set[str]:
    """Only the app's own texts count, and not the words for roles and states."""
    return set(terms(" ".join(quoted_texts("\n".join(lines), guesses))))


def _holds(read: set[str], term: str, is_ocr: bool) -> bool:
    if term in read or not is_ocr:
        return term in read
    term = _as_it_looks(term)
    for other in map(_as_it_looks, read):
        # A word may be cut off by an ellipsis or an edge, and a long one misread in a letter.
        if other.startswith(term) or other.endswith(term):
            return True
        if len(term) >= 5 and _differ_in_one_letter(term, other):
            return True
    return False


def _as_it_looks(term: str) -> str:
    return term.translate(str.maketrans("1i0q", "lloo")).replace("rn", "m")


def _differ_in_one_letter(one: str, other: str) -> bool:
    if abs(len(one) - len(other)) > 1:
        return False
    shared = sum(block.size for block in SequenceMatcher(None, one, other).get_matching_blocks())
    return max(len(one), len(other)) - shared <= 1


def _why_not_shown(element: Element, visit: Visit, image: Image.Image) -> str | None:
    # A guessed name comes from elsewhere than the element's own place.
    name = "" if "guessed" in element["states"] else element["name"]
    own = set(terms(f"{name} {element['value'] or ''}"))
    if not own or element["role"] not in CONTROLS | LABELS:
        return None
    if not element["frame"]:
        return None if _are_seen(own, visit.words) else "it has no place, and its words are nowhere"
    x, y, width, height = (element["frame"][side] for side in ("x", "y", "width", "height"))
    left, top = max(x, 0), max(y, 0)
    box = (left, top, min(x + width, image.width) - left, min(y + height, image.height) - top)
    if min(box[2:]) <= 0:
        # A menu may reach past its window, and so past the image.
        in_menu = " — open: " in visit.read.partition("\n")[0] and min(width, height) > 0
        return None if in_menu else "it has no area inside the window"
    if box[2:] != (width, height) or element["role"] in {"text field", "text area"}:
        return None
    if pixels.is_blank(image, box):
        return "its place is blank"
    there = [word for word in visit.words if word.box and _counted(word) and _within(word.box, box)]
    # A menu item's box takes in its shortcut.
    there = [word for word in there if "+" not in word.text]
    if element["role"] in LABELS and there and not _are_seen(own, there):
        return f"its place shows {' '.join(word.text for word in there)[:60]!r}"
    return None


def _are_seen(own: set[str], words: list[Word]) -> bool:
    return any(_holds(own, term, True) for word in words for term in _counted(word))


def _within(inner: Box, outer: Box) -> bool:
    x, y = inner[0] + inner[2] // 2, inner[1] + inner[3] // 2
    return 0 <= x - outer[0] < outer[2] and 0 <= y - outer[1] < outer[3]


def _index(line: str) -> int | None:
    found = re.match(r"\t*(\d+) ", line)
    return int(found[1]) if found else None


def _label(element: Element) -> str:
    return f"{element['index']} {element['role']} {element['name'][:60]!r}"
