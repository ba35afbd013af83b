"""First reads of whole windows, each by a new session, so that its indices start at 1."""

from dataclasses import dataclass

from bench.reads import web
from bench.reads.waits import document, wait_until_still
from bench.survey import apps, native
from bench.survey.desktop import Desktop, fresh_desktop
from bench.survey.visit import run
from testbed.browser import browser_page

_DRAWING = """<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300">
<rect x="40" y="60" width="200" height="90" fill="teal"/><text x="40" y="40">Ferry timetable</text>
</svg>"""
_SURVEYED = {app.name: app for app in apps.APPS}
WINDOWS = {
    "Writer": _SURVEYED["libreoffice-writer"],
    "Calc": _SURVEYED["libreoffice-calc"],
    "Impress": _SURVEYED["libreoffice-impress"],
    # Given a file, it shows no welcome dialog.
    "Inkscape": apps.App("inkscape", "GTK 3", None, None, "drawing.svg"),
}


@dataclass
class PageRead:
    read: str
    text: str
    """The page's `innerText`."""


def read_page(url: str) -> PageRead:
    with web.opened(apps.chromium, url) as desktop:
        view = document(desktop.session)["frame"]
        wait_until_still(desktop.session)
        read = _first_read(desktop, "{maxTokens: 1e6}")
    with browser_page() as page:
        page.set_viewport_size({"width": view["width"], "height": view["height"]})
        page.goto(url)
        # A page may draw itself a moment after it has loaded.
        page.wait_for_timeout(1000)
        return PageRead(read, page.evaluate("document.body.innerText"))


def read_window(app: apps.App) -> str:
    with fresh_desktop() as desktop:
        (desktop.home / "drawing.svg").write_text(_DRAWING)
        native.start(desktop, app)
        wait_until_still(desktop.session)
        windows = run(desktop.session, "await app.windows()").value
        if len(windows) != 1 or str(app.file) not in windows[0]["title"]:
            raise SystemExit(f"{app.name} should show its file alone, and shows {windows}.")
        return _first_read(desktop, "{}")


def _first_read(desktop: Desktop, options: str) -> str:
    pid = run(desktop.session, "app.pid").value
    with desktop.new_session() as session:
        script = f"void await (await gb.getApp({pid}, {{emit: false}})).getAXState({options})"
        return run(session, script).text
