"""A glovebox folder for one item. All that runs from it ends with the item, or with its process."""

import io
import os
import shutil
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from glovebox._cli import stop
from glovebox._desktop.helper import run_helper
from glovebox._home import run_folder
from glovebox._pool.driver import Driver
from glovebox._process import locked, python_command


@contextmanager
def scratch_home(driver: Driver) -> Iterator[str]:
    """Sets `GLOVEBOX_HOME`, so it is for a process that does one item at a time."""
    log_home = driver.home_here()
    # Not $TMPDIR, which may be too long a path for the sockets.
    home = os.environ["GLOVEBOX_HOME"] = tempfile.mkdtemp(prefix="glovebox-item-", dir="/tmp")
    driver.copy_policy_to(home)
    cleaner = subprocess.Popen(
        python_command(__name__, log_home),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )
    try:
        yield home
    finally:
        cleaner.communicate()


def main() -> None:
    """Clears up once its standard input closes, as it does if the actor is killed."""
    # Ray ends the direct children of a worker that leaves.
    if os.fork():
        return
    home = os.environ["GLOVEBOX_HOME"]
    sys.stdin.buffer.read()
    with redirect_stdout(io.StringIO()):
        try:
            stop.run(Namespace(all=True))
            # Until its keepers have cleared up.
            for lock in Path(run_folder(home)).glob("private-*.lock"):
                with locked(lock):
                    pass
        finally:
            try:
                run_helper(sys.argv[1], "take-log", home)
            finally:
                shutil.rmtree(home, ignore_errors=True)
