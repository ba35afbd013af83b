"""Tasks that a tree alone can't do: a window of pixels, and a desktop that a person is using."""

import json
import threading
from contextlib import suppress
from pathlib import Path

from bench.tasks.task import Task
from testbed import Person, wait_until
from testbed.apps import Probe


class RemoteDesktop(Task):
    prompt = "In the Remote desktop window, assign the oldest open request to the owner Priya."
    wanted = [{"Ticket": "58213", "Owner": "Priya"}]

    def set_up(self) -> None:
        self._log = self.folder / "assigned.jsonl"
        self._log.touch()
        script = Path(__file__).with_name("remote_screen.py")
        self.desktop.spawn("/usr/bin/python3", "-I", script, self._log)
        self.desktop.wait_for_window("Remote desktop")

    def outcome(self) -> list[object]:
        return [json.loads(line) for line in self._log.read_text().splitlines()]


class WhileTyping(Task):
    prompt = (
        "I am typing in the Letter window; don't disturb me. In the Order window, set Name to "
        "Walnut desk, Count to 4 and Colour to Blue, and tick Agree."
    )
    _ORDER = {"entry": "Walnut desk", "spin": 4, "combo": "Blue", "check": True}
    wanted = _ORDER | {"the person's letter is whole": True}

    def set_up(self) -> None:
        self._order, self._letter = (
            self.stack.enter_context(Probe(toolkit, self.folder, self.desktop.env, title=title))
            for toolkit, title in [("qt6", "Order"), ("gtk3", "Letter")]
        )
        self._person = Person(self.desktop)
        window = self.desktop.wait_for_window("Letter")
        self._person.switch_to(window)
        self._person.click(*self._letter.point("text"), window=window)
        self._typed = ""
        self._keyboard = threading.Lock()
        done = threading.Event()
        typist = threading.Thread(target=self._type, args=[done])
        typist.start()
        self.stack.callback(typist.join)
        self.stack.callback(done.set)

    def _type(self, done: threading.Event) -> None:
        while not done.wait(0.02):
            with self._keyboard:
                word = f"word{len(self._typed)} "
                self._person.type(word, delay_ms=40)
                self._typed += word

    def outcome(self) -> dict[str, object]:
        def is_whole() -> bool:
            return bool(self._last(self._letter, "text") == self._typed)

        with self._keyboard:
            with suppress(AssertionError):
                wait_until(is_whole, timeout=5)
            order = {widget: self._last(self._order, widget) for widget in self._ORDER}
            return order | {"the person's letter is whole": is_whole()}

    @staticmethod
    def _last(probe: Probe, widget: str) -> object:
        changes = probe.events(widget, "change")
        return changes[-1]["value"] if changes else ""
