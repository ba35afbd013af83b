"""Waits until `app` has finished starting."""

import time

import glovebox
from bench.survey.score import Element
from bench.survey.visit import ScriptError, run

WHOLE_READ = "await app.getAXState({disableDiffing: true, emit: false, maxTokens: 1e6})"
_STILL_SECONDS = 2
_PATIENCE_SECONDS = 30


def document(session: glovebox.Session, name: str = "/^/") -> Element:
    """A page from a server, and not the blank one that a browser starts with."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        found = run(session, f"await app.findAll({{role: 'document', name: {name}}})").value
        served: list[Element] = [it for it in found if it.get("url", "").startswith("http")]
        if served:
            return served[0]
        time.sleep(0.2)
    raise ScriptError("The browser shows no page.")


def wait_until_still(session: glovebox.Session) -> None:
    """An app may go on filling its window long after it first looks quiet."""
    deadline, earlier = time.monotonic() + _PATIENCE_SECONDS, None
    while time.monotonic() < deadline:
        # There is no read between a splash screen and the next window.
        read = session.run(WHOLE_READ).value
        if read and read == earlier:
            return
        earlier = read
        time.sleep(_STILL_SECONDS)
