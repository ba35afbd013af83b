"""Starts a background server once, however many processes want it."""

import fcntl
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO

from glovebox._errors import SetupError, cannot_write
from glovebox._sockets import is_listening

START_SECONDS = 30.0
POLL_SECONDS = 0.01


def python_command(module: str, *arguments: str) -> list[str]:
    """Runs `module.main()` from this very install, whatever the caller's folder and PYTHONPATH."""
    packages = str(Path(__file__).parent.parent)
    code = f"import sys; sys.path.append({packages!r}); import {module}; {module}.main()"
    return [sys.executable, "-I", "-S", "-c", code, *arguments]


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Waits for the lock. The system releases it if its holder is killed."""
    with _opened(path, "ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def server_lock(address: Path) -> AbstractContextManager[None]:
    """Makes its holder the only server of `address`. It waits for the last one to have left."""
    return locked(address.with_suffix(".lock"))


@contextmanager
def server_lock_if_free(address: Path) -> Iterator[bool]:
    """Gives True, with the lock held, if no server has it."""
    with _opened(address.with_suffix(".lock"), "ab") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_free = True
        except BlockingIOError:
            is_free = False
        yield is_free


def ensure_server(
    what: str,
    address: Path,
    command: Sequence[str],
    env: Mapping[str, str] | None = None,
    *,
    hands_over: bool = False,
) -> None:
    """Starts `command` unless something listens at `address`, and waits until something does.

    A command that `hands_over` ends as soon as it has asked for the server, so it runs only once.
    """
    if is_listening(address):
        return
    log = address.with_suffix(".log")
    with locked(address.with_suffix(".starting")):
        deadline = time.monotonic() + START_SECONDS
        process = None
        while not is_listening(address):
            # A server leaves with status 0 while the one before it still holds their lock.
            if process is None or (process.returncode == 0 and not hands_over):
                process = _detach(command, env, log)
            elif process.returncode:
                said = log.read_text(errors="replace").strip()[-2000:]
                raise SetupError(
                    said or f"{what} ended with status {process.returncode}. Run `glovebox doctor`."
                )
            if time.monotonic() > deadline:
                process.terminate()
                raise SetupError(f"{what} didn't start in {START_SECONDS:g} s. See {log}.")
            time.sleep(POLL_SECONDS)


def remove_if_dead(address: Path) -> None:
    """Removes the socket that a killed server of `ensure_server` left."""
    with locked(address.with_suffix(".starting")):
        if not is_listening(address):
            address.unlink(missing_ok=True)


def cannot_run(program: str, error: OSError) -> SetupError:
    return SetupError(f"Can't run {program}: {error.strerror}. Install glovebox again.")


def _opened(path: Path, mode: str) -> IO[bytes]:
    try:
        return path.open(mode)
    except OSError as error:
        raise cannot_write(error) from None


def _detach(
    command: Sequence[str], env: Mapping[str, str] | None, log: Path
) -> subprocess.Popen[bytes]:
    with _opened(log, "wb") as output:
        try:
            process = subprocess.Popen(
                command,
                env=env,
                cwd=Path.home() if os.access(Path.home(), os.X_OK) else "/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=output,
                start_new_session=True,
            )
        except OSError as error:
            raise cannot_run(command[0], error) from None
    threading.Thread(target=process.wait, daemon=True).start()
    return process
