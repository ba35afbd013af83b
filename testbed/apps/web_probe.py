"""The probe app as a page in Chromium, and the loopback server that takes its log."""

import contextlib
import json
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from . import form, libraries

PAGES = Path(__file__).with_name("pages")
SLOW_SECONDS = 0.6


def command(url, profile, scale):
    return [
        "chromium",
        f"--app={url}",
        f"--user-data-dir={profile}",
        f"--window-size={form.WIDTH + 20},{form.HEIGHT + 80}",
        f"--force-device-scale-factor={scale}",
        "--force-renderer-accessibility",
        "--password-store=basic",
        "--no-first-run",
        "--disable-gpu",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
        *(["--no-sandbox", "--test-type"] if os.geteuid() == 0 else []),
    ]


def serve(log, title, name=None):
    """Gives the URL of the probe page, or of the one of that name in `pages` or `libraries`."""
    data = {name: value for name, value in vars(form).items() if name.isupper()} | {"TITLE": title}
    source = PAGES / f"{name}.html" if name else Path(__file__).with_suffix(".html")
    page = source.read_text() if source.exists() else libraries.page(name)
    page = page.replace("$FORM", json.dumps(data))
    page = page.replace("$LOG", (PAGES / "log.js").read_text())
    return serve_page(page, log)


@contextlib.contextmanager
def serve_page(page, log):
    """Gives the page's URL. What the page posts is added to `log`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            time.sleep(SLOW_SECONDS * (self.path == "/slow"))
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(page.encode())

        def do_POST(self):
            with log.open("ab") as file:
                file.write(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
