"""Apps look for the trash in their data folder. On a private desktop that leads to the person's."""

import os
import secrets
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path


def persons_data(outer: Mapping[str, str]) -> Path:
    return Path(outer.get("XDG_DATA_HOME") or Path.home() / ".local/share")


def link(data: Path, outer: Mapping[str, str]) -> None:
    persons = _persons_trash(outer)
    # Where it can't be made, the link leads nowhere, and apps say that there is no trash.
    with suppress(OSError):
        persons.mkdir(mode=0o700, parents=True, exist_ok=True)
    hand_over(data, outer)
    own = data / "Trash"
    if own.is_symlink():
        own.unlink()
    if not own.exists():
        own.symlink_to(persons)


def hand_over(data: Path, outer: Mapping[str, str]) -> None:
    """Moves what is in a trash folder of the desktop's own, as an earlier release made."""
    own, persons = data / "Trash", _persons_trash(outer)
    if own.is_symlink() or not own.is_dir() or own.resolve() == persons:
        return
    with suppress(OSError):
        for item in list(own.glob("files/*")):
            _move(item, own, persons)
        shutil.rmtree(own)


def _persons_trash(outer: Mapping[str, str]) -> Path:
    # Resolved, since `outer` may be of another private desktop, which may end first.
    return (persons_data(outer) / "Trash").resolve()


def _move(item: Path, own: Path, persons: Path) -> None:
    for part in ("files", "info"):
        (persons / part).mkdir(mode=0o700, parents=True, exist_ok=True)
    name = item.name
    while os.path.lexists(persons / "files" / name):
        name = f"{item.stem}.{secrets.token_hex(2)}{item.suffix}"
    with suppress(FileNotFoundError):
        shutil.move(own / "info" / f"{item.name}.trashinfo", persons / "info" / f"{name}.trashinfo")
    shutil.move(item, persons / "files" / name)
