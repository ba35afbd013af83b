"""One counter on several toolkits, each with the same bug: Add uses `totl` for `total`.

Once it is fixed, Add leaves the total in `total.txt`.
"""

import http.server
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from testbed.apps.firefox import FIREFOX_ENV, firefox_command

HERE = Path(__file__).parent
SYSTEM_PYTHON = "/usr/bin/python3"
GTK4 = [SYSTEM_PYTHON, "gtk4.py"]
CHROMIUM_FLAGS = [
    "--no-sandbox",
    "--disable-gpu",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Project:
    """A copy of the counters, which a test may edit."""

    def __init__(self, folder):
        self.folder = Path(
            shutil.copytree(HERE, folder / "project", ignore=lambda *_: ["__init__.py"])
        )

    def fix(self):
        self.replace("= totl + 1", "= total + 1")

    def replace(self, old, new):
        for file in self.folder.glob("[!.]*.*"):
            file.write_text(file.read_text().replace(old, new))

    def read(self, name):
        path = self.folder / name
        return path.read_text() if path.exists() else None

    @contextmanager
    def served(self):
        """Gives the URL of the page."""
        handler = partial(_Handler, directory=self.folder)
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}/page.html"
            finally:
                server.shutdown()

    def command(self, toolkit, url):
        if toolkit == "firefox":
            variables = [f"{name}={value}" for name, value in FIREFOX_ENV.items()]
            return ["env", *variables, *firefox_command(url, self.folder / "profile")]
        return {
            "pyside6": [HERE.parents[2] / ".tools/pyside/bin/python", "qt.py"],
            "gtk4": GTK4,
            "swing": ["java", "Counter.java"],
            "webkit": [SYSTEM_PYTHON, "webkit.py", url],
            "chromium": [
                "chromium",
                *CHROMIUM_FLAGS,
                f"--user-data-dir={self.folder}/profile",
                url,
            ],
        }[toolkit]


class _Handler(http.server.SimpleHTTPRequestHandler):
    def do_PUT(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        Path(self.directory, "total.txt").write_bytes(body)
        self.send_response(204)
        self.end_headers()

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *_):
        pass
