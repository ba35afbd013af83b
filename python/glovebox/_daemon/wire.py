"""What the daemon and its client say. It is on the path of every `glovebox run`.

The client sends a line that names its install, then a request. The daemon answers `ACCEPTED`
before it does anything, so a request that got no answer is safe to send again. Then comes the
reply, and until then `ALIVE` each second. To any other line the daemon answers by leaving; that
much must never change.
"""

from __future__ import annotations

import marshal
import os
import sys

from glovebox._sockets import Connection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

ACCEPTED = b"+"
ALIVE = b""
LEAVE = b"leave"


class DaemonConnection(Connection):
    """Both ends are of one install, so they can use `marshal`, which takes no time to import."""

    def encode(self, message: Mapping[str, Any]) -> bytes:
        return marshal.dumps(dict(message)).hex().encode()

    def decode(self, line: bytes) -> dict[str, Any]:
        return dict(marshal.loads(bytes.fromhex(line.decode())))


def address(run: str) -> str:
    return f"{run}/daemon.sock"


def greeting() -> bytes:
    package = os.path.dirname(os.path.dirname(__file__))
    built = os.stat(f"{package}/_core.abi3.so")
    return f"{sys.hexversion} {built.st_ino} {built.st_mtime_ns} {built.st_size}".encode()
