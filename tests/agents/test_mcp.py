"""The MCP server: its tools, progress, cancelling, and a client that goes away."""

import json
import signal
import subprocess

import pytest

from testbed import wait_until
from testbed.processes import processes
from tests.support.mcp_client import mcp_client
from tests.support.scripts import COUNT_FOREVER, STANDS_STILL


@pytest.fixture(params=["auto", "legacy"])
def client(request, home):
    """A client of the newest protocol, then one that opens with `initialize`."""
    with mcp_client(mode=request.param) as connected:
        yield connected


def test_bindings_last_until_js_reset(client):
    tools = {tool.name: list(tool.input_schema["properties"]) for tool in client.tools()}
    assert tools == {"js": ["code", "timeout_ms"], "js_reset": []}
    assert client.run("const n = 41") == "(no output)"
    assert client.run("n + 1") == "42"
    assert not client.call("js_reset").is_error
    assert "n is not defined" in client.run("n", failing=True)


def test_a_bad_call_is_a_tool_error_that_names_the_cause(client):
    for tool, arguments, cause in [
        ("js", {}, "js needs `code`"),
        ("js", {"code": 7}, "js needs `code`"),
        ("js", {"code": "1", "timeout_ms": "soon"}, "`timeout_ms` must be a number"),
        ("js", {"code": "1", "timeout_ms": 0}, "Give one above 0"),
        ("js", {"code": "1", "timeout": 5}, "js has no argument 'timeout'"),
        ("js", {"code": "while (true) {}", "timeout_ms": 100}, "time limit"),
        ("python", {}, "There is no tool 'python'"),
    ]:
        result = client.call(tool, **arguments)
        assert result.is_error
        assert cause in result.content[-1].text
    assert client.run("1 + 1", timeout_ms="5000") == "2"


def test_a_long_call_sends_progress_and_cancelling_stops_it(client):
    client.run("let n = 0")
    reports = []

    async def note(progress, total, message):
        reports.append((progress, message))

    call = client.start("js", code=COUNT_FOREVER, progress=note)
    wait_until(lambda: len(reports) >= 2, "progress")
    assert reports[0][0] < reports[1][0]
    assert reports[0][1] == "Running"
    call.cancel()

    text = client.run(STANDS_STILL)
    assert text.endswith("true")
    # What the cancelled call printed may be the base of later diffs, so it is not lost.
    assert "counting" in text
    assert "The call was cancelled" in text


@pytest.mark.linux
@pytest.mark.parametrize("how", ["closes its pipes", signal.SIGTERM, signal.SIGINT])
def test_a_client_that_goes_away_in_mid_call_leaves_nothing(cli, home, how):
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    call = {"name": "js", "arguments": {"code": "await gb.listApps(); while (true) {}"}}
    with cli.start("mcp", stdin=subprocess.PIPE) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        send(id=1, method="initialize", params=hello)
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "glovebox"
        send(method="notifications/initialized")
        send(id=2, method="tools/call", params=call)
        wait_until(lambda: processes(home, "glovebox-helper"), "the helper")
        if isinstance(how, str):
            server.stdin.close()
            server.stdout.close()
        else:
            server.send_signal(how)
        assert server.wait(30) == 0
        assert server.stderr.read() == ""
    wait_until(lambda: not processes(home), "every process to end")
    assert cli.sessions() == []
