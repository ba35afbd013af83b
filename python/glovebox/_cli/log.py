"""Show the latest actions from the action log.

examples:
  glovebox log
  glovebox log -n 500 --session mail --json
"""

import json
from argparse import ArgumentParser, Namespace
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from glovebox._cli._options import add_json
from glovebox._errors import DONE, UsageError
from glovebox._home import home_folder
from glovebox._terminal import counted, one_line

_LONGEST_TEXT = 200


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("-n", "--lines", type=int, default=50, help="how many (default: 50)")
    parser.add_argument("--session", metavar="NAME", help="only this session's")
    add_json(parser)


def run(arguments: Namespace) -> int:
    if arguments.lines < 1:
        raise UsageError(f"--lines is {arguments.lines}. Give 1 or more.")
    wanted = (e for e in _entries(home_folder()) if arguments.session in (None, e.get("session")))
    entries = deque(wanted, maxlen=arguments.lines)
    for entry in entries:
        print(json.dumps(entry) if arguments.json else _describe(entry))
    if not entries and not arguments.json:
        print("No actions.")
    return DONE


def _entries(home: str) -> Iterator[dict[str, Any]]:
    for name in ("actions.log.1", "actions.log"):
        with suppress(FileNotFoundError), Path(home, name).open("rb") as lines:
            for line in lines:
                # A helper that was killed may have left half a line.
                with suppress(ValueError, TypeError):
                    yield dict(json.loads(line))


def _describe(entry: dict[str, Any]) -> str:
    fields = ("time", "session", "app", "action", "target", "detail")
    words = [str(entry[field]) for field in fields if entry.get(field)]
    if entry.get("withheld"):
        words.append("(text withheld)")
    elif (text := entry.get("text")) is not None:
        words.append(json.dumps(text[:_LONGEST_TEXT], ensure_ascii=False))
        if len(text) > _LONGEST_TEXT:
            words.append(f"and {len(text) - _LONGEST_TEXT} more characters")
    elif (characters := entry.get("characters")) is not None:
        words.append(f"({counted(characters, 'character')})")
    if "error" in entry:
        words.append(f"FAILED {entry['error']}")
    elif "route" in entry:
        words.append(f"[{entry['route']}]")
    return one_line(" ".join(words))
