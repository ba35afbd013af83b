"""What an item takes along from the glovebox folder of the program that runs the pool."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from glovebox._files import replace_file
from glovebox._home import home_folder, own_folder

_POLICY_FILES = ("approvals.json", "config.toml")
# As the process started: an actor's own changes with each item.
_NODES_HOME = os.environ.get("GLOVEBOX_HOME") or "~/.glovebox"


@dataclass(frozen=True)
class Driver:
    home: str
    policy: dict[str, bytes]
    """The content of each file by its name, since the actor may be on another machine."""

    @classmethod
    def here(cls) -> "Driver":
        home, policy = home_folder(), {}
        for name in _POLICY_FILES:
            with suppress(FileNotFoundError):
                policy[name] = Path(home, name).read_bytes()
        return cls(home, policy)

    def copy_policy_to(self, home: str) -> None:
        for name, content in self.policy.items():
            replace_file(Path(home, name), content)

    def home_here(self) -> str:
        """Its own folder or, on a machine that lacks that, the machine's."""
        is_here = os.access(self.home, os.W_OK)
        return self.home if is_here else own_folder(os.path.expanduser(_NODES_HOME))
