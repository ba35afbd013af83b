"""The folder in which a private desktop's apps keep their files, and what becomes of it."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from glovebox._desktop import settings, trash
from glovebox._home import own_folder

# Holds the desktop's name.
_NAME = ".name"
_ENDS_CLEAN = ".ends-clean"
# Links to the folders that the helper has made for snaps, outside this one.
_SNAPS = "snaps"
# The rest of the cache stays, since some apps keep their recovery drafts there.
_MADE_AGAIN = [
    "*shader*",
    "at-spi",
    "BraveSoftware",
    "chromium",
    "dconf",
    "event-sound-cache*",
    "fontconfig",
    "google-chrome*",
    "gstreamer-*",
    "gtk-*",
    "icon-cache.kcache",
    "ksycoca*",
    "microsoft-edge*",
    "mozilla",
    "openbox",
    "thumbnails",
]


def make(files: Path, name: str, *, ends_clean: bool) -> None:
    files.mkdir(mode=0o700, parents=True, exist_ok=True)
    (files / _NAME).write_text(name, encoding="utf-8")
    if ends_clean:
        (files / _ENDS_CLEAN).touch()


def put_away(files: Path, home: str) -> Path | None:
    """Removes the folder. If apps have saved anything in it, gives the place where that is now."""
    trash.hand_over(files / "data", os.environ)
    for link in list(files.glob(f"{_SNAPS}/*")):
        with suppress(OSError):
            outside = link.readlink()
            link.unlink()
            shutil.move(outside, link)
    for pattern in _MADE_AGAIN:
        for path in list(files.glob(f"cache/{pattern}")):
            shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink()
    if (files / _ENDS_CLEAN).exists() or not any(_saved_by_apps(files)):
        shutil.rmtree(files, ignore_errors=True)
        return None
    name = files.name
    with suppress(OSError):
        name = (files / _NAME).read_text(encoding="utf-8")
        (files / _NAME).unlink()
    # A tool that follows links would otherwise empty the person's trash along with this.
    with suppress(OSError):
        (files / "data/Trash").unlink()
    stem = Path(own_folder(str(saved_folder(home))), f"{time.strftime('%Y%m%d-%H%M%S')}-{name}")
    places = (Path(f"{stem}.{number}") if number else stem for number in count())
    return Path(shutil.move(files, next(place for place in places if not place.exists())))


def saved_folder(home: str) -> Path:
    return Path(home, "saved")


def saved(home: str) -> list[Path]:
    """A folder for each desktop that has left one, oldest first."""
    return sorted(saved_folder(home).glob("*"))


def files_in(folder: Path) -> Iterator[Path]:
    """Links are neither given nor followed."""
    for parent, _, names in os.walk(folder):
        yield from (path for name in names if not (path := Path(parent, name)).is_symlink())


def _saved_by_apps(files: Path) -> Iterator[Path]:
    for path in files_in(files):
        if path != files / _NAME and not settings.is_as_written(path, files):
            yield path
