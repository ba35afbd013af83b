"""Carries out the actions of Anthropic's computer-use tool in one app.

It needs the extra `glovebox-desktop[anthropic]`. It never calls a model.
"""

from collections.abc import Mapping
from typing import Any, Literal, cast

from anthropic.tools import ToolError
from anthropic.tools import computer as sdk
from anthropic.types import beta

from glovebox._api.session import Session
from glovebox._computer import Computer
from glovebox._errors import UsageError

__all__ = ["ComputerTool", "ComputerToolset"]

_SIZE = (1280, 800)
_CLICKS = {
    "left_click": ("left", 1),
    "right_click": ("right", 1),
    "middle_click": ("middle", 1),
    "double_click": ("left", 2),
    "triple_click": ("left", 3),
}


class ComputerToolset(sdk.BetaAbstractComputerToolset20260801):
    """`computer_toolset_20260801`, for the SDK's tool runner or for `tool_result(block)`."""

    _PADDED = False

    def __init__(
        self,
        app: str | int,
        *,
        desktop: str | None = None,
        size: tuple[int, int] = _SIZE,
        confirm: sdk.BetaComputerConfirmCallable | None = None,
        configs: beta.BetaComputerToolsetConfigsParam | None = None,
        tool_configs: sdk.BetaToolConfigs | None = None,
    ) -> None:
        """The app is found or launched at the first action. The last three options are the SDK's.

        Args:
            app: As for `gb.getApp`. Its active window is the model's screen.
            desktop: As for `Session`.
            size: A larger window is scaled down to fit this, and coordinates are scaled back.
        """
        if min(size) < 1:
            raise UsageError(f"size is {size}. Give a width and a height in pixels.")
        super().__init__(configs=configs, confirm=confirm, tool_configs=tool_configs)
        self._session = Session(desktop=desktop)
        self._computer = Computer(self._session, app, size, self._PADDED)

    def execute(
        self,
        context: sdk.BetaToolsetCallContext,
        name: beta.BetaComputerMemberName,
        input: beta.BetaComputerMemberInput,
    ) -> sdk.BetaComputerMemberResult:
        try:
            if unknown := input.to_dict(exclude_none=True).keys() - type(input).model_fields.keys():
                raise UsageError(f"{name} doesn't take {', '.join(sorted(unknown))}.")
            return _perform(self._computer, name, input)
        except UsageError as error:
            raise ToolError(str(error)) from None

    def close(self) -> None:
        """Ends the session, and its private desktop unless another session uses it."""
        super().close()
        self._session.close()


class _FixedScreen(ComputerToolset):
    """The single tool declares its screen's size once, whatever windows come later."""

    _PADDED = True


class ComputerTool:
    """The earlier, single tool named `computer`, whose input has an `action`."""

    def __init__(
        self,
        app: str | int,
        *,
        version: Literal[
            "computer_20241022", "computer_20250124", "computer_20251124"
        ] = "computer_20251124",
        desktop: str | None = None,
        size: tuple[int, int] = _SIZE,
        confirm: sdk.BetaComputerConfirmCallable,
    ) -> None:
        """Every screenshot has `size`, with the window at its top left."""
        self._toolset = _FixedScreen(app, desktop=desktop, size=size, confirm=confirm)
        self._version = version
        self._size = size

    def to_dict(self) -> beta.BetaToolUnionParam:
        """The entry for a request's `tools`."""
        zoom = {"enable_zoom": True} if self._version == "computer_20251124" else {}
        screen = {"display_width_px": self._size[0], "display_height_px": self._size[1]}
        entry = {"type": self._version, "name": "computer", **screen, **zoom}
        return cast(beta.BetaToolUnionParam, entry)

    def tool_result(self, tool_use: beta.BetaToolUseBlock) -> beta.BetaToolResultBlockParam:
        """Does the action. If it fails, the result has `is_error`: that is not raised."""
        fields = dict(tool_use.input)
        action = str(fields.pop("action", None))
        if action == "left_click_drag":
            # The first version drags from where the cursor is.
            fields.setdefault("start_coordinate", list(self._toolset._computer.cursor))
        member: Mapping[str, Any] = {"name": action, "input": fields, "toolset_name": "computer"}
        result = self._toolset.tool_result(tool_use.model_copy(update=member))
        del result["toolset_name"]
        return result

    def close(self) -> None:
        self._toolset.close()

    def __enter__(self) -> "ComputerTool":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _perform(computer: Computer, name: str, given: Any) -> sdk.BetaComputerMemberResult:
    """The SDK has checked `given` against the action's input type."""
    if name in ("scroll", "left_click_drag") and given.text:
        raise UsageError(f"No key can be held during {name}. Leave out text, or use a shortcut.")
    match name:
        case "screenshot":
            return sdk.BetaScreenshotResult(data=computer.screenshot())
        case "zoom":
            return sdk.BetaScreenshotResult(data=computer.zoom(given.region))
        case "cursor_position":
            return sdk.BetaComputerCursorPositionResult(x=computer.cursor[0], y=computer.cursor[1])
        case "mouse_move":
            return computer.move(given.coordinate)
        case "left_mouse_down":
            return computer.button_down()
        case "left_mouse_up":
            return computer.button_up()
        case "left_click_drag":
            return computer.drag(given.start_coordinate, given.coordinate)
        case "scroll":
            return computer.scroll(given.coordinate, given.scroll_direction, given.scroll_amount)
        case "key":
            return computer.press(given.text, count=1 if given.repeat is None else given.repeat)
        case "hold_key":
            return computer.press(given.text, seconds=given.duration)
        case "type":
            return computer.type(given.text)
        case "wait":
            computer.wait(given.duration)
            return None
    return computer.click(given.coordinate, *_CLICKS[name], given.text)
