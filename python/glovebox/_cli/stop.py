"""Stop every running script now, whether it came by the shell, MCP or Python.

examples:
  glovebox stop
  glovebox stop --all
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from glovebox import _helper_requests
from glovebox._daemon.client import end_daemon
from glovebox._desktop.choice import running_helpers
from glovebox._desktop.leftovers import remove_abandoned_desktops
from glovebox._desktop.private import end_desktops, take_all_news
from glovebox._errors import DONE
from glovebox._home import home_folder, run_folder
from glovebox._process import remove_if_dead
from glovebox._roster import ask_sessions, remove_dead_entries
from glovebox._terminal import counted


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--all",
        action="store_true",
        help="also end the daemon, the helpers, and the private desktops with their apps",
    )


def run(arguments: Namespace) -> int:
    home = home_folder()
    stopped = sum(reply["stopped"] for reply in ask_sessions(home, "stop"))
    helpers = running_helpers(home)
    # A helper also stops the action of a program that is too busy or frozen to answer.
    stopped = max(stopped, sum(map(_helper_requests.stop_scripts, helpers)))
    print(f"Stopped {counted(stopped, 'script')}." if stopped else "No script was running.")
    if arguments.all:
        ended = ["the daemon"] if end_daemon(home) else []
        # Before their helpers, through which their apps are found and asked.
        desktops = remove_abandoned_desktops(home) + end_desktops(home)
        for helper in helpers:
            _helper_requests.retire(helper)
        for number, noun in ((len(helpers), "helper"), (desktops, "private desktop")):
            if number:
                ended.append(counted(number, noun))
        _remove_dead_sockets(home)
        print(f"Ended {', '.join(ended)}." if ended else "Nothing else was running.")
        for sentence in take_all_news(home):
            print(sentence)
    return DONE


def _remove_dead_sockets(home: str) -> None:
    folder = Path(run_folder(home))
    remove_dead_entries(folder)
    for address in [*folder.glob("daemon.sock"), *folder.glob("current-*.sock")]:
        remove_if_dead(address)
