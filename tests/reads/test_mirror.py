"""The helper's mirror of a tree stays equal to a fresh walk, whatever is done to the app."""

import json
import random

import pytest

from bench import mirror
from bench.mirror import ACTIONS_BETWEEN_AUDITS
from testbed.apps import CHROMIUM, Probe, form

ACTIONS = 250


class Moves:
    """Each gives a few actions, after which no menu or dialog is open."""

    def __init__(self, probe, toolkit):
        self._point = probe.point
        # Firefox's address bar is one too, and Qt names it after its value.
        self._combo = {"role": "combo box"} | ({"name": "Colour"} if toolkit == "firefox" else {})
        self._random = random.Random(toolkit)

    def actions(self):
        moves = [getattr(self, name) for name in vars(Moves) if name.startswith("move_")]
        actions = []
        while len(actions) < ACTIONS:
            actions += self._random.choice(moves)()
        return [f"await app.{method}(...{json.dumps(values)});" for method, *values in actions]

    def _pick(self, *choices):
        return self._random.choice(choices)

    def _word(self):
        return "".join(self._random.choices("abc XYZ 123é語", k=self._random.randint(1, 6)))

    def _inside(self, widget):
        width, height = form.BOXES[widget][2:]
        x, y = self._random.randint(20, width - 30), self._random.randint(12, height - 12)
        return self._point(widget, x, y)

    def move_click(self):
        return [["click", self._point(self._pick("button", "pad"))]]

    def move_toggle(self):
        return [["click", {"role": "check box", "name": "Agree"}]]

    def move_hover(self):
        return [["hover", self._inside(self._pick("hover", "button", "table", "shelf"))]]

    def move_set_text(self):
        return [["setValue", {"role": "text field", "name": "Name"}, self._word()]]

    def move_set_number(self):
        role = self._pick("slider", "spin button")
        return [["setValue", {"role": role}, self._random.randint(0, 100)]]

    def move_choose(self):
        return [["setValue", self._combo, self._pick(*form.COLOURS)]]

    def move_edit(self):
        key = self._pick("BackSpace", "Home", "ctrl+a", "shift+Left", "ctrl+z")
        field = self._point(self._pick("entry", "password", "text"))
        return [["click", field], ["typeText", self._word()], ["pressKey", key]]

    def move_tab(self):
        return [["pressKey", self._pick("Tab", "shift+Tab")]]

    def move_slide(self):
        return [["drag", self._inside("slider"), self._inside("slider")]]

    def move_scroll(self):
        place = self._point(self._pick("table", "shelf"))
        return [["scroll", place, self._pick("up", "down"), self._pick(0.5, 1, 3)]]

    def move_select(self):
        place = self._point(self._pick("table", "shelf"), 40, self._random.randint(45, 110))
        return [["click", place], ["pressKey", self._pick("Down", "Up", "End", "Home")]]

    def move_dialog(self):
        return [
            ["click", {"role": "button", "name": "Ask"}],
            ["setValue", {"role": "text field", "name": "Answer"}, self._word()],
            ["click", {"role": "button", "name": self._pick("OK", "Cancel")}],
        ]

    def move_context_menu(self):
        item = {"role": "menu item", "name": self._pick(*form.CONTEXT_MENU)}
        return [["rightClick", self._point("context")], ["click", item]]

    def move_menu_bar(self):
        return [["menu", "File", *self._pick(["New"], ["Export", "As text"])]]


@pytest.mark.timeout(900)
@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "gtk-newest", "qt6", *CHROMIUM, "firefox"])
@pytest.mark.wide
def test_the_mirror_equals_a_fresh_walk_during_250_random_actions(
    toolkit, private_desktop, js, tmp_path
):
    with Probe(toolkit, tmp_path, private_desktop.env()) as probe:
        js(f"const app = await gb.getApp({probe.pid})")
        actions = Moves(probe, toolkit).actions()
        for done in range(0, len(actions), ACTIONS_BETWEEN_AUDITS):
            batch = "\n".join(actions[done : done + ACTIONS_BETWEEN_AUDITS])
            differences = js(f"{batch}\nawait app._audit()").value
            assert not differences, f"after {done} actions and\n{batch}\n{differences}"

        reached = {event["widget"] for event in probe.events()}
        assert reached >= {"check", "entry", "text", "slider", "spin", "combo", "dialog", "menu"}


@pytest.mark.wide
@pytest.mark.parametrize("toolkit", mirror.SUBJECTS)
def test_the_mirror_equals_a_fresh_walk_on_toolkits_with_no_probe(toolkit, home):
    assert mirror.first_difference(toolkit, 40) is None
