"""glovebox as installed beside this Python, with a glovebox folder of the benchmark's own."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import glovebox
from glovebox._home import run_folder
from testbed import Cli, Desktop
from testbed.cli import GLOVEBOX

MCP_COMMAND = [GLOVEBOX, "mcp", "--desktop", "current"]


@contextmanager
def own_home() -> Iterator[str]:
    """Start desktops inside it, so that they inherit it."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["GLOVEBOX_HOME"] = home
        try:
            yield home
        finally:
            stop_all()
            shutil.rmtree(run_folder(home))


def stop_all() -> None:
    Cli()("stop", "--all")


def allow_running_apps(desktop: Desktop) -> None:
    """Also starts the desktop's helper, which attaches to no app yet."""
    with glovebox.Session(desktop="current", env=desktop.env) as session:
        listed = session.run("await gb.listApps()")
    if listed.error:
        raise RuntimeError(listed.text)
    Cli().allow(*{app["id"] for app in listed.value})
