"""The extension for GNOME Shell."""

import ast
import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from glovebox._errors import SetupError
from glovebox._wayland.addition import data_folder, has_text, output_of

UUID = "glovebox@glovebox"
_OLDEST_SHELL = 42
_FIRST_WITH_MODULES = 45
_LIBRARIES = ["Clutter", "Gio", "GLib", "Meta", "Shell"]
_SHELL_PARTS = {"Config": "misc/config", "Keyboard": "ui/status/keyboard", "Main": "ui/main"}
_ENABLED = ["org.gnome.shell", "enabled-extensions"]


class ShellExtension:
    name = "an extension for GNOME Shell"
    allows = (
        "It lets your programs list, raise and capture windows and enter text in the focused "
        "field. GNOME asks you by itself before the first key or click."
    )
    next_step = "GNOME loads it when you next log in."

    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self.path = data_folder(env) / "gnome-shell/extensions" / UUID

    def is_current(self) -> bool:
        same = all(has_text(self.path / name, text) for name, text in self._files().items())
        return same and UUID in self._enabled()

    def install(self) -> None:
        files = self._files()
        self.path.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (self.path / name).write_text(text, encoding="utf-8")
        self._set_enabled([*self._others(), UUID])

    def remove(self) -> None:
        self._set_enabled(self._others())
        shutil.rmtree(self.path)
        state = self._env.get("XDG_STATE_HOME") or Path.home() / ".local/state"
        Path(state, "glovebox-portal-token").unlink(missing_ok=True)

    def _files(self) -> dict[str, str]:
        version = output_of(self._env, "gnome-shell", "--version")
        found = re.search(r"\d+", version)
        if not found or (major := int(found[0])) < _OLDEST_SHELL:
            raise SetupError(f"The extension needs GNOME {_OLDEST_SHELL}, and this is {version}.")
        facts = {"uuid": UUID, "name": "glovebox", "description": self.allows}
        return {
            "metadata.json": json.dumps(facts | {"shell-version": [str(major)]}),
            "extension.js": _source_for(major),
        }

    def _enabled(self) -> list[str]:
        listed = output_of(self._env, "gsettings", "get", *_ENABLED).removeprefix("@as ")
        return list(ast.literal_eval(listed))

    def _others(self) -> list[str]:
        return [uuid for uuid in self._enabled() if uuid != UUID]

    def _set_enabled(self, uuids: list[str]) -> None:
        output_of(self._env, "gsettings", "set", *_ENABLED, repr(uuids))


def _source_for(major: int) -> str:
    parts = _SHELL_PARTS.items()
    if major >= _FIRST_WITH_MODULES:
        head = [f'import {name} from "gi://{name}";' for name in _LIBRARIES]
        head += [f'import * as {n} from "resource:///org/gnome/shell/{p}.js";' for n, p in parts]
        tail = "export default Server;"
    else:
        head = [f"const {name} = imports.gi.{name};" for name in _LIBRARIES]
        head += [f"const {name} = imports.{path.replace('/', '.')};" for name, path in parts]
        tail = "function init() { return new Server(); }"
    body = Path(__file__).with_name("extension.js").read_text(encoding="utf-8")
    return "\n".join([*head, "", body, tail, ""])
