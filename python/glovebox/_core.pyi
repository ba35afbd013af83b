from collections.abc import Callable
from typing import final

__version__: str

@final
class Failure:
    kind: str
    """An `ErrorKind` of the protocol, such as `script`, `timeout`, `stopped` or `setup`."""
    message: str
    """The cause and the next step."""
    line: int | None

@final
class Frame:
    """The window after an action, for a trace."""

    action: str
    png: bytes
    point: tuple[int, int] | None

@final
class Outcome:
    parts: list[str | bytes]
    """Text and PNG images in the order they were made. A failure's report is the last text."""
    value_json: str | None
    failure: Failure | None
    actions: int
    secrets: list[str]
    """Text that may have gone into a password field."""
    frames: list[Frame]
    steps: list[str]
    """For a trace, each as JSON."""
    logs: list[tuple[str, str]]
    """For a trace: the name of each launched app that was used, and the end of its output."""
    profile: str | None
    """Where the call's time went, if that was asked for."""
    raised: BaseException | None
    """What a signal handler or `progress` raised, and so stopped the script."""

@final
class Session:
    def __init__(self, name: str, connect: Callable[[], str]) -> None:
        """`connect` starts the helper if need be and gives its socket's path.

        It is called on the session's thread when an app is first needed, and again after the
        helper was lost or retired. The text of what it raises becomes a `setup` failure.
        """

    def run(
        self,
        code: str,
        timeout: float,
        *,
        args_json: str | None = None,
        progress: Callable[[str], None] | None = None,
        record_frames: bool = False,
        record_steps: bool = False,
        profile: bool = False,
    ) -> Outcome:
        """Releases the GIL. On the main thread, Ctrl-C stops the script."""

    def stop(self, reason: str) -> bool:
        """Stops the running script, from any thread. False if none was running."""

    def close(self) -> None: ...

class HelperError(Exception):
    kind: str
    """Set by `ask_helper`."""

def ask_helper(socket: str, request_json: str) -> str:
    """One protocol `Request` on a connection of its own. Gives the `Reply` as JSON."""

def retire_helper(socket: str) -> None:
    """Ends the helper on that socket, whatever its version, and waits for it."""

def tool_description() -> str:
    """The description of the MCP tool `js`."""
