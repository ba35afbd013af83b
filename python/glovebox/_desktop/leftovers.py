"""Removes what a private desktop leaves, even if both of its keeper's processes were killed."""

import shutil
from pathlib import Path

from glovebox._desktop import display_number, process_tree, snaps
from glovebox._desktop.private import DesktopPaths
from glovebox._home import run_folder
from glovebox._process import server_lock_if_free
from glovebox._roster import remove_dead_entries


def remove_desktop(paths: DesktopPaths) -> None:
    """The caller holds the keeper's lock."""
    process_tree.end_recorded(paths.processes)
    paths.keeper.unlink(missing_ok=True)
    display_number.release(paths.runtime)
    snaps.remove_outside_files(paths.runtime)
    for folder in (paths.runtime, paths.files):
        shutil.rmtree(folder, ignore_errors=True)
    remove_dead_entries(paths.runtime.parent)


def remove_abandoned_desktops(home: str) -> int:
    """Says how many there were."""
    count = 0
    for runtime in Path(run_folder(home)).glob("private-????????"):
        paths = DesktopPaths(home, runtime.name)
        with server_lock_if_free(paths.keeper) as is_abandoned:
            if is_abandoned and runtime.exists():
                remove_desktop(paths)
                count += 1
    return count
