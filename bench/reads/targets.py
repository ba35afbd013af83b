"""Chooses what to click next."""

import re
from random import Random
from urllib.parse import urlsplit

from bench.survey.score import CONTROLS, Element

_CONTROLS = CONTROLS | {"menu", "list item", "tree item", "option"}
# On a page with no framework, any of these may have a listener.
_OTHERS = {"text", "heading", "paragraph", "image", "cell", "column header", "row"}
_CONTROL_WEIGHT = 3
_SCRIPT = ("javascript", "")
# These would end an app, or reach past it: to files, a printer, another app or the network.
_AVOIDED_IN_APPS = re.compile(
    r"(?i)\b(quit|exit|close|minimi[sz]e|restart|file|new|open|save|export|pdf|print|send|e?-?mail"
    r"|help|about|online|web|donate|involved|updates?|extensions?|macros?|tools|slide show|start)\b"
)


def in_app(elements: list[Element]) -> list[Element]:
    usable = [it for it in elements if _is_usable(it) and it["role"] != "link"]
    return [it for it in usable if not _AVOIDED_IN_APPS.search(it["name"])]


def in_page(elements: list[Element], document: Element) -> list[Element]:
    """`elements` are those inside the document."""
    home = origin(document["url"])
    away = [it for it in elements if it.get("url") and origin(it["url"]) not in {home, _SCRIPT}]
    usable = [it for it in elements if _is_usable(it) and _is_over(it, document)]
    return [it for it in usable if not any(_is_over(it, link) for link in away)]


def choose(candidates: list[Element], random: Random) -> Element:
    weights = [_CONTROL_WEIGHT if it["role"] in _CONTROLS else 1 for it in candidates]
    return random.choices(candidates, weights)[0]


def origin(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.scheme, parts.netloc


def is_on_screen(element: Element) -> bool:
    frame = element["frame"]
    has_area = bool(frame) and min(frame["width"], frame["height"]) > 0
    return has_area and "offscreen" not in element["states"]


def _is_usable(element: Element) -> bool:
    states = element["states"]
    if not is_on_screen(element) or "disabled" in states:
        return False
    return element["role"] in _CONTROLS | _OTHERS or "clickable" in states


def _is_over(element: Element, other: Element) -> bool:
    """Whether its middle, where a click lands, is in the other's box."""
    box, outer = element["frame"], other["frame"]
    return bool(outer) and all(
        0 <= box[start] + box[size] / 2 - outer[start] < outer[size]
        for start, size in [("x", "width"), ("y", "height")]
    )
