"""The desktop entry by which KWin grants the helper its restricted interfaces."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from glovebox._executable import EXECUTABLE
from glovebox._wayland.addition import data_folder, has_text, output_of


class DesktopEntry:
    name = "a desktop entry for KWin"
    allows = "It lets glovebox's helper take screenshots of windows, and send keys and clicks."
    next_step = "It holds from now on."

    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self.path = data_folder(env) / "applications/glovebox-helper.desktop"

    def is_current(self) -> bool:
        return has_text(self.path, _text())

    def install(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text(_text(), encoding="utf-8")
        self._refresh_cache()

    def remove(self) -> None:
        self.path.unlink()
        self._refresh_cache()

    def _refresh_cache(self) -> None:
        for program in ("kbuildsycoca6", "kbuildsycoca5"):
            if shutil.which(program, path=self._env.get("PATH")):
                output_of(self._env, program)


def _text() -> str:
    # Quoted as an argument, and then escaped as a value. KWin compares it with the real path.
    quoted = re.sub(r'(["`$\\])', r"\\\1", str(Path(EXECUTABLE).resolve()))
    program = quoted.replace("\\", "\\\\").replace("\n", "\\n")
    return (
        "[Desktop Entry]\nType=Application\nName=glovebox\nNoDisplay=true\n"
        f'Exec="{program}"\n'
        "X-KDE-Wayland-Interfaces=org_kde_kwin_fake_input,org_kde_kwin_keystate\n"
        "X-KDE-DBUS-Restricted-Interfaces=org.kde.KWin.ScreenShot2\n"
    )
