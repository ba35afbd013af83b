"""Tasks in Chromium. Each page posts what is submitted to a loopback server."""

import json
from pathlib import Path

from bench import launch
from bench.tasks.task import Task
from testbed.apps import web_probe

_PEOPLE = [
    {"name": f"{first} {last}", "age": str(20 + len(first) * len(last)), "team": team}
    for first, team in [("Zoë", "North"), ("Malik", "South"), ("Ines", "West"), ("Bo", "South")]
    for last in ["O'Neil", "Sato", "Müller", "da Silva", "Novak"]
]


class _InChromium(Task):
    def set_up(self) -> None:
        self._log = self.folder / "posted.jsonl"
        self._log.touch()
        page = Path(__file__).with_name(f"{self.name()}.html").read_text()
        page = page.replace("$PEOPLE", json.dumps(_PEOPLE))
        url = self.stack.enter_context(web_probe.serve_page(page, self._log))
        launch.chromium(self.desktop, self.folder, url, "Intranet")

    def outcome(self) -> list[object]:
        return [json.loads(line) for line in self._log.read_text().splitlines()]


class BulkEntry(_InChromium):
    prompt = (
        "The open intranet page lists 20 applicants. Register each of them with the form above "
        "the list, once, and in the order given."
    )
    wanted = _PEOPLE


class Wizard(_InChromium):
    prompt = (
        "On the open intranet page, book the Library room for 12 people with a projector, for "
        "the event “Spring review”."
    )
    wanted = [{"event": "Spring review", "room": "Library", "people": "12", "projector": "on"}]
