"""Failures outside a script. Each message gives the cause, then the next step."""


class SetupError(Exception):
    """The desktop, a package, a permission or the helper is missing or was lost."""


class UsageError(ValueError):
    """An argument that glovebox can't use."""


class AppError(Exception):
    """A call to an app failed. `kind` is that of a script's `Failure`."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.message = message

    def __str__(self) -> str:
        return self.message


def cannot_write(error: OSError) -> SetupError:
    """For a failure to write in the glovebox folder."""
    return SetupError(
        f"Can't write {error.filename}: {error.strerror}. "
        "Mend that, or set GLOVEBOX_HOME to a folder that can be written."
    )


# The exit statuses of the command line.
DONE = 0
FAILED = 1
BAD_USAGE = 2
NOT_SET_UP = 3
INTERRUPTED = 130
