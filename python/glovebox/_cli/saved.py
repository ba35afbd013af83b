"""List or delete the files that apps left on private desktops that have ended.

They are the apps' settings and data, with any drafts that were kept for recovery.

examples:
  glovebox saved
  glovebox saved clear
"""

import shutil
from argparse import ArgumentParser, Namespace

from glovebox._desktop import app_files
from glovebox._errors import DONE
from glovebox._home import home_folder
from glovebox._terminal import counted, table


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "verb", nargs="?", default="list", type=str.lower, choices=["list", "clear"]
    )


def run(arguments: Namespace) -> int:
    folders = app_files.saved(home_folder())
    if not folders:
        print("Nothing is saved.")
    elif arguments.verb == "clear":
        for folder in folders:
            shutil.rmtree(folder)
        print(f"Deleted the files of {counted(len(folders), 'desktop')}.")
    else:
        rows = [["FOLDER", "FILES", "SIZE"]]
        for folder in folders:
            sizes = [path.stat().st_size for path in app_files.files_in(folder)]
            rows.append([str(folder), str(len(sizes)), f"{sum(sizes) / 1e6:.1f} MB"])
        print(table(rows))
    return DONE
