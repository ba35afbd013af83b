"""Random actions on the toolkits that have no probe app: the mirror must equal a fresh walk.

Each app runs on a private desktop of its own (Linux). The exit status is 1 if any differed.
"""

import argparse
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import glovebox
from bench import product
from glovebox._desktop.settings import write_config
from testbed import APPS
from testbed.calc import NO_TIPS, SETTINGS_FILE

NAME = "subject"
ACTIONS_BETWEEN_AUDITS = 4

# Actions after which no menu or dialog is open.
Move = list[str]


class Subject(NamedTuple):
    command: Callable[[Path], list[str | Path]]
    preparation: Move
    moves: list[Move]


def keys(*names: str) -> list[Move]:
    return [[f"pressKey('{name}')"] for name in names]


def click(role: str, name: str) -> str:
    return f"click({{role: '{role}', name: '{name}'}})"


def sheet(folder: Path) -> list[str | Path]:
    file = folder / "stock.csv"
    file.write_text("".join(f"{n},Item {n},{n * 3}\n" for n in range(200)))
    return ["localc", "--norestore", "--nologo", "--infilter=CSV:44,34,76", file]


def file_manager(folder: Path) -> list[str | Path]:
    for name in [".hidden", *(f"Note {n}.txt" for n in range(80))]:
        (folder / name).touch()
    return ["pcmanfm", folder]


def web_view(_: Path) -> list[str | Path]:
    return ["/usr/bin/python3", APPS / "webkit_view.py", (APPS / "pages/basket.html").as_uri()]


SUBJECTS = {
    "calc": Subject(
        sheet,
        # Cells far from the current one depend on it, and change with no event.
        [
            "waitFor({role: 'cell', name: 'A1', value: /./}, {timeout: 100000})",
            "setValue('F20', '=SUM(A1:C9)')",
            "pressKey('ctrl+Home')",
        ],
        [
            *keys("Down", "Up", "Right", "Left", "Delete", "shift+Down"),
            *keys("ctrl+b", "ctrl+z", "ctrl+Home"),
            [r"typeText('7\n')"],
            [r"typeText('Pear\t')"],
            ["scroll([400, 400], 'down', 0.2)"],
            ["scroll([400, 400], 'up')"],
        ],
    ),
    "gtk2": Subject(
        file_manager,
        ["waitFor('Note 0.txt')"],
        [
            *keys("Down", "Up", "Right", "End", "Home", "ctrl+a", "ctrl+h", "ctrl+1", "ctrl+4"),
            ["pressKey('ctrl+t')", "pressKey('ctrl+w')"],
            ["scroll([400, 250], 'down')"],
            ["scroll([400, 250], 'up')"],
            [click("menu", "View"), click("menu item", "Show Hidden")],
            ["menu('File', 'Create New', 'Folder')", "typeText('New')", click("button", "Cancel")],
        ],
    ),
    "swing": Subject(
        lambda _: ["java", APPS / "Orders.java"],
        [],
        [
            *keys("Tab", "shift+Tab"),
            *(
                [f"setValue({{role: 'combo box', name: 'Size'}}, '{size}')"]
                for size in ["Small", "Large"]
            ),
            *([click("list item", shop)] for shop in ["Harbour", "Market"]),
            ["setValue({role: 'text field', name: 'Item'}, 'Twine')"],
            [click("text field", "Item"), "typeText('aé')", "pressKey('BackSpace')"],
            [click("check box", "Gift")],
            [click("button", "Order")],
            [click("tab", "Stock"), "click('Nails')", "pressKey('Up')", click("tab", "Form")],
            ["menu('File', 'Clear')"],
        ],
    ),
    "webkit": Subject(
        web_view,
        ["waitFor('Reverse')"],
        [
            *keys("Tab", "shift+Tab"),
            *([click("button", name)] for name in ["Add", "Drop", "Reverse"]),
            ["setValue({role: 'text field', name: 'Ware'}, 'Twine')"],
            [click("text field", "Ware"), "typeText('aé')", "pressKey('BackSpace')"],
            [click("check box", "Show terms")],
            ["scroll([300, 300], 'down')"],
            ["scroll([300, 300], 'up')"],
            [click("tab", "Other"), click("tab", "Page")],
        ],
    ),
}


def first_difference(toolkit: str, count: int, every: int = 1) -> str | None:
    """Compares after `every` actions, and after the last. One that fails counts as a difference."""
    subject, choose = SUBJECTS[toolkit], random.Random(toolkit).choice
    actions = list(subject.preparation)
    while len(actions) < len(subject.preparation) + count:
        actions += choose(subject.moves)
    with tempfile.TemporaryDirectory() as folder, glovebox.Desktop() as desktop:
        write_config(desktop.env, SETTINGS_FILE, NO_TIPS)
        desktop.launch(subject.command(Path(folder)), name=NAME, timeout=120)
        desktop.session.run(f"const app = await gb.getApp('{NAME}')")
        for done, action in enumerate(actions):
            is_audited = (len(actions) - 1 - done) % every == 0
            audit = "await app._audit()" if is_audited else "null"
            result = desktop.session.run(f"await app.{action}; {audit}", timeout=120)
            if result.error or result.value:
                return f"After {done} actions and {action}:\n{result.text}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.mirror", description=__doc__)
    parser.add_argument("--actions", type=int, default=500)
    parser.add_argument("--toolkit", action="append", choices=SUBJECTS, help="may be repeated")
    options = parser.parse_args()
    differed = False
    with product.own_home():
        for toolkit in options.toolkit or SUBJECTS:
            difference = first_difference(toolkit, options.actions, ACTIONS_BETWEEN_AUDITS)
            print(f"{toolkit}: {difference or 'equal'}", flush=True)
            differed |= difference is not None
    return int(differed)


if __name__ == "__main__":
    sys.exit(main())
