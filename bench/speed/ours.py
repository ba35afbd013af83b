"""glovebox as a contestant."""

import json
import os
from contextlib import ExitStack

from bench import product
from bench.speed.apps import App
from bench.speed.contestant import McpContestant, Sample
from bench.speed.results import OURS, OURS_WITHOUT_TIMERS

_WHOLE = "await app.getAXState({maxTokens: 1e6})"
# The peers' reads hold a document's toolbars, so their fold is opened.
_WITH_TOOLBARS = rf"""
    for (const [, root] of ({_WHOLE}).matchAll(/… toolbars: getAXState\(.root:(\d+)/g))
        await app.getAXState({{root: Number(root), maxTokens: 1e6}})
"""


class Glovebox(McpContestant):
    name = OURS

    @classmethod
    def suits(cls, app: App) -> bool:
        return True

    def _start(self, stack: ExitStack) -> None:
        stack.callback(product.stop_all)
        product.allow_running_apps(self.app.desktop)
        self._serve(stack, self._command())
        self._js("await gb.listApps()")

    def _command(self) -> list[str]:
        return product.MCP_COMMAND

    def first_read(self) -> Sample:
        attach = f"const app = await gb.getApp({self.app.pid}, {{emit: false}});"
        return self._js(attach + _WITH_TOOLBARS)

    def read_again(self) -> Sample:
        return self._js(_WHOLE)

    def aim(self, first_read: str) -> None:
        queries = {
            "click": f"{{role: 'button', name: /^{self.app.button}\\b/}}",
            "set": "{role: 'text field', nth: 0}",
        }
        if query := queries.get(self.app.action):
            self._index = int(self._js(f"(await app.find({query})).index").text)

    def step(self, effect: str) -> Sample:
        """One call, and no second look: a stale diff is a failure."""
        return self._js(self._action(effect))

    def known_step(self, effect: str) -> Sample:
        field = "name" if self.app.shows_effect_as_label else "value"
        wait = f"void await app.waitFor({{{field}: {json.dumps(effect)}, exact: true}})"
        return self._js(f"{self._action(effect)}; {wait}")

    def round_trip(self) -> Sample:
        return self._js("1")

    def _action(self, effect: str) -> str:
        match self.app.action:
            case "click":
                return f"await app.click({self._index})"
            case "set":
                return f"await app.setValue({self._index}, {json.dumps(effect)})"
            case "down":
                return "await app.pressKey('Down')"

    def _js(self, code: str) -> Sample:
        """A long result comes in parts, which all count."""
        parts = [self._call("js", code=code)]
        while "gb.more()" in parts[-1].text:
            parts.append(self._call("js", code="gb.more()"))
        return Sample("\n".join(it.text for it in parts), sum(it.seconds for it in parts))


class GloveboxWithoutTimers(Glovebox):
    """Its helper can't see what the app's main loop waits for, as under Yama or on macOS."""

    name = OURS_WITHOUT_TIMERS
    counts_tokens = False

    @classmethod
    def suits(cls, app: App) -> bool:
        # Only root can mount over the file.
        return os.geteuid() == 0

    def _command(self) -> list[str]:
        # The helper must start anew, inside the namespace.
        product.stop_all()
        hide = f'mount --bind /dev/null /proc/{self.app.pid}/syscall && exec "$@"'
        return ["unshare", "--mount", "sh", "-c", hide, "sh", *product.MCP_COMMAND]
