"""What there is to tell of a private desktop's end. It waits in a file for whoever comes next."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from glovebox._terminal import one_line


def add(file: Path, sentence: str) -> None:
    with suppress(OSError), file.open("a", encoding="utf-8") as news:
        print(one_line(sentence), file=news)


def take(file: Path) -> list[str]:
    try:
        sentences = file.read_text(encoding="utf-8").splitlines()
        file.unlink()
    except OSError:
        return []
    return sentences


def tell(sentences: Iterable[str]) -> None:
    """On standard error, unless the program has set logging up."""
    for sentence in sentences:
        logging.getLogger("glovebox").warning(sentence)


def ended_by_force(apps: Sequence[str], desktop: str) -> str:
    return f"On {desktop}, these didn't quit when asked, and were ended: {', '.join(apps)}."
