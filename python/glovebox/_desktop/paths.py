"""Where the files of one private desktop are."""

from pathlib import Path

from glovebox._home import run_folder, short_key


class DesktopPaths:
    def __init__(self, home: str, key: str) -> None:
        self.home = home
        self.runtime = Path(run_folder(home), key)
        self.processes = self.runtime / "processes"
        self.keeper = self.runtime.with_suffix(".keeper")
        self.helper = self.runtime / "helper.sock"
        self.news = self.runtime.with_suffix(".news")
        self.files = Path(home, "desktops", key)

    @classmethod
    def named(cls, home: str, name: str) -> "DesktopPaths":
        return cls(home, f"private-{short_key(name)}")
