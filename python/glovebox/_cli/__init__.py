"""The `glovebox` command.

Each command is a module here, listed in `_parser.COMMANDS`. Its docstring is its help,
`configure(parser)` adds its arguments, and `run(arguments)` gives its exit status.
"""

import os
import sys

from glovebox._errors import BAD_USAGE, FAILED, INTERRUPTED, NOT_SET_UP, SetupError, UsageError


def main() -> int:
    try:
        status = _dispatch(sys.argv[1:])
        sys.stdout.flush()
        return status
    except (UsageError, SetupError) as error:
        print(f"glovebox: {error}", file=sys.stderr)
        return BAD_USAGE if isinstance(error, UsageError) else NOT_SET_UP
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes again as it leaves.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except OSError as error:
        if error.filename is None:
            raise
        print(f"glovebox: Can't use {error.filename}: {error.strerror}.", file=sys.stderr)
        return NOT_SET_UP


def _dispatch(words: list[str]) -> int:
    if words[:1] == ["run"]:
        from glovebox._cli.run import run_plain_call

        if (status := run_plain_call(words[1:])) is not None:
            return status
    from glovebox._cli._parser import run_command

    return run_command(words)
