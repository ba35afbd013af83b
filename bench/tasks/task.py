"""What every task has: a set-up, a prompt and a checker."""

import re
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bench import product
from testbed import Desktop


class Task(ABC):
    """Opens its apps on `desktop`, with its files in `folder`. `stack` ends what else it starts."""

    prompt: str
    wanted: object
    """The `outcome` of the task done right."""

    def __init__(self, desktop: Desktop, folder: Path, stack: ExitStack) -> None:
        self.desktop = desktop
        self.folder = folder
        self.stack = stack
        self.set_up()

    @classmethod
    def name(cls) -> str:
        return re.sub(r"\B([A-Z])", r"_\1", cls.__name__).lower()

    @abstractmethod
    def set_up(self) -> None: ...

    @abstractmethod
    def outcome(self) -> object:
        """What the apps have stored, read without glovebox."""

    def fault(self, patience: float = 5) -> str | None:
        """None if the task is done. The app has `patience` seconds to finish writing."""
        deadline = time.monotonic() + patience
        while (outcome := self.outcome()) != self.wanted:
            if time.monotonic() >= deadline:
                return f"wanted {self.wanted!r:.300}, found {outcome!r:.300}"
            time.sleep(0.1)
        return None

    def open(self, program: str, path: Path) -> None:
        self.desktop.spawn(program, path)
        self.desktop.wait_for_window(path.name)


@contextmanager
def prepared(kind: type[Task]) -> Iterator[Task]:
    """The task on a new desktop, so that no setting is left from another."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        desktop = stack.enter_context(Desktop())
        task = kind(desktop, Path(folder), stack)
        stack.callback(product.stop_all)
        product.allow_running_apps(desktop)
        yield task
