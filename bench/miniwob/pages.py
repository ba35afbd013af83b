"""Serves the task pages on loopback, leads a browser tab through them, and takes the rewards."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

_HOOK = Path(__file__).with_name("hook.js")
_POLL_SECONDS = 20
_LOAD_SECONDS = 120


def folder() -> Path:
    return Path(str(distribution("miniwob").locate_file("miniwob/html")))


class Episodes:
    """The episode that the tab should show, and what the page has reported of it."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._number = 0
        self._path = "/miniwob/click-test.html?episode=0&seed=0"
        self._reports: dict[str, Any] = {}
        self.first_url = ""

    def load(self, task: str, seed: int) -> None:
        """Returns once the page shows its START cover."""
        with self._changed:
            self._number += 1
            self._path = f"/miniwob/{task}.html?episode={self._number}&seed={seed}"
            self._reports = {}
            self._changed.notify_all()
            if not self._changed.wait_for(lambda: "loaded" in self._reports, _LOAD_SECONDS):
                raise TimeoutError(f"The browser didn't load {task}.")

    def reward(self, seconds: float) -> float | None:
        """Before the time penalty. None if the episode hasn't ended by then."""
        with self._changed:
            self._changed.wait_for(lambda: "reward" in self._reports, seconds)
            reward: float | None = self._reports.get("reward")
            return reward

    def path_after(self, number: int) -> str:
        """Empty if no later episode is asked for soon."""
        with self._changed:
            is_later = self._changed.wait_for(lambda: self._number > number, _POLL_SECONDS)
            return self._path if is_later else ""

    def report(self, number: int, fields: dict[str, Any]) -> None:
        with self._changed:
            if number == self._number:
                self._reports = fields | self._reports
                self._changed.notify_all()


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, episodes: Episodes, *arguments: Any) -> None:
        self._episodes = episodes
        super().__init__(*arguments, directory=str(folder()))

    def do_GET(self) -> None:
        file = Path(self.translate_path(self.path))
        if self.path.startswith("/after/"):
            self._send(self._episodes.path_after(self._number()).encode())
        elif file.parent == folder() / "miniwob" and file.is_file():
            self._send(file.read_bytes() + b"<script>%s</script>" % _HOOK.read_bytes())
        else:
            super().do_GET()

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self._episodes.report(self._number(), json.loads(body))
        self._send(b"")

    def _number(self) -> int:
        return int(self.path.rpartition("/")[2])

    def _send(self, body: bytes) -> None:
        # A browser that has quit leaves its last request behind.
        with suppress(ConnectionError):
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


@contextmanager
def serve() -> Iterator[Episodes]:
    episodes = Episodes()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, episodes)) as server:
        episodes.first_url = f"http://127.0.0.1:{server.server_port}{episodes.path_after(-1)}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield episodes
        finally:
            server.shutdown()
