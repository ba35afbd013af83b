"""The arguments that `launch` and `exec` share."""

from argparse import REMAINDER, ArgumentParser, Namespace

from glovebox._cli._options import add_desktop
from glovebox._errors import UsageError


def add_command(parser: ArgumentParser) -> None:
    parser.add_argument("--cwd", metavar="FOLDER", help="where it runs (default: here)")
    parser.add_argument(
        "--env", metavar="NAME=VALUE", action="append", help="a variable for it; can be repeated"
    )
    add_desktop(parser)
    parser.add_argument("command", nargs=REMAINDER, help="after --, the program and its arguments")


def words_of(arguments: Namespace) -> list[str]:
    words: list[str] = arguments.command
    return words[1:] if words[:1] == ["--"] else words


def variables_of(arguments: Namespace) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in arguments.env or []]
    if bare := [name for name, equals, _ in pairs if not equals]:
        raise UsageError(f"--env {bare[0]} has no value. Write it as NAME=VALUE.")
    return {name: value for name, _, value in pairs}
