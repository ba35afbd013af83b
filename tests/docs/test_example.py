"""The README's example by every way in, on a private desktop and on one that was running."""

import asyncio
import json
import os
import subprocess
from pathlib import Path

import pytest

import glovebox
from testbed import ROOT
from testbed.cli import GLOVEBOX
from testbed.processes import processes
from tests.support.example import MULTIPLY, OPEN, check_diff, check_tree, run_example
from tests.support.mcp_client import mcp_client

INSPECTOR = ROOT / ".tools/inspector/node_modules/@modelcontextprotocol/inspector-cli/build"


@pytest.fixture
def calculator_is_there(either_desktop, ready_home):
    """Afterwards, X itself must list the calculator on that desktop."""
    yield
    search = ["xdotool", "search", "--onlyvisible", "--name", "^Calculator$"]
    subprocess.run(search, env=either_desktop, check=True, capture_output=True)


def inspect(*arguments):
    # It finds its own package.json only from this folder.
    command = ["node", "index.js", GLOVEBOX, "mcp", *arguments]
    return json.loads(subprocess.check_output(command, cwd=INSPECTOR, timeout=180))


def test_from_the_shell(calculator_is_there, cli):
    run_example(cli.run)


def test_from_python(calculator_is_there, js):
    run_example(lambda code: js(code).text)


def test_from_the_sdk_client(calculator_is_there):
    with mcp_client() as client:
        run_example(client.run)
        (image,) = [
            part
            for part in client.call("js", code="await calc.getScreenshot()").content
            if part.type == "image"
        ]
    assert image.mime_type == "image/png"
    assert image.data.startswith("iVBORw0KGgo")


@pytest.mark.wide
def test_from_the_inspector(calculator_is_there):
    # Each run of the Inspector is one call, so the example goes in one.
    code = f"code={OPEN}; {MULTIPLY}"
    result = inspect("--method", "tools/call", "--tool-name", "js", "--tool-arg", code)
    assert not result["isError"], result
    text = "\n".join(part["text"] for part in result["content"])
    second_header = text.rindex("\nCalculator")
    check_tree(text[:second_header])
    check_diff(text[second_header + 1 :])


def test_the_inspector_lists_the_tools(home):
    tools = inspect("--method", "tools/list")["tools"]
    assert [tool["name"] for tool in tools] == ["js", "js_reset"]


@pytest.mark.linux
def test_from_asyncio_and_closing_ends_the_desktop(home):
    async def example():
        async with glovebox.AsyncSession() as session:
            check_tree((await session.run(OPEN)).text)
            check_diff((await session.run(MULTIPLY)).text)
            assert processes(home, "Xvfb")

    asyncio.run(example())
    assert not processes(home, "Xvfb")
    assert not processes(home, "gnome-calculator")


@pytest.mark.linux
@pytest.mark.wide
def test_the_demo_needs_no_display(home):
    env = {name: value for name, value in os.environ.items() if name != "GLOVEBOX_DESKTOP"}
    env["PATH"] = f"{Path(GLOVEBOX).parent}:{env['PATH']}"
    output = subprocess.check_output([ROOT / "scripts/demo.sh"], env=env, text=True)
    _, tree, diff = (call.partition("\n")[2] for call in output.split("$ glovebox run"))
    check_tree(tree)
    check_diff(diff)
    # With no display and nothing set, a later command finds the demo's desktop by itself.
    again = [GLOVEBOX, "run", "--session", "demo", "await calc.getAXState()"]
    assert "no change" in subprocess.check_output(again, env=env, text=True).lower()
