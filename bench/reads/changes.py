"""The subjects that are clicked in. Each gets a new desktop."""

import json
from collections.abc import Iterator
from random import Random

from bench.reads import web
from bench.reads.clicks import Click, wander
from bench.reads.waits import document, wait_until_still
from bench.survey import apps, native, pages
from bench.survey.desktop import fresh_desktop
from bench.survey.visit import run

NATIVE_APPS = ["gnome-calculator", "featherpad", "libreoffice-writer", "libreoffice-impress"]
MINIWOB_PAGES = 5
# A task that ended would put up its cover, and the next would start a clock. The panel of
# rewards would draw half of the clicks away from the task.
_ONLY_THE_TASK = """
    core.endEpisode = () => {};
    document.head.insertAdjacentHTML("beforeend", "<style>#reward-display {display: none}</style>");
"""


def usual_subjects(count: int) -> Iterator[tuple[str, list[Click]]]:
    yield "Web app in Chromium", list(_in_web_app(apps.chromium, count))
    yield "Web app in Firefox", list(_in_web_app(apps.firefox, count))
    yield "MiniWoB++ in Chromium", list(_in_miniwob(count))
    for name in NATIVE_APPS:
        yield name, _in_native_app(name, count)


def at_url(url: str, count: int) -> list[Click]:
    with web.opened(apps.chromium, url) as desktop:
        wait_until_still(desktop.session)
        # The port may differ from run to run, so it is no part of the seed.
        return list(wander(desktop.session, "page", count, in_page=True))


def _in_web_app(browser: web.Browser, count: int) -> Iterator[Click]:
    """Left to chance, the clicks would stay on the first screen."""
    with web.serve_app() as urls, web.opened(browser, urls[web.SCREENS[0]]) as desktop:
        session = desktop.session
        for screen, share in zip(web.SCREENS, _shares(count, len(web.SCREENS)), strict=True):
            query = f"name: /^{screen}/i, within: {document(session)['index']}, nth: 0"
            run(session, f"{apps.keys('Escape')} await app.click({{{query}}})")
            yield from wander(session, screen, share, in_page=True)


def _in_miniwob(count: int) -> Iterator[Click]:
    names = Random("miniwob").sample(pages.page_names(), MINIWOB_PAGES)
    shares = dict(zip(names, _shares(count, len(names)), strict=True))
    for session, name, _ in pages.tour(apps.chromium, names, _ONLY_THE_TASK):
        document(session, json.dumps(pages.page_path(name)))
        yield from wander(session, name, shares[name], in_page=True)
        # An open list would stay over the next page.
        session.run(apps.keys("Escape"))


def _in_native_app(name: str, count: int) -> list[Click]:
    [app] = [it for it in apps.APPS if it.name == name]
    with fresh_desktop() as desktop:
        native.start(desktop, app)
        wait_until_still(desktop.session)
        try:
            return list(wander(desktop.session, name, count, in_page=False))
        finally:
            # With unsaved changes it would decline to quit, and the next subject would meet it.
            desktop.session.run("await app.quit({force: true})")


def _shares(count: int, parts: int) -> list[int]:
    return [len(range(part, count, parts)) for part in range(parts)]
