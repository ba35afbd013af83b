"""Puts a private desktop's cookie and accessibility bus where snapd lets a snap reach them.

It takes an Xauthority file only from /tmp, and allows only the buses /run/user/UID/at-spi/bus*.
"""

import os
import secrets
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

SNAPD_SOCKET = Path("/run/snapd.socket")
USER_RUNTIME = Path(f"/run/user/{os.getuid()}")
BUS_SOCKETS = "at-spi/bus*"
# In a desktop's folder: links to what was made for it elsewhere.
_LINKS = "outside"


def is_needed() -> bool:
    return SNAPD_SOCKET.exists() and os.access(USER_RUNTIME, os.W_OK)


def new_folder(desktop: Path, parent: Path) -> Path:
    """One that goes with the desktop."""
    return _noted(desktop, Path(tempfile.mkdtemp(prefix="glovebox-", dir=parent)))


def share_bus(desktop: Path, runtime: Path) -> str:
    """Gives another address for the bus whose launcher had `runtime` as its XDG_RUNTIME_DIR.

    It is a hard link. A launcher that ran in the person's own folder might replace their socket.
    """
    link = USER_RUNTIME / "at-spi" / f"bus_glovebox_{secrets.token_hex(4)}"
    link.parent.mkdir(mode=0o700, exist_ok=True)
    os.link(next(runtime.glob(BUS_SOCKETS)), _noted(desktop, link))
    return f"unix:path={link}"


def remove_outside_files(desktop: Path) -> None:
    for link in (desktop / _LINKS).glob("*"):
        with suppress(OSError):
            target = link.readlink()
            shutil.rmtree(target) if target.is_dir() else target.unlink()


def _noted(desktop: Path, path: Path) -> Path:
    (desktop / _LINKS).mkdir(exist_ok=True)
    (desktop / _LINKS / path.name).symlink_to(path)
    return path
