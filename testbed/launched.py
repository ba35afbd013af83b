"""Chromium as `glovebox launch` starts it, which gives it the DevTools pipe."""

import json
import os
import secrets

import psutil

from testbed.cli import Cli


def launch_browser(command, env):
    """On the desktop that `env` names. Gives its process, which leads a group of its own."""
    name, cli = f"browser-{secrets.token_hex(4)}", Cli()
    if "GLOVEBOX_DESKTOP_FILES" in env:
        options = {"env": os.environ | {"GLOVEBOX_DESKTOP": "private"}}
    else:
        options = {"env": env | {"GLOVEBOX_DESKTOP": "current"}}
        cli("allow", "chromium", **options)
    cli("launch", "--session", name, "--name", name, "--", *command, **options)
    pid = json.loads(cli.run("app.pid", "--session", name, "--json", **options))["value"]
    cli("reset", name, **options)
    return Launched(pid)


class Launched(psutil.Process):
    """Answers as a child of ours would. Its exit status isn't known, and is given as 0."""

    @property
    def returncode(self):
        return self.poll()

    def poll(self):
        return None if self.is_running() else 0

    def wait(self, timeout=None):
        super().wait(timeout)
        return 0
