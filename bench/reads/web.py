"""The benchmark's own web app, and a browser that shows a page."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.survey.desktop import Desktop, fresh_desktop
from testbed.apps.web_probe import serve_page

Browser = Callable[[Path, str], list[str]]
SCREENS = ["tools", "inbox", "loans", "settings"]


@contextmanager
def serve_app() -> Iterator[dict[str, str]]:
    """Gives the URL of each screen."""
    with serve_page(Path(__file__).with_name("app.html").read_text(), Path(os.devnull)) as url:
        yield {screen: f"{url}#{screen}" for screen in SCREENS}


@contextmanager
def opened(browser: Browser, url: str) -> Iterator[Desktop]:
    with fresh_desktop() as desktop:
        # In a desktop entry's command, a single `%` begins a field code.
        desktop.launch_command(browser(desktop.home, url.replace("%", "%%")))
        yield desktop
