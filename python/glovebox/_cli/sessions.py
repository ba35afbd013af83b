"""List the open sessions: the daemon's, and those of MCP servers and Python programs.

It also lists each private desktop that stays because an app there has declined to quit.

example:
  glovebox sessions --json
"""

import json
from argparse import ArgumentParser, Namespace

from glovebox._cli._options import add_json
from glovebox._desktop.private import kept_desktops
from glovebox._errors import DONE
from glovebox._home import home_folder
from glovebox._roster import ask_sessions
from glovebox._terminal import table


def configure(parser: ArgumentParser) -> None:
    add_json(parser)


def run(arguments: Namespace) -> int:
    home = home_folder()
    sessions = sorted(ask_sessions(home, "describe"), key=lambda found: found["name"])
    kept = sorted(kept_desktops(home).items())
    if arguments.json:
        print(json.dumps([*sessions, *(_kept_entry(*desktop) for desktop in kept)]))
    elif not sessions and not kept:
        print("No sessions.")
    else:
        rows = [["SESSION", "WAY IN", "DESKTOP", "CALLS", "STATE"]]
        for found in sessions:
            state = "running" if found["running"] else f"idle {found['idle_seconds']} s"
            rows.append(
                [found["name"], found["way_in"], found["desktop"], str(found["calls"]), state]
            )
        rows += [["-", "-", f"private:{name}", "-", f"kept: {cause}"] for name, cause in kept]
        print(table(rows))
    return DONE


def _kept_entry(name: str, cause: str) -> dict[str, object]:
    """With the fields of a session, so that a program can read both alike."""
    no_session = {"name": "", "way_in": "", "pid": None, "calls": 0, "running": False}
    return {**no_session, "desktop": f"private:{name}", "idle_seconds": 0, "kept": cause}
