"""A result as `glovebox run` prints it."""

import json
import os
import time
from dataclasses import asdict
from pathlib import Path

from glovebox._errors import DONE, FAILED, NOT_SET_UP, SetupError
from glovebox._home import own_folder
from glovebox._result import Result
from glovebox._terminal import printable

_IMAGES_KEPT = 200


def exit_status(result: Result) -> int:
    if result.error is None:
        return DONE
    return NOT_SET_UP if result.error.kind == "setup" else FAILED


def as_text(result: Result, home: str) -> str:
    lines = [
        printable(part) if isinstance(part, str) else f"Image: {_save(part, home)}"
        for part in result.parts
    ]
    return "".join(f"{line}\n" for line in lines)


def as_json(result: Result, home: str) -> str:
    fields = {
        "text": result.text,
        "images": [_save(png, home) for png in result.images],
        "value": result.value,
        "error": asdict(result.error) if result.error else None,
        "actions": result.actions,
    }
    # What `printable` writes for a character is also JSON's escape for it.
    return printable(json.dumps(fields, ensure_ascii=False)) + "\n"


def _save(png: bytes, home: str) -> str:
    folder = Path(own_folder(f"{home}/images"))
    path = folder / f"{time.time_ns() // 1_000_000}-{os.urandom(2).hex()}.png"
    try:
        path.touch(mode=0o600)
        path.write_bytes(png)
    except OSError as error:
        raise SetupError(f"Can't write {path}: {error.strerror}. Check that folder.") from None
    for old in sorted(folder.glob("*-????.png"))[:-_IMAGES_KEPT]:
        old.unlink(missing_ok=True)
    return str(path)
