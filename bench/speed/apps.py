"""The apps, and the step that is taken in each."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Literal

from bench import launch
from testbed import Desktop


class App(ABC):
    """Starts the app. `desktop.close_apps` ends it."""

    name: str
    action: Literal["click", "set", "down"]
    """Click `button`, set the first text field to the effect, or press the Down key."""
    button = ""
    shows_effect_as_label = False
    landmarks: list[str]
    """What a whole read must hold."""

    def __init__(self, desktop: Desktop, folder: Path) -> None:
        self.desktop, self.folder = desktop, folder
        self.pid = self._start(folder)
        self.window = self._window()
        self._steps = count(1)

    @abstractmethod
    def _start(self, folder: Path) -> int: ...

    @abstractmethod
    def effects(self) -> Iterator[str]:
        """Readies the app for a turn. Gives, for each step, a text that it shows only after it."""

    def _window(self) -> int:
        return int(self.desktop.run("xdotool", "getactivewindow"))

    def _open(self, program: str, title: str) -> int:
        pid: int = self.desktop.spawn(program).pid
        self.desktop.run("xdotool", "windowactivate", "--sync", self.desktop.wait_for_window(title))
        return pid


class Calculator(App):
    name, action, button = "Calculator", "click", "7"
    landmarks = ["Undo", "mod"]

    def _start(self, folder: Path) -> int:
        return self._open("gnome-calculator", "Calculator")

    def effects(self) -> Iterator[str]:
        self.desktop.run("xdotool", "key", "Escape", "1")
        return ("1" + "7" * presses for presses in count(1))


class Gallery(App):
    name, action = "Widget gallery", "set"
    landmarks = ["Page 3", "togglebutton", "Andrea"]

    def _start(self, folder: Path) -> int:
        return self._open("gtk3-widget-factory", "gtk3-widget-factory")

    def effects(self) -> Iterator[str]:
        return (f"Entry number {step}" for step in self._steps)


class WebPage(App):
    name, action, button = "Web page", "click", "Count"
    shows_effect_as_label = True
    is_launched = False
    _NODES_IN_ROW = 5

    def __init__(self, desktop: Desktop, folder: Path, nodes: int = 2000) -> None:
        # The browser's own nodes make up the rest. With more, the page would pass xa11y's cap.
        self._rows = nodes * 93 // 100 // self._NODES_IN_ROW
        self.landmarks = ["Count", "Order 1", f"Ship {self._rows}"]
        super().__init__(desktop, folder)

    def _start(self, folder: Path) -> int:
        rows = "".join(
            f'<div role=listitem><a href="#{n}">Order {n}</a>'
            f'<input type=checkbox aria-label="Paid {n}"><button>Ship {n}</button></div>'
            for n in range(1, self._rows + 1)
        )
        page = folder / "orders.html"
        page.write_text(
            "<!doctype html><title>Orders</title><script>let n = 0</script>"
            '<button onclick="total.textContent = `Counted ${++n} times`">Count</button>'
            f"<p id=total>Counted 0 times</p><div role=list>{rows}</div>"
        )
        opened = (page.as_uri(), "Orders", launch.DEBUGGING_PORT)
        return launch.chromium(self.desktop, folder, *opened, by_glovebox=self.is_launched)

    def effects(self) -> Iterator[str]:
        return (f"Counted {step} times" for step in self._steps)


class LaunchedPage(WebPage):
    """glovebox has started its browser, and so reads it through DevTools."""

    name, is_launched = "Launched page", True

    def _window(self) -> int:
        """What glovebox launches isn't made active."""
        search = ["xdotool", "search", "--sync", "--onlyvisible", "--pid", self.pid]
        return int(self.desktop.run(*search).split()[0])


class Spreadsheet(App):
    name, action = "Spreadsheet", "down"
    landmarks = ["Bold", "Sheet", '"A1"']

    def _start(self, folder: Path) -> int:
        rows = [[n, f"Item {n}", n * 3] for n in range(1, 1001)]
        return launch.spreadsheet(self.desktop, folder / "stock.csv", rows)

    def effects(self) -> Iterator[str]:
        self.desktop.run("xdotool", "key", "ctrl+Home")
        return (f"A{row}" for row in count(2))


APPS: list[type[App]] = [Calculator, Gallery, WebPage, LaunchedPage, Spreadsheet]
