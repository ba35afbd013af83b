"""Reserves an X display number with the lock file that every X server honours.

Xvfb takes no lock when it reports its readiness through `-displayfd`. Without one, a server that
goes by the locks, as XWayland's compositors do, takes the number too and removes the socket.
"""

import os
import socket
import tempfile
from contextlib import suppress
from pathlib import Path

from glovebox._errors import SetupError

# Above the numbers that logins, ssh and xvfb-run take, or that people pick by hand.
_NUMBERS = range(200, 10_000)
# In a desktop's folder: its number, and a copy of its lock, which tells whose the lock is.
_NUMBER_FILE = "display"
_LOCK_COPY = "display.lock"


def reserve(folder: Path) -> int:
    """Locks a free number in this process's name, and notes it in `folder` for `release`."""
    content = f"{os.getpid():10}\n"
    (folder / _LOCK_COPY).write_text(content)
    try:
        # Linked into place, so that no server reads a lock that is still empty.
        with tempfile.NamedTemporaryFile("w", dir="/tmp", prefix=".tX-glovebox-") as draft:
            draft.write(content)
            draft.flush()
            os.fchmod(draft.fileno(), 0o444)
            for number in filter(_has_no_socket, _NUMBERS):
                with suppress(FileExistsError):
                    os.link(draft.name, lock_path(number))
                    (folder / _NUMBER_FILE).write_text(str(number))
                    return number
    except OSError as error:
        raise SetupError(
            f"Can't lock an X display in /tmp: {error.strerror}. Make /tmp writable."
        ) from None
    raise SetupError("Every X display number is taken. Remove the stale /tmp/.X*-lock files.")


def release(folder: Path) -> None:
    """Removes the lock of `folder`'s server, which has ended, and the socket if that is left."""
    with suppress(OSError, ValueError):
        number = int((folder / _NUMBER_FILE).read_text())
        # Another server may have found the lock stale, and taken the number.
        if lock_path(number).read_text() == (folder / _LOCK_COPY).read_text():
            socket_path(number).unlink(missing_ok=True)
            lock_path(number).unlink()


def lock_path(number: int) -> Path:
    return Path(f"/tmp/.X{number}-lock")


def socket_path(number: int) -> Path:
    return Path(f"/tmp/.X11-unix/X{number}")


def _has_no_socket(number: int) -> bool:
    """A server in a container that shares the network shows only by its abstract socket."""
    if os.path.lexists(socket_path(number)):
        return False
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)
        try:
            probe.connect(f"\0{socket_path(number)}")
        except OSError as error:
            return isinstance(error, ConnectionRefusedError)
    return False
