"""The executor for Anthropic's computer-use tool, checked by the probe app's own log."""

import base64
import io
import json
import typing

import anthropic
import httpx2
import pytest
from anthropic.types import beta
from PIL import Image
from pydantic import TypeAdapter

from glovebox._screenshots import View
from glovebox.anthropic import ComputerTool, ComputerToolset
from testbed.apps import Probe, form

# Smaller than the probe's window, so that every coordinate is scaled.
SIZE = (400, 400)
VERSIONS = {
    "computer_20241022": beta.BetaToolComputerUse20241022Param,
    "computer_20250124": beta.BetaToolComputerUse20250124Param,
    "computer_20251124": beta.BetaToolComputerUse20251124Param,
}


def anything(context):
    return True


def image_of(result):
    return Image.open(io.BytesIO(base64.b64decode(result["content"][0]["source"]["data"])))


class Model:
    """Makes tool calls as a model would, and aims by the screenshot's scale."""

    def __init__(self, tool, probe):
        self.tool, self.probe, self.used = tool, probe, set()

    def __call__(self, action, failing=False, **fields):
        self.used.add(action)
        block = {"name": action, "toolset_name": "computer", "input": fields}
        if isinstance(self.tool, ComputerTool):
            block = {"name": "computer", "input": {"action": action, **fields}}
        self.probe.mark()
        result = self.tool.tool_result(beta.BetaToolUseBlock(id="a", type="tool_use", **block))
        assert result.get("is_error", False) == failing, result
        TypeAdapter(beta.BetaToolResultBlockParam).validate_python(result)
        return result

    def refused(self, action, **fields):
        return str(self(action, failing=True, **fields)["content"])

    def at(self, widget, *place):
        return [round(n * SIZE[0] / self.width) for n in self.probe.point(widget, *place)]


@pytest.fixture
def probe(private_desktop, tmp_path):
    with Probe("gtk3", tmp_path, private_desktop.env()) as running:
        yield running


@pytest.fixture
def model_of(probe, js):
    """The window's real size comes from another session."""
    width = js(f"(await (await gb.getApp({probe.pid})).windows())[0].width").value

    def model_of(tool):
        model = Model(tool, probe)
        model.width = width
        return model

    return model_of


def near(event, x, y):
    return abs(event["x"] - x) <= 2 and abs(event["y"] - y) <= 2


def test_every_action_of_the_toolset_reaches_the_app(probe, model_of):
    with ComputerToolset(probe.pid, size=SIZE, confirm=anything) as tool:
        do = model_of(tool)
        shot = image_of(do("screenshot"))
        assert shot.width == SIZE[0] < form.WIDTH

        for action, button, count in [
            ("left_click", 1, 1),
            ("middle_click", 2, 1),
            ("right_click", 3, 1),
            ("double_click", 1, 2),
            ("triple_click", 1, 3),
        ]:
            do(action, coordinate=do.at("pad", 50 * count, 30 * button))
            pressed = probe.wait("pad", "press", button=button, count=count)
            assert near(pressed, 50 * count, 30 * button)
        do("left_click", coordinate=do.at("pad"), text="ctrl+shift")
        probe.wait("pad", "press", modifiers=["ctrl", "shift"])

        do("mouse_move", coordinate=do.at("hover"))
        probe.wait("hover", "enter")
        assert do("cursor_position")["content"][0]["text"] == "X={},Y={}".format(*do.at("hover"))

        start, middle, end = [(20, 20), (150, 110), (280, 30)]
        do("left_click_drag", start_coordinate=do.at("pad", *start), coordinate=do.at("pad", *end))
        assert near(probe.wait("pad", "release"), *end) and near(probe.wait("pad", "press"), *start)
        do("left_mouse_down")
        do("mouse_move", coordinate=do.at("pad", *middle))
        do("mouse_move", coordinate=do.at("pad", *start))
        do("left_mouse_up")
        assert near(probe.wait("pad", "release"), *start) and near(probe.wait("pad", "press"), *end)
        assert any(near(move, *middle) for move in probe.events("pad", "move"))

        do("scroll", coordinate=do.at("shelf"), scroll_direction="down", scroll_amount=3)
        assert probe.wait("shelf", "scroll")["value"] > 0

        do("left_click", coordinate=do.at("entry"))
        do("type", text='é "); `${x}` 12')
        do("key", text="BackSpace", repeat=2)
        probe.wait("entry", "change", value='é "); `${x}` ')
        do("hold_key", text="F5", duration=1)
        probe.wait("window", "key", key="F5")
        do("wait", duration=1)

        assert image_of(do("zoom", region=[0, 0, 100, 50])).size == (400, 200)
        assert do.used == set(typing.get_args(beta.BetaComputerMemberName))


def test_what_cannot_be_done_is_refused_and_delivers_nothing(probe, model_of):
    with ComputerToolset(probe.pid, size=SIZE, confirm=lambda call: call.member != "type") as tool:
        do = model_of(tool)
        pad = do.at("pad")
        assert "screenshot first" in do.refused("left_click", coordinate=pad)
        do("screenshot")
        assert "outside the window" in do.refused("left_click", coordinate=[SIZE[0], 5])
        assert "[x, y]" in do.refused("left_click", coordinate=[5])
        assert "doesn't take button" in do.refused("left_click", coordinate=pad, button="right")
        assert "is empty" in do.refused("zoom", region=[50, 50, 10, 10])
        assert "Flurb" in do.refused("key", text="Flurb")
        assert "300" in do.refused("wait", duration=10**9)
        assert "0 to 60 s" in do.refused("hold_key", text="a", duration=400)
        assert "isn't down" in do.refused("left_mouse_up")
        wheel = {"scroll_direction": "up", "scroll_amount": 1}
        assert "No key" in do.refused("scroll", coordinate=pad, text="ctrl", **wheel)
        do.refused("type", text="not confirmed")

        do("left_click", coordinate=do.at("opener"))
        probe.wait("dialog", "open")
        # The dialog has this point too, but the model hasn't seen it.
        assert "Question" in do.refused("left_click", coordinate=[10, 10])
        do("key", text="Escape")
        probe.wait("dialog", "close", value=None)
        assert '"pad"' not in probe.log.read_text()
        probe.close()
        assert "no longer running" in do.refused("key", text="a")


def test_the_single_tool_has_one_screen_size(probe, model_of):
    with ComputerTool(probe.pid, size=SIZE, confirm=anything) as tool:
        do = model_of(tool)
        result = do("screenshot")
        assert image_of(result).size == SIZE and "toolset_name" not in result
        do("mouse_move", coordinate=do.at("pad", 20, 20))
        do("left_click_drag", coordinate=do.at("pad", 200, 100))
        assert near(probe.wait("pad", "release"), 200, 100)
        assert near(probe.wait("pad", "press"), 20, 20)
        assert "outside the window" in do.refused("left_click", coordinate=[5, SIZE[1] - 1])
        assert "fly" in do.refused("fly")


@pytest.mark.parametrize("version", VERSIONS)
def test_each_version_is_declared_as_the_sdk_types_it(home, version):
    with ComputerTool("any", version=version, confirm=anything) as tool:
        assert TypeAdapter(VERSIONS[version]).validate_python(tool.to_dict()) == tool.to_dict()


def test_the_sdks_tool_runner_drives_the_app(probe, model_of):
    requests = []
    with ComputerToolset(probe.pid, size=SIZE, confirm=anything) as tool:
        turns = [("screenshot", {}), ("left_click", {"coordinate": model_of(tool).at("button")})]

        def stand_in(request):
            requests.append(json.loads(request.content))
            content = [
                {
                    "type": "tool_use",
                    "id": "a",
                    "toolset_name": "computer",
                    "name": name,
                    "input": fields,
                }
                for name, fields in turns[len(requests) - 1 :][:1]
            ]
            reply = {"id": "m", "type": "message", "role": "assistant", "model": "none"}
            stop = {"stop_reason": "tool_use" if content else "end_turn", "content": content}
            usage = {"input_tokens": 1, "output_tokens": 1}
            return httpx2.Response(200, json=reply | stop | {"usage": usage})

        http = httpx2.Client(transport=httpx2.MockTransport(stand_in))
        client = anthropic.Anthropic(api_key="none", base_url="http://127.0.0.1", http_client=http)
        task = [{"role": "user", "content": "Press the button."}]
        client.beta.messages.tool_runner(
            model="none", max_tokens=9, tools=[tool], messages=task
        ).until_done()
    probe.wait("button", "click")
    assert requests[0]["tools"] == [{"type": "computer_toolset_20260801"}]
    assert image_of(requests[1]["messages"][-1]["content"][0]).width == SIZE[0]


def test_a_point_is_scaled_back_to_the_middle_of_what_it_covers():
    view = View(window=(3000, 1500), shown=(1000, 500))
    assert view.to_window([0, 0]) == (1, 1)
    assert view.to_window([999, 499]) == (2998, 1498)
    assert view.region([10, 20, 1000, 500]) == [30, 60, 2970, 1440]
