"""Runs the helper: as a desktop's server, or for one of its own commands."""

import subprocess
from collections.abc import Mapping
from pathlib import Path

from glovebox._errors import BAD_USAGE, SetupError, UsageError
from glovebox._executable import EXECUTABLE
from glovebox._process import cannot_run, ensure_server


def ensure_helper(
    address: Path,
    home: str,
    env: Mapping[str, str],
    private: str | None = None,
    executable: str = str(EXECUTABLE),
) -> None:
    """Starts a helper for the desktop that `env` names, unless one listens at `address`."""
    command = [executable, "serve", "--socket", str(address), "--home", home]
    if private is not None:
        command += ["--private", private]
    ensure_server("The helper", address, command, env)


def run_helper(home: str, command: str, *arguments: str) -> str:
    """What one of the helper's own commands prints. Only it reads approvals and `config.toml`."""
    words = [str(EXECUTABLE), command, "--home", home, *(["--", *arguments] if arguments else [])]
    try:
        done = subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace")
    except OSError as error:
        raise cannot_run(str(EXECUTABLE), error) from None
    if done.returncode:
        raise (UsageError if done.returncode == BAD_USAGE else SetupError)(done.stderr.strip())
    return done.stdout
