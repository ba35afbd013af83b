"""`glovebox.Session`."""

import os
import weakref
from collections.abc import Mapping

from glovebox._desktop.choice import Desktop, choose_desktop
from glovebox._home import home_folder
from glovebox._limits import DEFAULT_TIMEOUT_SECONDS
from glovebox._result import Result
from glovebox._runner import Runner


class SessionBase:
    """What `Session` and `AsyncSession` share."""

    _WAY_IN = "python"

    def __init__(
        self,
        *,
        desktop: str | None = None,
        name: str | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        """Nothing is started until a script needs an app.

        Args:
            desktop: `current`, `private` or `private:NAME`. By default `GLOVEBOX_DESKTOP`, else
                the current desktop if there is a display, else `private`.
            name: What the action log and `glovebox sessions` call it. Bindings are never shared.
            env: The environment in which to find or start the desktop. By default this process's.
        """
        chosen = choose_desktop(desktop, home_folder(), dict(os.environ if env is None else env))
        self._open(chosen, name or f"{self._WAY_IN}-{os.getpid()}")

    def _open(self, desktop: Desktop, name: str) -> None:
        self._runner = Runner(name, self._WAY_IN, home_folder(), desktop)
        self._owner = os.getpid()
        # Called as it is when the program ends, or forgets the session, without a `close`.
        self._let_go = weakref.finalize(self, _close, self._runner, self._owner, is_order=False)

    def _close(self) -> None:
        if self._let_go.detach():
            _close(self._runner, self._owner, is_order=True)

    def stop(self) -> bool:
        """Stops the running script, from any thread. False if there was none."""
        return self._runner.stop("The program called stop().") > 0


class Session(SessionBase):
    """A JavaScript session, whose bindings last from one `run` to the next."""

    @classmethod
    def _on(cls, desktop: Desktop, name: str) -> "Session":
        session = cls.__new__(cls)
        session._open(desktop, name)
        return session

    def run(
        self, code: str, *, args: object = None, timeout: float = DEFAULT_TIMEOUT_SECONDS
    ) -> Result:
        """Runs a script. If it fails, the result has an `error`: that is not raised.

        `args` is any value that JSON can carry. The script has it as the binding `args`.
        Other threads go on meanwhile. Ctrl-C stops the script and raises `KeyboardInterrupt`.
        """
        return self._runner.run(self._runner.enqueue(code, timeout, args=args))

    def reset(self) -> None:
        """Forgets all bindings. Apps stay open."""
        self._runner.reset()

    def close(self) -> None:
        """Ends the session, and its private desktop unless another session uses it.

        The apps there are asked to quit. One that doesn't is ended, and named in a warning.
        """
        self._close()

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _close(runner: Runner, owner: int, *, is_order: bool) -> None:
    # A forked child has the session's sockets but not its threads.
    if os.getpid() == owner:
        runner.close()
        runner.desktop.release(is_order=is_order)
