"""Serve the tools js and js_reset over MCP, or register that server with a client.

examples:
  glovebox mcp
  glovebox mcp install claude
  glovebox mcp install codex --desktop private:agent
  glovebox mcp install cursor --print
"""

import os
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace

from glovebox._cli._options import add_desktop
from glovebox._clients.catalog import CLIENTS, client_key
from glovebox._errors import DONE


def configure(parser: ArgumentParser) -> None:
    add_desktop(parser)
    summary = "register the server with a client, for all of your projects"
    install = parser.add_subparsers(dest="verb", title="commands").add_parser(
        "install", help=summary, description=summary, allow_abbrev=False
    )
    install.add_argument("client", type=client_key, choices=list(CLIENTS))
    # With a default, it would undo a --desktop that came before `install`.
    install.add_argument("--desktop", default=SUPPRESS, help="the desktop that the server uses")
    install.add_argument("--print", action="store_true", help="print the entry; change nothing")


def run(arguments: Namespace) -> int:
    if arguments.verb == "install":
        return _install(arguments)
    from glovebox._mcp.server import serve

    serve(arguments.desktop)
    return DONE


def _install(arguments: Namespace) -> int:
    from glovebox._clients.install import install, snippet
    from glovebox._desktop.choice import choose_desktop
    from glovebox._home import home_folder

    client = CLIENTS[arguments.client]
    if arguments.desktop:
        # A mistake is easier to see here than in the client's log.
        choose_desktop(arguments.desktop, home_folder(), os.environ)
    if arguments.print:
        print(f"For {client.config()}:", file=sys.stderr)
        print(snippet(client, arguments.desktop), end="")
    else:
        print(install(client, arguments.desktop))
    return DONE
