"""`glovebox trace export`."""

import os
import sys

import pytest

from testbed import Cli
from testbed.apps.buggy import GTK4, Project

pytestmark = [pytest.mark.linux, pytest.mark.wide]

PASSWORD = "correct horse"


@pytest.fixture
def project(cli, tmp_path):
    """With a recorded session: the bug is met, fixed and tried again, mostly by index."""
    project = Project(tmp_path)
    cli("launch", "--cwd", project.folder, "--", *GTK4)
    cli("trace", "start", "--session", "default")
    cli.run('await app.click("Add"); await app.click("Chatter")')
    project.fix()
    cli.run("await app.restart()")
    cli.run('await app.click("Subtract", {timeout: 0})', status=1)
    cli.run('await app.click((await app.find("Add")).index)')
    cli.run(f"""
        await app.click((await app.findAll({{role: "button", name: "Same"}}))[1]);
        await app.setValue(await app.find("Agree"), true);
        await app.setValue({{name: /^Pass/}}, "{PASSWORD}");
    """)
    cli.run("await gb.listApps()", "--session", "unrecorded")
    return project


def test_an_exported_test_passes_until_a_bug_is_back(cli, project, home):
    assert "unrecorded" not in cli("trace", "list").stdout
    assert not any(PASSWORD in call.read_text() for call in home.glob("traces/*/*.json"))
    cli("trace", "export", "--as", "pytest", "-o", project.folder / "test_counter.py")
    test = project.read("test_counter.py")
    assert not any(word in test for word in [PASSWORD, "Subtract", "Chatter", str(project.folder)])
    assert "Chatter" in cli("trace", "export", "--all").stdout
    cli("stop", "--all")

    def pytest_says(status):
        env = os.environ | {"PASSWORD": "another"}
        return Cli(sys.executable)(
            "-m", "pytest", cwd=project.folder, env=env, status=status
        ).stdout

    (project.folder / "total.txt").unlink()
    pytest_says(0)
    assert (project.read("total.txt"), project.read("password.txt")) == ("1", "another")
    project.replace("= total + 1", "= totl + 1")
    assert "NameError" in pytest_says(1)
    project.replace("= totl + 1", "= total + 1.5")
    assert "Total: 1.5" in pytest_says(1)


def test_an_exported_script_passes_until_the_bug_is_back(cli, project):
    cli("trace", "export", "--as", "js", "-o", project.folder / "counter.js")
    replay = ["run", "--session", "replay", "-f", project.folder / "counter.js"]
    cli.run('const password = "another"', "--session", "replay")
    cli(*replay)
    assert project.read("password.txt") == "another"
    project.replace("= total + 1", "= totl + 1")
    assert "NameError" in cli(*replay, status=1).stdout
