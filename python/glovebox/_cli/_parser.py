"""Builds the argument parser from the command modules."""

import argparse
from collections.abc import Sequence
from importlib import import_module

import glovebox
from glovebox._errors import BAD_USAGE, DONE

COMMANDS = [
    "run",
    "launch",
    "exec",
    "mcp",
    "sessions",
    "reset",
    "stop",
    "saved",
    "allow",
    "deny",
    "apps",
    "log",
    "trace",
    "watch",
    "setup",
    "signing",
    "doctor",
    "smoke",
    "skill",
    "completion",
]
_EXAMPLES = """\
examples:
  glovebox run 'const calc = await gb.getApp("Calculator")'
  glovebox run 'await calc.typeText("6*7=")'
  glovebox launch -- python3 app.py
  glovebox run 'help()'

exit status: 0 done, 1 the script failed, 2 usage, 3 set-up"""


def build_parser(commands: Sequence[str] = COMMANDS) -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="glovebox",
        description="Computer use for coding agents: scripts in, accessibility diffs out.",
        epilog=_EXAMPLES,
        formatter_class=layout,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in commands:
        module = import_module(f"glovebox._cli.{name}")
        summary, _, rest = (module.__doc__ or "").partition("\n\n")
        subparser = subparsers.add_parser(
            name,
            help=summary,
            description=summary,
            epilog=rest,
            formatter_class=layout,
            allow_abbrev=False,
        )
        module.configure(subparser)
        subparser.set_defaults(run=module.run)
    return parser


def run_command(words: list[str]) -> int:
    # Only the command in use is loaded.
    parser = build_parser(words[:1] if words and words[0] in COMMANDS else COMMANDS)
    arguments = parser.parse_args(words)
    if arguments.version:
        print(f"glovebox {glovebox.__version__}")
        return DONE
    if "run" not in arguments:
        parser.print_help()
        return BAD_USAGE
    return int(arguments.run(arguments))
