"""A private desktop with a home folder of its own, on which glovebox launches one app."""

import json
import os
import shlex
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import glovebox
from bench.survey import samples
from bench.survey.visit import run
from glovebox._desktop.private import PrivateDesktop
from glovebox._home import home_folder
from testbed.browser import FIREFOX_ENV


@dataclass
class Desktop:
    session: glovebox.Session
    home: Path
    """It holds `samples.FILES`."""
    env: dict[str, str]

    def new_session(self) -> glovebox.Session:
        """One that has read nothing yet."""
        return _session(self.env)

    def launch(self, name: str, file: str | None = None) -> None:
        """Binds `app`. Going through glovebox gives each toolkit what it needs at its start."""
        options = {"emit": False} | ({"open": str(self.home / file)} if file else {})
        run(self.session, f"const app = await gb.getApp({json.dumps(name)}, {json.dumps(options)})")

    def launch_command(self, command: Sequence[str]) -> None:
        line = " ".join(word if shlex.quote(word) == word else f'"{word}"' for word in command)
        entry = f"[Desktop Entry]\nType=Application\nName=Surveyed\nExec={line}\n"
        (self.home / ".local/share/applications/surveyed.desktop").write_text(entry)
        self.launch("surveyed")


def _session(env: dict[str, str]) -> glovebox.Session:
    return glovebox.Session(desktop="private:survey", env=env)


@contextmanager
def fresh_desktop() -> Iterator[Desktop]:
    """Its apps end with it."""
    with tempfile.TemporaryDirectory(prefix="survey-", ignore_cleanup_errors=True) as folder:
        home = Path(folder, "home")
        (home / ".local/share/applications").mkdir(parents=True)
        samples.write_files(home)
        env = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        env |= FIREFOX_ENV | {"HOME": str(home), "LANG": "C.UTF-8"}
        # Apps written in Python need the system's.
        env["PATH"] = "/usr/local/bin:/usr/bin:/bin:/usr/games"
        # Java takes the home folder from the user's account.
        env["_JAVA_OPTIONS"] = f"-Duser.home={home}"
        held = PrivateDesktop(home_folder(), "survey", env)
        try:
            samples.write_settings(Path(held.env()["XDG_CONFIG_HOME"]))
            with _session(env) as session:
                yield Desktop(session, home, env)
        finally:
            held.release(is_order=True)
