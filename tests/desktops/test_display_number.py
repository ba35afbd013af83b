"""A private desktop's X display number is its own, as other X servers see it."""

import os
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from glovebox._desktop import display_number
from testbed.apps import Probe
from testbed.processes import KEEPER, processes

pytestmark = pytest.mark.linux


@pytest.fixture
def reserve(tmp_path_factory):
    folders = []

    def reserve(folder=None):
        folders.append(folder := folder or tmp_path_factory.mktemp("display"))
        return display_number.reserve(folder)

    yield reserve
    for folder in folders:
        display_number.release(folder)


def test_another_x_server_is_refused_the_number(private_desktop, home):
    display = private_desktop.env()["DISPLAY"]
    lock = Path(f"/tmp/.X{display[1:]}-lock")
    holder = lock.read_text()
    assert len(holder) == 11 and int(holder) in processes(home, KEEPER)

    rival = subprocess.run(["Xvfb", display], capture_output=True, text=True, timeout=60)
    assert f"Server is already active for display {display[1:]}" in rival.stderr
    assert Path(f"/tmp/.X11-unix/X{display[1:]}").is_socket()

    private_desktop.release()
    assert not lock.exists() or lock.read_text() != holder


def test_desktops_that_start_at_once_get_different_numbers(reserve, tmp_path_factory):
    folders = [tmp_path_factory.mktemp("display") for _ in range(32)]
    with ThreadPoolExecutor(32) as threads:
        assert len(set(threads.map(reserve, folders))) == 32


def test_a_number_with_only_an_abstract_socket_is_passed_over(reserve, monkeypatch):
    first = 20_000 + os.getpid() % 10_000 * 2
    monkeypatch.setattr(display_number, "_NUMBERS", [first, first + 1])
    with socket.create_server(f"\0/tmp/.X11-unix/X{first}", family=socket.AF_UNIX):
        assert reserve() == first + 1


def test_a_lock_that_another_server_has_taken_over_is_left(reserve, tmp_path):
    lock = display_number.lock_path(reserve(tmp_path))
    lock.chmod(0o644)
    lock.write_text(f"{os.getppid():10}\n")
    display_number.release(tmp_path)
    assert lock.exists()
    lock.unlink()


def test_a_desktop_whose_socket_file_was_removed_still_works(private_desktop, js, tmp_path):
    Path(f"/tmp/.X11-unix/X{private_desktop.env()['DISPLAY'][1:]}").unlink()
    with Probe("gtk3", tmp_path, private_desktop.env()) as probe:
        js(f"await (await gb.getApp({probe.pid})).click({probe.point('button')})")
        probe.wait("button", "click")
