"""`typeText` gives the exact text, whatever the state of the person's keyboard."""

import json
import random
import string

import pytest

from testbed.apps import TOOLKITS
from testbed.stage import Stage
from tests.support.tiers import wide_except

pytestmark = pytest.mark.linux
ALPHABETS = [
    string.ascii_letters * 4 + string.digits + string.punctuation + " " * 30 + "\t\n" * 6,
    "àâäçéèêëîïôöùûüÿñßøåÀÄÇÉÖÜÑœŒšžłő€£§°µ²^`´¨“”—…",
    "αβγΩдЖяї",
    [chr(code) for code in range(0x4E00, 0x4F00)] + list("かなカナ한글。"),
    [chr(code) for code in range(0x1F600, 0x1F640)] + list("✓☃"),
]


def mixed_text(seed, length):
    chance = random.Random(seed)
    alphabets = chance.choices(ALPHABETS, [70, 15, 3, 8, 4], k=length)
    return "".join(map(chance.choice, alphabets))


@pytest.fixture(scope="module", params=wide_except("gtk3", TOOLKITS))
def stage(request, tmp_path_factory):
    with Stage(request.param, tmp_path_factory.mktemp("stage")) as stage:
        yield stage


def type_and_check(stage, text):
    keymap = stage.keymap()
    stage.probe.mark()
    stage.clear("text")
    stage.run(f"await app.typeText({json.dumps(text)})", timeout=240)
    stage.probe.wait("text", "change", value=text, timeout=60)
    assert stage.keymap() == keymap


@pytest.mark.parametrize(("layout", "caps_lock"), [("us", True), ("de", False), ("fr", True)])
@pytest.mark.wide
def test_5000_mixed_characters_arrive_exactly(stage, layout, caps_lock):
    stage.desktop.run("setxkbmap", layout)
    if caps_lock:
        stage.person.press("Caps_Lock")
    try:
        type_and_check(stage, mixed_text(layout, 5000))
        stage.cover.mark()
        stage.person.press("28")  # The T key, in all three.
        stage.cover.wait("window", "key", key="T" if caps_lock else "t")
    finally:
        if caps_lock:
            stage.person.press("Caps_Lock")


def test_the_keys_follow_a_change_of_layout(stage):
    for layout in ["us", "fr", "de"]:
        stage.desktop.run("setxkbmap", layout)
        type_and_check(stage, f"qawzy {layout}")


def test_a_layout_without_latin_letters_still_takes_text_and_shortcuts(stage):
    stage.desktop.run("setxkbmap", "ru")
    type_and_check(stage, mixed_text("first", 100))
    type_and_check(stage, mixed_text("second", 100))


def test_a_modifier_that_the_person_holds_stays_theirs(stage):
    stage.desktop.run("setxkbmap", "us")
    stage.person.xdotool("keydown", "ctrl")
    try:
        type_and_check(stage, "plain Text")
        stage.cover.mark()
        stage.person.press("F9")
        stage.cover.wait("window", "key", key="F9", modifiers=["ctrl"])
    finally:
        stage.person.xdotool("keyup", "ctrl")
