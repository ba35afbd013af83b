"""A route that takes the person's focus, while they type. xterm takes input by no other route."""

import string
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from testbed import wait_until
from testbed.stage import Stage

pytestmark = pytest.mark.linux
TEXT = string.ascii_lowercase


@pytest.fixture(scope="module")
def shared_stage(tmp_path_factory):
    with Stage("tk", tmp_path_factory.mktemp("stage")) as stage:
        stage.typed = stage.folder / "typed"
        stage.allow("xterm")
        stage.desktop.spawn("xterm", "-e", f"stty raw -echo; cat >> {stage.typed}")
        wait_until(stage.typed.exists)
        stage.run("const terminal = await gb.getApp('xterm')")
        yield stage


@pytest.fixture
def stage(shared_stage):
    shared_stage.person.switch_to(shared_stage.cover_window)
    shared_stage.cover.mark()
    shared_stage.typed.write_text("")
    return shared_stage


@pytest.fixture
def pool():
    with ThreadPoolExecutor() as pool:
        yield pool


def persons_keys(stage):
    return "".join(event["key"] for event in stage.cover.events("window", "key"))


def begin_typing(stage, pool):
    typing = pool.submit(stage.person.type, TEXT, 120)
    stage.cover.wait("window", "key")
    return typing


@pytest.mark.parametrize("first", ["", "await terminal.activate();"], ids=["gesture", "activate"])
def test_the_foreground_waits_for_a_pause(stage, pool, first):
    typing = begin_typing(stage, pool)
    stage.run(first + "await terminal.typeText('12')")
    typing.result()
    assert persons_keys(stage) == TEXT
    wait_until(lambda: stage.typed.read_text() == "12", "the terminal to get the script's keys")


def test_its_own_keys_are_not_taken_for_the_persons(stage):
    said = stage.run("""
        await terminal.typeText("Ab".repeat(500));
        await terminal.pressKey("Escape", {durationMs: 100});
        await terminal.pressKey("shift", {durationMs: 1200});
    """).text
    wait_until(lambda: stage.typed.read_text() == "Ab" * 500 + "\x1b", "all the script's keys")
    assert "The person" not in said


def test_a_gesture_gives_the_focus_back_when_the_person_resumes(stage, pool):
    running = pool.submit(stage.session.run, "await terminal.pressKey('1', {durationMs: 20000})")
    wait_until(stage.typed.read_text)
    stage.person.press("a")
    assert "The person resumed" in running.result().error.message
    stage.person.type(TEXT)
    wait_until(lambda: persons_keys(stage) == TEXT, "the person's window to get the rest")


def test_the_person_may_switch_apps_during_the_wait_and_end_it_with_escape(stage, pool):
    stage.person.xdotool("keydown", "shift")
    running = pool.submit(stage.session.run, "await terminal.typeText('12')")
    time.sleep(1.5)
    stage.person.switch_to(stage.window)
    stage.person.press("Escape")
    stage.person.xdotool("keyup", "shift")
    assert "The person pressed Escape" in running.result().error.message
    assert stage.typed.read_text() == ""


@pytest.mark.wide
def test_nothing_is_sent_if_the_person_never_pauses(stage):
    stage.person.xdotool("keydown", "ctrl")
    result = stage.session.run("await terminal.typeText('12')")
    stage.person.xdotool("keyup", "ctrl")
    assert result.error.kind == "not_ready", result.text
    assert "didn't pause" in result.error.message
    assert stage.person.active_window() == stage.cover_window
    assert stage.typed.read_text() == ""
