"""Clears up after a private desktop, even if both of its keeper's processes were killed."""

import shutil
from contextlib import suppress
from pathlib import Path

from glovebox._desktop import app_files, display_number, news, process_tree, snaps
from glovebox._desktop.paths import DesktopPaths
from glovebox._desktop.quitting import ask_apps_to_quit
from glovebox._errors import SetupError
from glovebox._home import run_folder
from glovebox._process import server_lock_if_free
from glovebox._roster import remove_dead_entries
from glovebox._sockets import is_listening


def remove_desktop(paths: DesktopPaths) -> None:
    """The caller holds the keeper's lock."""
    if is_listening(paths.helper):
        with suppress(SetupError):
            if left := ask_apps_to_quit(paths.helper, lambda: None, is_order=True):
                news.add(paths.news, news.ended_by_force([*left.values()], "an abandoned desktop"))
    process_tree.end_recorded(paths.processes)
    paths.keeper.unlink(missing_ok=True)
    display_number.release(paths.runtime)
    snaps.remove_outside_files(paths.runtime)
    shutil.rmtree(paths.runtime, ignore_errors=True)
    if place := app_files.put_away(paths.files, paths.home):
        news.add(
            paths.news,
            f"A private desktop has ended. Its apps' own files are in {place}, "
            "until `glovebox saved clear`.",
        )
    remove_dead_entries(paths.runtime.parent)


def remove_abandoned_desktops(home: str) -> int:
    """Says how many there were."""
    count = 0
    # After a reboot, only the apps' files may be left.
    folders = (Path(run_folder(home)), Path(home, "desktops"))
    for key in {path.name for folder in folders for path in folder.glob("private-????????")}:
        paths = DesktopPaths(home, key)
        with server_lock_if_free(paths.keeper) as is_abandoned:
            if is_abandoned and (paths.runtime.exists() or paths.files.exists()):
                remove_desktop(paths)
                count += 1
    return count
