"""The desktop portal's file chooser is part of the app that asked for it. Nothing else of it is."""

import pytest

from testbed import wait_until
from testbed.apps import Probe
from testbed.compositors import COMPOSITORS
from testbed.portals import start_portal
from testbed.stage import Stage
from testbed.wayland_stage import NATIVE, X_CLIENT, WaylandStage

pytestmark = [pytest.mark.linux, pytest.mark.wide]
USE_PORTAL = {"GTK_USE_PORTAL": "1"}
TITLES = "(await {}.windows()).map((it) => it.title)"


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with Stage("gtk3", tmp_path_factory.mktemp("stage")) as stage:
        stage.portal = start_portal(stage.desktop, "gtk")
        yield stage


@pytest.fixture
def office(stage, tmp_path):
    with Probe("office-gtk3", tmp_path, stage.desktop.env | USE_PORTAL, title="Office") as probe:
        stage.desktop.wait_for_window("Office")
        stage.person.switch_to(stage.cover_window)
        stage.attach("office", probe)
        yield probe


def choose_both(stage, probe, folder):
    old, new = folder / "old näme.txt", folder / "new.txt"
    old.touch()
    for button, path in [("Open", old), ("Save", new)]:
        stage.run(f"await office.click('{button}'); await office.chooseFile('{path}')", timeout=60)
        probe.wait(button, "file", value=str(path))


def test_a_file_is_chosen_in_the_background(stage, office, tmp_path):
    before = len(stage.actions())
    choose_both(stage, office, tmp_path)
    assert "foreground" not in {action["route"] for action in stage.actions()[before:]}
    assert stage.person.active_window() == stage.cover_window


def test_the_chooser_is_a_window_of_its_own_app_alone(stage, office):
    opened = stage.run("await office.click('Open'); void await office.waitFor('Cancel')")
    assert 'window 1 "Open"' in opened.text
    chooser = stage.desktop.wait_for_window("^Open$")
    assert int(stage.person.xdotool("getwindowpid", chooser)) == stage.portal.pid
    assert stage.run(TITLES.format("office")).value == ["Office", "Open"]
    assert stage.run(TITLES.format("app")).value == [stage.probe.title]
    closed = stage.run("await office.click('Cancel'); void await office.waitFor('Rotate')")
    assert 'window 0 "Office"' in closed.text
    office.wait("Open", "file", value="")


def test_a_question_of_the_same_process_stays_out_of_reach(stage, office):
    stage.run("await office.click('Open')")
    asking = stage.desktop.spawn(
        *["gdbus", "call", "--session", "--timeout=90"],
        "--dest=org.freedesktop.impl.portal.desktop.gtk",
        "--object-path=/org/freedesktop/portal/desktop",
        "--method=org.freedesktop.impl.portal.Access.AccessDialog",
        *["/request/camera", "''", "''", "'Use the camera?'", "''", "''", "{}"],
    )
    windows = ["xdotool", "search", "--onlyvisible", "--pid", stage.portal.pid]
    wait_until(lambda: len(stage.desktop.run(*windows).split()) == 2, "the question")
    assert stage.run(TITLES.format("office")).value == ["Office", "Open"]
    assert "camera" not in stage.run("await office.getAXState({disableDiffing: true})").text
    for action in ["pressKey('Return')", "click('Cancel', {timeout: 300})"]:
        assert "for the person" in stage.session.run(f"await office.{action}").error.message
    assert "for the person alone" in stage.session.run(f"await gb.getApp({stage.portal.pid})").text
    assert asking.poll() is None


@pytest.mark.parametrize("compositor", COMPOSITORS)
def test_a_file_is_chosen_under_wayland(compositor, tmp_path):
    with WaylandStage(COMPOSITORS[compositor], tmp_path) as stage:
        if compositor != "GNOME":
            start_portal(stage.desktop, "gtk")
        for kind, variables in {"launched": X_CLIENT, "native": NATIVE}.items():
            folder = tmp_path / kind
            with Probe("office-gtk3", folder, stage.desktop.env | variables | USE_PORTAL) as probe:
                stage.open("gtk3", native=True)
                stage.give_consent()
                stage.attach("office", probe)
                stage.run("await office.click('Open'); await office.waitFor('Cancel')")
                stage.person_types("mine")
                stage.run("await office.click('Cancel')")
                probe.wait("Open", "file", value="")
                choose_both(stage, probe, folder)
                stage.await_persons_focus()
