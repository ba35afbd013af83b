"""The system's browsers, kept off the network: Firefox for a desktop, and Chromium headless."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from testbed.apps.firefox import FIREFOX_ENV, firefox_command

__all__ = ["FIREFOX_ENV", "browser_page", "firefox_command"]


@contextmanager
def browser_page():
    """A page that can reach nothing but loopback. `page.asked` lists the URLs that it loaded."""
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[only_loopback, "--no-proxy-server"]
        )
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(60_000)
        page.asked = []
        page.on("request", lambda request: page.asked.append(request.url))
        yield page
        browser.close()
