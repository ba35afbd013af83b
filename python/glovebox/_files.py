"""Writing files that must never be seen half-written."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path


def replace_file(path: Path, data: bytes, *, is_private: bool = False) -> None:
    """Only this user can read a new file. An old one keeps its mode, unless `is_private`."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".glovebox-")
    try:
        with open(descriptor, "wb") as file:
            with suppress(FileNotFoundError):
                old = path.stat()
                os.fchown(descriptor, old.st_uid, old.st_gid)
                os.fchmod(descriptor, 0o600 if is_private else old.st_mode)
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
