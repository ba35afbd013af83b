"""Arguments that several commands take."""

from argparse import ArgumentParser


def add_desktop(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--desktop",
        help="current, private, private:NAME or profile:NAME (default: $GLOVEBOX_DESKTOP, "
        "else current if there is a display, else private)",
    )


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
