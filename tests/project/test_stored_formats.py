"""What a release stored must open whole in every later one.

`stored/1` is a glovebox folder with version 1 of each format. `stored/2` has version 2 of the
action log and of traces. They are never edited: a new version gets a new folder.
"""

import html
import json
import shutil
from pathlib import Path

import pytest

from glovebox._desktop.helper import run_helper

SAMPLE = Path(__file__).with_name("stored") / "1"


@pytest.fixture(autouse=True)
def old_home(home):
    shutil.copytree(SAMPLE, home, dirs_exist_ok=True)


def test_the_config(home):
    settings = json.loads(run_helper(str(home), "config"))
    assert (settings["foreground"], settings["approval_timeout"]) == ("never", 120)


def test_the_approvals_even_after_a_new_one(cli):
    cli("allow", "example.new")
    found = {app["id"].lower(): app["decision"] for app in json.loads(cli("apps", "--json").stdout)}
    assert found["org.gnome.calculator"] == found["example.new"] == "allow"
    assert found["org.xfce.mousepad"] == "deny"


def test_the_action_log(cli):
    stored = list(map(json.loads, (SAMPLE / "actions.log").read_text().splitlines()))
    assert list(map(json.loads, cli("log", "--json").stdout.splitlines())) == stored
    assert [line.partition("Calculator ")[2] for line in cli("log").stdout.splitlines()] == [
        "launch",
        'setValue 1 button "7" (text withheld) FAILED not_ready',
        "click [40, 330] x2 [background]",
        'typeText "×6=" [background]',
    ]


def test_an_action_log_with_lines_of_both_versions(cli, home):
    with (home / "actions.log").open("a") as log:
        log.write((SAMPLE.with_name("2") / "actions.log").read_text())
    assert [line.partition("Calculator ")[2] for line in cli("log").stdout.splitlines()][3:] == [
        'typeText "×6=" [background]',
        "launch",
        "typeText (4 characters) [background]",
        'typeText "+1=" [background]',
        "quit agreed",
    ]


def test_the_trace(cli):
    assert "Recording every session, without frames." in cli("trace", "list").stdout
    page = cli("trace", "--session", "default", "-o", "-").stdout
    for fact in ["3 calls · 2 actions · 1 failed", "The script is withheld", 'class="cursor"']:
        assert fact in page
    for path in SAMPLE.glob("traces/*/*.json"):
        call = json.loads(path.read_text())
        parts = call["output"] + call["frames"]
        for text in filter(None, [call["code"], *(p[k] for p in parts for k in ("text", "png"))]):
            assert all(html.escape(line) in page for line in text.splitlines())


def test_a_trace_of_version_2_opens_and_exports(cli, home):
    shutil.rmtree(home / "traces")
    shutil.copytree(SAMPLE.with_name("2") / "traces", home / "traces")
    page = cli("trace", "--session", "default", "-o", "-").stdout
    for fact in ["3 calls · 2 actions · 1 failed", "The tree before typeText", "Nothing matches"]:
        assert fact in page
    assert 'type_text("*6=")' in cli("trace", "export", "--session", "default").stdout
