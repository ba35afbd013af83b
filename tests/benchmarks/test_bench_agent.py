"""The agent loop, with a loopback server standing in for the model."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from anthropic import Anthropic

from bench.agent import Agent, Budget
from bench.server import serve
from testbed import ROOT

# A server that isn't glovebox.
CAMERA = """
from mcp.server.mcpserver import Image, MCPServer
server = MCPServer("camera", instructions="Mind the lens.")

@server.tool()
def add(a: int, b: int) -> int:
    return a + b

@server.tool()
def photo() -> Image:
    return Image(data=b"pixels", format="png")

server.run()
"""


def call(name, **arguments):
    return {"type": "tool_use", "id": f"toolu_{name}", "name": name, "input": arguments}


def reply(*calls, stop_reason=None):
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "stand-in",
        "content": list(calls) or [{"type": "text", "text": "Done."}],
        "stop_reason": stop_reason or ("tool_use" if calls else "end_turn"),
        "usage": {"input_tokens": 1000, "output_tokens": 100},
    }


class StandIn(BaseHTTPRequestHandler):
    """Gives the server's `replies` in order, and then an error."""

    def do_POST(self):
        self.server.requests.append(
            json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        )
        replies = self.server.replies
        self.send_response(200 if replies else 400)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(replies.pop(0) if replies else {"type": "error"}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.requests, server.replies = [], []
        for name in [name for name in os.environ if name.startswith("ANTHROPIC_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("ANTHROPIC_API_KEY", "stand-in")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def camera():
    with serve([sys.executable, "-c", CAMERA], os.environ) as server:
        yield server


@pytest.fixture
def run(model, camera):
    def run(*replies, structured=False, **budget):
        model.replies += replies
        agent = Agent(Anthropic(), "stand-in", (3, 15), Budget(**budget), structured)
        return agent.run("Add, then look.", camera)

    return run


@pytest.mark.wide
def test_tools_results_and_images_reach_the_model_and_are_counted(run, model):
    done = run(reply(call("add", a=40, b=2), call("photo")), reply())

    first, second = model.requests
    assert first["messages"] == [{"role": "user", "content": "Add, then look."}]
    assert first["system"].endswith("Mind the lens.")
    assert [tool["name"] for tool in first["tools"]] == ["add", "photo"]
    added, photo = second["messages"][-1]["content"]
    assert (added["tool_use_id"], added["content"][0]["text"]) == ("toolu_add", "42")
    assert photo["content"][1]["source"]["data"] == "cGl4ZWxz"
    assert (done.ended, done.round_trips, done.images) == ("finished", 2, 1)
    assert (done.input_tokens, done.output_tokens, done.dollars) == (2000, 200, 0.009)


@pytest.mark.wide
def test_structured_results_can_take_the_place_of_text(run, model):
    run(reply(call("add", a=40, b=2)), reply(), structured=True)
    assert model.requests[1]["messages"][-1]["content"][0]["content"][0]["text"] == '{"result": 42}'


@pytest.mark.wide
def test_a_failed_call_is_told_to_the_model(run, model):
    assert run(reply(call("add", a="x"), call("fly")), reply()).ended == "finished"
    assert [r["is_error"] for r in model.requests[1]["messages"][-1]["content"]] == [True, True]


@pytest.mark.parametrize(
    ("budget", "ended", "requests"),
    [
        ({"round_trips": 3}, "out of round trips", 3),
        ({"dollars": 0.008}, "out of dollars", 2),
        ({"seconds": 1e-6}, "out of seconds", 1),
    ],
)
@pytest.mark.wide
def test_a_run_stops_at_its_budget(run, model, budget, ended, requests):
    assert run(*[reply(call("photo"))] * 9, **budget).ended == ended
    assert len(model.requests) == requests


@pytest.mark.wide
def test_a_call_that_was_cut_off_does_not_run(run):
    done = run(reply(call("photo"), stop_reason="max_tokens"))
    assert (done.ended, done.images) == ("max_tokens", 0)


@pytest.mark.wide
def test_an_api_error_keeps_what_was_counted(run):
    done = run(reply(call("photo")))
    assert done.ended.startswith("API error") and done.input_tokens == 1000


@pytest.mark.linux
@pytest.mark.wide
def test_the_command_reports_the_checkers_verdict_and_not_the_models(model):
    script = (ROOT / "bench/tasks/reference/preferences.js").read_text()
    model.replies += [reply(call("js", code=script)), reply(), reply()]
    options = ["--model", "stand-in", "--prices", "3", "15"]
    options += ["--task", "preferences", "--task", "save_as"]
    command = [sys.executable, "-m", "bench.agent", *options]
    report = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert "| preferences | yes | finished | 2 | 0 | 2,000 | 200 | 0.0090 |" in report
    assert "| save_as | no | finished | 1 |" in report
    assert "| All | 1 of 2 |" in report
