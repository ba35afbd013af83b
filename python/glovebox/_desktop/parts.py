"""Starts the parts of a headless X desktop: the server, two buses and a window manager."""

import os
import secrets
import shlex
import socket
import struct
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from glovebox._desktop import display_number, snaps
from glovebox._desktop.packages import BUS_LAUNCHER, PROGRAMS, find_program, missing_packages
from glovebox._errors import SetupError
from glovebox._process import POLL_SECONDS, START_SECONDS

SCREEN = "1920x1080x24"
_FAMILY_LOCAL = 256
_FAMILY_WILD = 0xFFFF


class Parts:
    """`folder` takes their sockets and their log. `env` gains the variables that lead to them."""

    def __init__(self, folder: Path, env: dict[str, str]) -> None:
        self.env = env
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self._folder = folder
        self._log = folder / "parts.log"

    def start(self, screen: str = SCREEN) -> None:
        if missing := missing_packages(PROGRAMS):
            raise SetupError(
                f"A private desktop needs packages that are missing: {', '.join(missing)}. "
                "Run `glovebox setup`."
            )
        self.env["XDG_RUNTIME_DIR"] = str(self._folder)
        self._start_x_server(screen)
        self._start_session_bus()
        managing = self._folder / "managing"
        signal_ready = shlex.join([_path("touch"), str(managing)])
        self._spawn("openbox", "--sm-disable", "--startup", signal_ready)
        self._start_accessibility_bus()
        self._wait("openbox", managing.exists)

    @property
    def pids(self) -> set[int]:
        return {process.pid for process in self.processes.values()}

    def ended(self) -> str | None:
        """The name of a part that is no longer running."""
        return next((name for name, p in self.processes.items() if p.poll() is not None), None)

    def _start_x_server(self, screen: str) -> None:
        folder = snaps.new_folder(self._folder, Path("/tmp")) if snaps.is_needed() else self._folder
        authority = folder / "Xauthority"
        cookie = secrets.token_bytes(16)
        number = str(display_number.reserve(self._folder))
        authority.touch(mode=0o600)
        # Some clients take only an entry that names this host and display.
        authority.write_bytes(
            _authority_entry(_FAMILY_WILD, "", cookie)
            + _authority_entry(_FAMILY_LOCAL, number, cookie)
        )
        options = ["-screen", "0", screen, "-dpi", "96", "-nolisten", "tcp", "-noreset"]
        self._ask("x-ready", "Xvfb", f":{number}", *options, "-auth", str(authority), "-displayfd")
        self.env.update(DISPLAY=f":{number}", XAUTHORITY=str(authority))

    def _start_session_bus(self) -> None:
        address = f"--address=unix:path={quote(os.fsencode(self._folder))}/bus"
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self._ask(
            "bus-address", "dbus-daemon", "--session", "--nofork", address, "--print-address"
        )

    def _start_accessibility_bus(self) -> None:
        runtime = snaps.new_folder(self._folder, snaps.USER_RUNTIME) if snaps.is_needed() else None
        self.env["XDG_RUNTIME_DIR"] = str(runtime or self._folder)
        self._spawn(BUS_LAUNCHER, "--launch-immediately")
        self.env["XDG_RUNTIME_DIR"] = str(self._folder)
        self._wait("The accessibility bus", self._accessibility_bus_is_up)
        if runtime:
            # The launcher takes its name before its bus has a socket.
            self._wait("The accessibility bus", lambda: any(runtime.glob(snaps.BUS_SOCKETS)))
            self.env["AT_SPI_BUS_ADDRESS"] = snaps.share_bus(self._folder, runtime)

    def _accessibility_bus_is_up(self) -> bool:
        # Calling the launcher itself would have the session bus start a second one.
        question = ["/", "org.freedesktop.DBus.GetNameOwner", "string:org.a11y.Bus"]
        command = [_path("dbus-send"), "--print-reply", "--dest=org.freedesktop.DBus", *question]
        return subprocess.run(command, env=self.env, capture_output=True).returncode == 0

    def _ask(self, file_name: str, program: str, *arguments: str) -> str:
        """Starts a server whose last option takes the descriptor where it writes its address."""
        answer = self._folder / file_name
        with answer.open("w") as file:
            self._spawn(program, *arguments, str(file.fileno()), keep=(file.fileno(),))
        self._wait(program, lambda: answer.read_text().endswith("\n"))
        return answer.read_text().strip()

    def _spawn(self, program: str, *arguments: str, keep: tuple[int, ...] = ()) -> None:
        with self._log.open("ab") as log:
            self.processes[program] = subprocess.Popen(
                [_path(program), *arguments],
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=keep,
            )

    def _wait(self, what: str, is_ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not is_ready():
            if (ended := self.ended()) or time.monotonic() > deadline:
                said = self._log.read_text(errors="replace").strip()[-500:]
                raise SetupError(f"{ended or what} didn't start: {said!r}. Run `glovebox doctor`.")
            time.sleep(POLL_SECONDS)


def _path(program: str) -> str:
    return find_program(program) or program


def _authority_entry(family: int, display: str, cookie: bytes) -> bytes:
    fields = [socket.gethostname().encode(), display.encode(), b"MIT-MAGIC-COOKIE-1", cookie]
    return struct.pack(">H", family) + b"".join(struct.pack(">H", len(f)) + f for f in fields)
