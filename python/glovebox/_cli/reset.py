"""End a session of `glovebox run`, so that its next call starts with no bindings.

Its apps stay open.

examples:
  glovebox reset
  glovebox reset mail
"""

from argparse import ArgumentParser, Namespace

from glovebox._daemon.client import ask_daemon
from glovebox._errors import DONE
from glovebox._home import home_folder


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", default="default", help="the session (default: default)")


def run(arguments: Namespace) -> int:
    name = arguments.name
    reply = ask_daemon(home_folder(), {"ask": "reset", "session": name})
    print(f"Session {name} was reset." if reply["found"] else f"Session {name} was not open.")
    return DONE
