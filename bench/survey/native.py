"""Visits an app's main window, a menu and a dialog, with OCR as the witness."""

import time
from collections.abc import Callable
from contextlib import suppress

import glovebox
from bench.survey import folds, pixels
from bench.survey.apps import App, keys
from bench.survey.desktop import Desktop, fresh_desktop
from bench.survey.score import score_visits
from bench.survey.visit import ScriptError, Visit, run

STILL_SECONDS = 1
PATIENCE_SECONDS = 10
MOST_SCROLLED_TO = 40
READ = """[
    await app.getAXState({disableDiffing: true, emit: false}),
    await app.findAll({role: /./}),
]"""


def survey_app(app: App) -> list[Visit]:
    with fresh_desktop() as desktop:
        session = desktop.session
        visits = [visit(session, "main", lambda: start(desktop, app))]
        if not visits[0].png:
            return visits
        _find_scrolled(session, visits)
        if app.menu:
            before = _screenshot(session)
            visits.append(visit(session, "menu", lambda: run(session, app.menu or "")))
            session.run(keys("Escape"))
            # In a menu bar, the first Escape may only close the menu and leave its title chosen.
            if not pixels.look_alike(
                _screenshot(session) or visits[0].png, before or visits[0].png
            ):
                session.run(keys("Escape"))
        if app.dialog:
            time.sleep(STILL_SECONDS)
            visits.append(visit(session, "dialog", lambda: run(session, app.dialog or "")))
            _find_scrolled(session, visits)
    return visits


def _find_scrolled(session: glovebox.Session, visits: list[Visit]) -> None:
    """Tells what is only scrolled out of view from what is hidden, by scrolling to it."""
    frames = {it["index"]: it["frame"] for it in visits[-1].elements}
    for index in score_visits(visits)[-1].doubted[:MOST_SCROLLED_TO]:
        with suppress(ScriptError):
            frame = run(session, f"await app.hover({index}); (await app.find({index})).frame").value
            png = _screenshot(session)
            if png and frame and frame != frames[index] and pixels.shows_something(png, frame):
                visits[-1].scrolled.append(index)


def visit(session: glovebox.Session, name: str, step: Callable[[], object]) -> Visit:
    """Takes the step, and reads `app` at a time when its pixels stand still."""
    result, before = Visit(name), _screenshot(session)
    try:
        started = time.monotonic()
        step()
        session.run("await app.getAXState({emit: false})", timeout=180)
        result.seconds = time.monotonic() - started
        deadline, png = time.monotonic() + PATIENCE_SECONDS, _screenshot(session)
        while True:
            # An app that is starting may show an empty window for a while.
            time.sleep(STILL_SECONDS if before else 3 * STILL_SECONDS)
            try:
                result.read, result.elements = run(session, READ).value
                result.failure = None
            except ScriptError as error:
                # The words on screen then count as missing.
                result.read, result.elements, result.failure = "", [], str(error)
            earlier, png = png, _screenshot(session)
            is_new = png and not (before and pixels.look_alike(png, before))
            is_still = is_new and earlier and pixels.look_alike(png, earlier)
            if is_still or time.monotonic() > deadline:
                break
        if not is_new:
            return Visit(name, failure=result.failure or "Nothing opened.")
        result.folds = folds.follow(result.read, lambda code: run(session, code).value)
        result.png, result.words = png, pixels.read_words(png)
    except ScriptError as error:
        result.failure = str(error)
    return result


def start(desktop: Desktop, app: App) -> None:
    if app.command:
        desktop.launch_command(app.command(desktop.home))
    else:
        desktop.launch(app.name, app.file)
    run(desktop.session, app.prepare or ";")


def _screenshot(session: glovebox.Session) -> bytes:
    """Empty while the app has no window, as between its splash screen and the next."""
    with suppress(ScriptError):
        return run(session, "void await app.getScreenshot()").images[0]
    return b""
