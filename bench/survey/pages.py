"""Visits the pages of MiniWoB++ in one browser, with each page's DOM as the witness."""

import json
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import glovebox
from bench.survey import folds
from bench.survey.desktop import fresh_desktop
from bench.survey.score import terms
from bench.survey.visit import ScriptError, Visit, Word, run

WITNESS = Path(__file__).with_name("witness.js")
READ = """
    const page = await app.waitFor({role: "document", name: %s});
    [await app.getAXState({root: page, emit: false}), await app.findAll({role: /./, within: page})]
"""


def _site() -> Path:
    package = find_spec("miniwob")
    if not package or not package.origin:
        raise SystemExit("MiniWoB++ is missing. Run: pip install --no-deps miniwob")
    return Path(package.origin).with_name("html")


def page_names() -> list[str]:
    return sorted(page.stem for page in (_site() / "miniwob").glob("*.html"))


def page_path(name: str) -> str:
    """The witness also makes it the page's title."""
    return f"/miniwob/{name}.html"


def tour(
    browser: Callable[[Path, str], list[str]], names: list[str], script: str = ""
) -> Iterator[tuple[glovebox.Session, str, dict[str, list[str]]]]:
    """Shows each page in turn as `app`, and gives its name and words. Each runs `script` first."""
    reports: queue.Queue[dict[str, list[str]]] = queue.Queue()
    next_paths: queue.Queue[str] = queue.Queue()
    with _serve(script, reports, next_paths) as origin, fresh_desktop() as desktop:
        desktop.launch_command(browser(desktop.home, origin + page_path(names[0])))
        for number, name in enumerate(names):
            if number:
                next_paths.put(page_path(name))
            yield desktop.session, name, reports.get(timeout=120)


def survey_pages(browser: Callable[[Path, str], list[str]], names: list[str]) -> list[Visit]:
    return [_visit(*stop) for stop in tour(browser, names)]


def _visit(session: glovebox.Session, name: str, found: dict[str, list[str]]) -> Visit:
    rightly_read = set(terms(" ".join(found["shown"] + found["other"])))
    hidden = sorted(set(terms(" ".join(found["hidden"]))) - rightly_read)
    visit = Visit(name, words=[Word(text) for text in found["shown"]], hidden=hidden)
    started = time.monotonic()
    try:
        visit.read, visit.elements = run(session, READ % json.dumps(page_path(name))).value
        visit.seconds = time.monotonic() - started
        visit.folds = folds.follow(visit.read, lambda code: run(session, code).value)
        visit.png = run(session, "void await app.getScreenshot()").images[0]
    except ScriptError as error:
        visit.failure = str(error)
    return visit


@contextmanager
def _serve(script: str, reports: queue.Queue[Any], next_paths: queue.Queue[str]) -> Iterator[str]:
    added = f"<script type=module>{script}\n{WITNESS.read_text()}</script>".encode()

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments: Any) -> None:
            super().__init__(*arguments, directory=_site())

        def do_GET(self) -> None:
            if self.path == "/next":
                self._reply(next_paths.get().encode())
            elif self.path.startswith("/miniwob/") and self.path.endswith(".html"):
                page = Path(self.translate_path(self.path)).read_bytes()
                self._reply(page + added)
            else:
                super().do_GET()

        def do_POST(self) -> None:
            reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self._reply(b"")

        def _reply(self, body: bytes) -> None:
            with suppress(ConnectionError):
                self.send_response(200)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
