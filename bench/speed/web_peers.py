"""Playwright and its MCP server, on the same Chromium window as the other contestants."""

import re
import subprocess
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from bench import ROOT, launch
from bench.speed.apps import App, WebPage
from bench.speed.contestant import Contestant, Failed, McpContestant, Sample, look_until, timed

MCP_PACKAGE = "@playwright/mcp@0.0.86"
_FOLDER = ROOT / ".tools/web-peers"


def install() -> None:
    options = ["--silent", "--no-audit", "--no-fund", "--ignore-scripts"]
    subprocess.run(["npm", "install", "--prefix", str(_FOLDER), *options, MCP_PACKAGE], check=True)


def connect(folder: Path, stack: ExitStack) -> Page:
    chromium = stack.enter_context(sync_playwright()).chromium
    return chromium.connect_over_cdp(launch.debugging_address(folder)).contexts[0].pages[0]


class Playwright(Contestant):
    name = "Playwright"
    counts_tokens = False

    @classmethod
    def suits(cls, app: App) -> bool:
        return isinstance(app, WebPage)

    def _start(self, stack: ExitStack) -> None:
        self._page = connect(self.app.folder, stack)

    def first_read(self) -> Sample:
        return timed(self._page.locator("body").aria_snapshot)

    def step(self, effect: str) -> Sample:
        """It reads nothing but the text that it was told to wait for."""

        def click_and_wait() -> str:
            self._page.get_by_text(self.app.button, exact=True).click()
            return f'"{self._page.get_by_text(effect, exact=True).text_content()}"'

        return timed(click_and_wait)


class PlaywrightMcp(McpContestant):
    name = "Playwright MCP"

    @classmethod
    def suits(cls, app: App) -> bool:
        return isinstance(app, WebPage)

    def _start(self, stack: ExitStack) -> None:
        command = [str(_FOLDER / "node_modules/.bin/playwright-mcp")]
        command += ["--cdp-endpoint", launch.debugging_address(self.app.folder)]
        command += ["--output-dir", str(self.app.folder / "playwright")]
        self._serve(stack, command)
        self._call("browser_tabs", action="list")

    def first_read(self) -> Sample:
        read = self._call("browser_snapshot")
        # It leaves plain text unquoted.
        return Sample(re.sub(r"(?m)(?<=: )(Counted .*)$", r'"\1"', read.text), read.seconds)

    def aim(self, first_read: str) -> None:
        if not (found := re.search(rf'button "{self.app.button}".*?\[ref=(\w+)', first_read)):
            raise Failed("its read lacks the button")
        self._ref = found[1]

    def step(self, effect: str) -> Sample:
        return look_until(effect, self._call("browser_click", target=self._ref), self.first_read)
