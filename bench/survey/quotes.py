"""Tells an app's own texts, which a read quotes, from what glovebox writes around them."""

import re

QUOTED = r'"(?:[^"\\\n]|\\.)*"'


def quoted_texts(read: str, guesses: bool = True) -> list[str]:
    """An escaped line break or control character becomes a space. A guessed name ends in `"?`."""
    found = re.findall(rf"({QUOTED})(\??)", read)
    texts = [text[1:-1] for text, mark in found if guesses or not mark]
    return [re.sub(r"\\(u\{\w+\}|[nrt])", " ", text) for text in texts]


def without_texts(read: str) -> str:
    return re.sub(QUOTED, '""', read)
