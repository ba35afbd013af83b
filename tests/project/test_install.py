"""Installed outside the checkout, as users install it, glovebox runs the example."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from glovebox._process import locked
from testbed import ROOT, Cli
from tests.support.example import run_example
from tests.support.mcp_client import mcp_client

pytestmark = [pytest.mark.linux, pytest.mark.wide, pytest.mark.timeout(2400)]


@pytest.fixture
def pip(tmp_path):
    """pip in a new venv. It builds in the checkout's cargo folder, to reuse what is built there."""
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    target = Path(os.environ.get("CARGO_TARGET_DIR") or ROOT / "target")
    target.mkdir(exist_ok=True)
    # Under another path to this file, the engine would be built again.
    toolchain = {"CMAKE_TOOLCHAIN_FILE": str(ROOT / ".cargo/offline-engine.cmake")}

    def pip(*arguments):
        env = {"CARGO_TARGET_DIR": str(target), **toolchain, **os.environ}
        # maturin stages the extension under one name there, outside cargo's lock.
        with locked(target / "install-tests.lock"):
            command = [tmp_path / "venv/bin/pip", *arguments]
            subprocess.run(command, env=env, cwd=tmp_path, check=True)

    return pip


def test_from_a_built_wheel(pip, home, tmp_path):
    pip("wheel", "--no-deps", "--verbose", ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    assert "-abi3-" in wheel.name
    pip("install", "--quiet", wheel)
    command = tmp_path / "venv/bin/glovebox"
    run_example(lambda code: Cli(command).run(code, cwd=tmp_path))
    with mcp_client(command) as client:
        assert client.run("(await gb.listApps())[0].name").strip('"') == "Calculator"


def test_from_a_git_url(pip, home, tmp_path, monkeypatch):
    # A repository of the files as they are now. Built from HEAD, the cargo folder would be left
    # with other code than the checkout's, under times that make it look up to date.
    repository = tmp_path / "repository"
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Snapshot"]):
        subprocess.run([*git, *command], cwd=repository, check=True, capture_output=True)

    # pip's clone gets the checkout's file times, so cargo compiles only what the checkout would.
    # A source file that git lacks still fails the build.
    hook = tmp_path / "template/hooks/post-checkout"
    hook.parent.mkdir(parents=True)
    touch = f"touch -r {shlex.quote(str(ROOT))}/{{}} {{}}"
    hook.write_text(f"#!/bin/sh\ngit ls-files -z | xargs -0 -I {{}} {touch}\n")
    hook.chmod(0o755)
    monkeypatch.setenv("GIT_TEMPLATE_DIR", str(tmp_path / "template"))
    pip("install", "--verbose", f"git+file://{repository}")
    shutil.rmtree(repository)
    run_example(lambda code: Cli(tmp_path / "venv/bin/glovebox").run(code, cwd=tmp_path))
