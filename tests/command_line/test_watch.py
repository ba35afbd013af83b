"""`glovebox watch`, in a real browser."""

import http.client
import io
import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from PIL import Image

from glovebox._desktop.private import PrivateDesktop, running_desktops
from testbed import wait_until
from testbed.browser import browser_page

pytestmark = pytest.mark.linux


@contextmanager
def watching(cli, *arguments):
    with cli.start("watch", *arguments) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.send_signal(signal.SIGINT)
        assert process.communicate() == ("", "")


def get(url, path=None):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=60)
    connection.request("GET", path or f"/screen?{parts.query}")
    with connection.getresponse() as reply:
        return reply.status, reply.read()


def test_the_page_follows_a_desktop_from_its_start_to_its_end(cli, home):
    desktop = PrivateDesktop(str(home), "agent", dict(os.environ))
    with browser_page() as page:

        def shows(colour):
            return Image.open(io.BytesIO(page.screenshot())).getpixel((640, 500))[:3] == colour

        with watching(cli, "--desktop", "private:agent") as url:
            page.goto(url)
            page.get_by_text("Waiting for the desktop").wait_for()
            assert running_desktops(str(home)) == []
            for colour in [(200, 30, 60), (20, 90, 220)]:
                window = ["xterm", "-geometry", "300x80+0+0", "-bg", f"#{bytes(colour).hex()}"]
                app = subprocess.Popen([*window, "-e", "sleep", "300"], env=desktop.env())
                wait_until(lambda colour=colour: shows(colour), f"{colour} in the page", 60)
                app.terminate()
                app.wait()
            desktop.release()
            page.get_by_text("Waiting for the desktop").wait_for()
            wait_until(lambda: not running_desktops(str(home)), "the watched desktop to end")
        page.get_by_text("has ended").wait_for()


def test_only_the_token_opens_it_and_only_on_loopback(cli, private_desktop):
    with watching(cli) as url, watching(cli) as other:
        status, png = get(url)
        assert status == 200 and Image.open(io.BytesIO(png)).size == (1920, 1080)
        for path in ["/", "/screen", "/screen?token=%C3%A9", f"/screen?{urlsplit(other).query}"]:
            assert get(url, path)[0] == 403
        port = urlsplit(url).port
        rows = [row.split() for row in Path("/proc/net/tcp").read_text().splitlines()]
        listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{port:04X}")]
        assert listening == [f"0100007F:{port:04X}"]
        assert "Can't use port" in cli("watch", "--port", port, status=2).stderr


def test_it_asks_which_desktop_and_refuses_the_persons_own(cli, home, private_desktop):
    second = PrivateDesktop(str(home), "second", dict(os.environ))
    second.env()
    assert "private:default, private:second" in cli("watch", status=2).stderr
    assert "Only a private" in cli("watch", "--desktop", "current", status=2).stderr
    second.release()
