"""Where the focus follows the mouse, it follows the person's and never a script's."""

import time
from functools import partial

import pytest

from testbed import wait_until
from testbed.apps import Probe
from testbed.stage import Stage
from testbed.window_managers import WINDOW_MANAGERS, managed_desktop
from tests.support.tiers import wide_except

pytestmark = pytest.mark.linux
# Longer than any window manager's delay between an entry and its change of focus.
FOCUS_DELAY = 0.5


def stage_under(manager, folder):
    return Stage("gtk3", folder, desktop=partial(managed_desktop, manager, follows_mouse=True))


@pytest.mark.parametrize("manager", wide_except("openbox", WINDOW_MANAGERS))
def test_the_person_types_on_after_each_gesture(manager, tmp_path):
    with stage_under(manager, tmp_path) as stage:
        before, typed = stage.persons_view(), ""
        for letter, call in {
            "a": 'hover("Hover here")',
            "b": 'click("Press")',
            "c": 'rightClick("Tag"); await app.click("Remove tag")',
            "d": 'click("Ask"); await app.click("Cancel")',
        }.items():
            stage.run(f"await app.{call}")
            time.sleep(FOCUS_DELAY)
            stage.person.type(letter)
            stage.cover.wait("text", "change", value=(typed := typed + letter))
        assert stage.persons_view() == before
        assert stage.probe.events("window", "key") == []
        assert stage.probe.events("hover", "enter")


@pytest.mark.wide
def test_a_menu_that_closes_over_a_third_window_leaves_it_unfocused(tmp_path):
    with (
        stage_under("openbox", tmp_path) as stage,
        Probe("tk", tmp_path, stage.desktop.env, title="Third"),
    ):
        person, third = stage.person, stage.desktop.wait_for_window("Third")
        stage.desktop.run("wmctrl", "-ir", third, "-b", "add,maximized_vert,maximized_horz")
        person.xdotool("windowraise", stage.window)
        person.switch_to(stage.cover_window)
        # The menu hangs over the probe's right edge, where the third window is next below it.
        stage.run(f"""
            await app.rightClick({stage.probe.point("context", 85, 18)});
            await app.hover("Remove tag");
            await app.pressKey("Escape");
        """)
        time.sleep(FOCUS_DELAY)
        assert person.active_window() == stage.cover_window


@pytest.mark.wide
def test_the_persons_own_mouse_still_takes_the_focus_to_the_app(tmp_path):
    with stage_under("i3", tmp_path) as stage:
        stage.run('await app.click("Name")')
        # Until then the script's pointer is in the window, and X reports no second entry.
        time.sleep(1.5)
        stage.person.move(*stage.probe.point("entry"), stage.window)
        wait_until(lambda: stage.person.active_window() == stage.window, "the focus to follow")
        stage.person.type("mine")
        stage.probe.wait("entry", "change", value="mine")
