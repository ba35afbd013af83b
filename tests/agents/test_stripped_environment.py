"""The MCP server finds the person's desktop even if its client passes on next to no variables."""

import json
import os
import subprocess
import sys

import pytest

from testbed import wait_until
from testbed.cli import GLOVEBOX

# The SDK's client passes on only HOME, PATH and the like, unless it is told otherwise.
CLIENT = """
import asyncio, sys
from mcp import Client, StdioServerParameters

async def main():
    async with Client(StdioServerParameters(command=sys.argv[1], args=["mcp"])) as client:
        result = await client.call_tool("js", {"code": sys.argv[2]})
        assert not result.is_error, result.content

asyncio.run(main())
"""
SHOW_FOUND = """
import json, os
from glovebox._desktop.inherited import stripped_variables
print(json.dumps(stripped_variables(os.environ)))
"""


def test_the_server_reaches_an_app_on_the_desktop_of_its_client(desktop, allow, home, tmp_path):
    allow("org.xfce.mousepad")
    note = tmp_path / "note.txt"
    note.touch()
    editor = desktop.spawn("mousepad", "--disable-server", note)
    desktop.wait_for_window("note.txt")
    script = f"""const app = await gb.getApp({editor.pid});
        await app.typeText("found"); await app.pressKey("ctrl+s")"""
    env = os.environ | {"HOME": str(tmp_path)}
    del env["GLOVEBOX_DESKTOP"]
    subprocess.run([sys.executable, "-c", CLIENT, GLOVEBOX, script], env=env, check=True)
    wait_until(lambda: note.read_text().strip() == "found", "the saved text")
    assert "typeText" in (home / "actions.log").read_text()


def found_below(*environments):
    """What a process finds whose ancestors have those variables. The last are its own."""
    command = []
    for variables in environments:
        command += ["env", "-i", *variables.split(), "/bin/sh", "-c", '"$@"; true', "-"]
    done = subprocess.run([*command, sys.executable, "-c", SHOW_FOUND], capture_output=True)
    found = json.loads(done.stdout)
    return {name: found[name] for name in found.keys() & {"DISPLAY", "XAUTHORITY", "API_KEY"}}


@pytest.mark.linux
def test_a_desktop_is_taken_whole_from_one_ancestor():
    far, near = "DISPLAY=:901 XAUTHORITY=far", "DISPLAY=:902 API_KEY=private"
    assert found_below(far, "", "") == {"DISPLAY": ":901", "XAUTHORITY": "far"}
    assert found_below(far, near, "") == {"DISPLAY": ":902"}
    assert found_below(far, near, "DISPLAY=:903") == {}
