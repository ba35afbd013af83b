"""The PEP 517 backend. maturin builds an extension or an executable, and the wheel needs both.

So this builds the helper into the package first, and leaves the rest to maturin.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import maturin
from maturin import build_sdist as build_sdist
from maturin import get_requires_for_build_sdist as get_requires_for_build_sdist
from maturin import prepare_metadata_for_build_editable as prepare_metadata_for_build_editable
from maturin import prepare_metadata_for_build_wheel as prepare_metadata_for_build_wheel

Settings = Mapping[str, Any] | None
HELPER = Path("python/glovebox/_bin/glovebox-helper")

if sys.platform == "darwin":
    # .cargo/config.toml says why. Its flag is lost to RUSTFLAGS, and for macros to `--target`.
    os.environ.update(CARGO_PROFILE_RELEASE_STRIP="none", CARGO_PROFILE_DEV_STRIP="none")


def get_requires_for_build_wheel(config_settings: Settings = None) -> list[str]:
    if not shutil.which("cargo"):
        sys.exit("Building glovebox needs Rust, and cargo is not on PATH. See https://rustup.rs.")
    # The JavaScript engine builds with it.
    return [] if shutil.which("cmake") else ["cmake"]


get_requires_for_build_editable = get_requires_for_build_wheel


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    _build_helper(config_settings)
    return maturin.build_wheel(wheel_directory, config_settings, metadata_directory)


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    _build_helper(config_settings)
    return maturin.build_editable(wheel_directory, config_settings, metadata_directory)


def _build_helper(config_settings: Settings) -> None:
    """Builds it with the profile and for the target that maturin is given."""
    options = {"--profile": "release"}
    words = " ".join(maturin.get_maturin_pep517_args(config_settings)).replace("=", " ").split()
    for flag, value in pairwise(words):
        if flag in ("--profile", "--target"):
            options[flag] = value
    command = ["cargo", "build", "--locked", "--package", "glovebox-helper"]
    if "--zig" in words:
        glibc = words[words.index("--compatibility") + 1].removeprefix("manylinux_")
        command[1] = "zigbuild"
        options["--target"] += "." + glibc.replace("_", ".")
    command += [f"{flag}={value}" for flag, value in options.items()]
    command += ["--message-format=json-render-diagnostics"]
    messages = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    (built,) = filter(None, (json.loads(message).get("executable") for message in messages))
    HELPER.parent.mkdir(exist_ok=True)
    # The old file may be running, and can't be written over then.
    HELPER.unlink(missing_ok=True)
    shutil.copy(built, HELPER)
