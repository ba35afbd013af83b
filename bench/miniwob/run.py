"""Plays episodes in one browser."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import glovebox
from bench import launch, product
from bench.miniwob import pages
from testbed import Desktop
from testbed.apps.firefox import FIREFOX_ENV, firefox_command

BROWSERS = {"devtools": "Chromium by DevTools", "chromium": "Chromium", "firefox": "Firefox"}
SCRIPTS = {path.stem: path for path in sorted(Path(__file__).with_name("scripts").glob("*.js"))}
_PRELUDE = Path(__file__).with_name("prelude.js")
_FIRST_TITLE = "Click Test Task"
_SCRIPT_SECONDS = 110
_REWARD_SECONDS = 3


@dataclass(frozen=True)
class Episode:
    task: str
    seed: int
    reward: float | None
    result: glovebox.Result

    @property
    def passed(self) -> bool:
        return self.reward == 1 and self.result.error is None

    @property
    def failed_silently(self) -> bool:
        """Every call reported success, and the task wasn't done."""
        return not self.passed and self.result.error is None


def needs_image(task: str) -> bool:
    return re.search(r"getScreenshot|findText|ocr:", SCRIPTS[task].read_text()) is not None


class Player:
    def __init__(self, session: glovebox.Session, episodes: pages.Episodes) -> None:
        self.session, self.episodes = session, episodes

    def play(self, task: str, seed: int) -> Episode:
        self.episodes.load(task, seed)
        script = _PRELUDE.read_text() + SCRIPTS[task].read_text()
        result = self.session.run(script, timeout=_SCRIPT_SECONDS)
        return Episode(task, seed, self.episodes.reward(_REWARD_SECONDS), result)


@contextmanager
def player(browser: str) -> Iterator[Player]:
    """On a desktop of its own. In scripts, the browser is `app`."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        pages.serve() as episodes,
        Desktop() as desktop,
    ):
        if browser != "firefox":
            page = (episodes.first_url, _FIRST_TITLE)
            pid = launch.chromium(desktop, Path(folder), *page, by_glovebox=browser == "devtools")
        else:
            command = firefox_command(episodes.first_url, Path(folder) / "profile")
            pid = desktop.spawn(*command, env=FIREFOX_ENV).pid
            desktop.wait_for_window(_FIRST_TITLE)
        product.allow_running_apps(desktop)
        with glovebox.Session(desktop="current", env=desktop.env) as session:
            bound = session.run(f"const app = await gb.getApp({pid}, {{emit: false}})")
            if bound.error:
                raise RuntimeError(bound.text)
            yield Player(session, episodes)
