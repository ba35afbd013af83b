"""Follows the calls that a read names for what it leaves out."""

import json
import re
from collections.abc import Callable
from contextlib import suppress

from bench.survey.quotes import without_texts
from bench.survey.visit import ScriptError

MOST_CALLS = 60
_CALL = re.compile(r"getAXState\(\{root: ?(\d+)|getText\((\d+)")


def follow(read: str, evaluate: Callable[[str], str]) -> list[str]:
    """The lines of each fold, of folds in folds too, and each cut text whole and in quotes."""
    found: list[str] = []
    calls = _calls(read)
    # The list grows as the loop goes, so the outer folds come first.
    for made, (root, text) in enumerate(calls):
        if made == MOST_CALLS:
            break
        # What has gone meanwhile counts as not read.
        with suppress(ScriptError):
            if text:
                whole = " ".join(evaluate(f"await app.getText({text})").split())
                found.append(f"{text} {json.dumps(whole, ensure_ascii=False)}")
            else:
                options = f"{{root: {root}, disableDiffing: true, emit: false}}"
                found.append(evaluate(f"await app.getAXState({options})").partition("\n")[2])
                calls += [call for call in _calls(found[-1]) if call not in calls]
    return found


def _calls(read: str) -> list[tuple[str, str]]:
    return list(dict.fromkeys(_CALL.findall(without_texts(read))))
