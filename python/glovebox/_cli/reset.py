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
    which = parser.add_mutually_exclusive_group()
    which.add_argument("name", nargs="?", help="the session (default: default)")
    which.add_argument("--session", metavar="NAME", help="the same, as `run` spells it")


def run(arguments: Namespace) -> int:
    name = next(n for n in (arguments.name, arguments.session, "default") if n is not None)
    reply = ask_daemon(home_folder(), {"ask": "reset", "session": name})
    print(f"Session {name} was reset." if reply["found"] else f"Session {name} was not open.")
    return DONE
