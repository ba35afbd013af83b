"""What glovebox stores or writes holds no secret by default, or is for its owner alone."""

import stat
from pathlib import Path

import pytest

from testbed import wait_until
from testbed.apps.buggy import GTK4, Project
from tests.support.helper import install, logged

pytestmark = pytest.mark.linux

CARD = "4111 1111 1111 1111"
TOKEN = "tok_9f8e7d6c5b4a"


@pytest.fixture
def project(cli, tmp_path):
    return Project(tmp_path)


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def test_the_log_says_how_much_text_was_entered_and_a_setting_says_which(cli, home, js, tmp_path):
    (notes := tmp_path / "notes.txt").touch()
    js(f'const app = await gb.getApp("Mousepad", {{open: "{notes}"}})')
    script = f"""
        await app.setValue({{role: "text area"}}, "{CARD}");
        await app.selectText({{role: "text area"}}, "{CARD[:9]}");
        await app.pressKey("7");
        await app.typeText("{TOKEN}");
        await app.paste("{TOKEN}");
        await app.pressKey("ctrl+s");
        await app.resize(900, 800);
    """
    js(script)
    wait_until(lambda: notes.read_text() == f"7{TOKEN}{TOKEN}{CARD[9:]}", "the saved text")
    assert not any(text in (home / "actions.log").read_text() for text in (CARD[:9], TOKEN))
    assert [(it["action"], it.get("characters"), it.get("text")) for it in logged(home)[1:]] == [
        ("setValue", 19, None),
        ("selectText", 9, None),
        ("pressKey", 1, None),
        ("typeText", 16, None),
        ("paste", 16, None),
        ("pressKey", None, "ctrl+s"),
        ("resize", None, None),
    ]
    assert "(19 characters)" in cli("log").stdout

    (home / "config.toml").write_text("log_text = true")
    js(script)
    assert logged(home)[8]["text"] == CARD


def test_the_log_has_a_url_without_its_credentials_or_query(js, home, private_desktop, project):
    url = f"http://ann:hunter2@127.0.0.1:9/pay?token={TOKEN}#{TOKEN}"
    (starter := project.folder / "start").write_text(
        f'#!/bin/sh\ncd {project.folder}; echo "$1" > url.txt; exec {" ".join(GTK4)}'
    )
    starter.chmod(0o755)
    install(private_desktop.env(), "viewer", f"{starter} %u")
    js(f'await gb.getApp("viewer", {{open: "{url}"}})')
    assert project.read("url.txt") == f"{url}\n"
    assert [line["target"] for line in logged(home)] == ["http://127.0.0.1:9/pay"]


@pytest.mark.wide
def test_an_export_has_no_variables_value_and_pages_and_images_are_private(cli, project):
    project.fix()
    project.replace('f"Total: {total}"', "os.environ['TOKEN']")
    cli("trace", "start")
    variables = ["--env", f"TOKEN={TOKEN}", "--env", "MODE=fast"]
    cli("launch", "--cwd", project.folder, *variables, "--", *GTK4, umask=0)
    assert TOKEN in cli.run(f'await app.click("Add"); await app.setValue("Name", "a {TOKEN}")')
    test, script = (cli("trace", "export", "--as", kind).stdout for kind in ("pytest", "js"))
    assert not any(value in test + script for value in (TOKEN, "fast"))
    assert 'env={"MODE": os.environ["MODE"], "TOKEN": os.environ["TOKEN"]}' in test
    assert 'env_token = os.environ["TOKEN"]' in test and '"a " + env_token' in test
    assert '--env=MODE="$MODE" --env=TOKEN="$TOKEN"' in script

    (page := project.folder / "trace.html").touch(0o644)
    cli("trace", "-o", page)
    image = cli.run("await app.getScreenshot()").partition("Image: ")[2].splitlines()[0]
    assert mode(page) == mode(image) == 0o600
