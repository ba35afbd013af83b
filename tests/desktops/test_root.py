"""In a container, glovebox usually runs as root."""

import os
import shlex

import pytest

from testbed.apps import web_probe
from tests.support.helper import install

pytestmark = [pytest.mark.linux, pytest.mark.wide]


def test_chromium_as_root_says_what_to_do_and_that_works(private_desktop, session, cli, tmp_path):
    (tmp_path / "page.html").write_text("<button>Inside</button>")
    command = web_probe.command((tmp_path / "page.html").as_uri(), tmp_path / "profile", 1)
    command = [word for word in command if word != "--no-sandbox"]
    as_root = [] if os.geteuid() == 0 else ["unshare", "--map-root-user"]
    install(private_desktop.env(), "chromium", shlex.join(as_root + command).replace("'", '"'))
    message = session.run('await gb.getApp("chromium")').error.message
    assert "as another user than root" in message
    assert "glovebox launch --name NAME -- PROGRAM --no-sandbox" in message

    cli("launch", "--name", "browser", "--", *command, "--no-sandbox")
    found = session.run('await (await gb.getApp("browser")).waitFor("Inside", {timeout: 40000})')
    assert found.value["role"] == "button", found.text
