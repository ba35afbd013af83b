"""Apps that show their toolkit's file dialogs, and dialogs that only look like them.

Each opens the dialog that a line of its input names. Every dialog is titled "Open File". An app
prints `chose PATH` for a file, `typed TEXT` for what enters a field of its own, and `sent` when a
look-alike is accepted.

| Line | Dialog |
|---|---|
| `open`, `save`, `folder` | The toolkit's own. |
| `header` | GTK's Save dialog, with its name field in its title bar. |
| `extra` | The toolkit's Open dialog, with a field of the app's that has the focus. |
| `embedded` | The app's own, around the toolkit's chooser. |
| `message` | A list, a field and buttons. |
| `share` | The same, with a folder's path and its files. |
| `button` | The same, with a button that opens a file dialog. |
| `attach` | A message's field, beside the toolkit's chooser. |
| `covered` | A Save dialog, over which `message` opens once a name is entered. |
| `replaced` | The same, but the Save dialog closes. |
| `close` | Closes the latest. |
"""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

from .. import NEWER_GTK, TOOLS
from ..swing_probe import BRIDGE

HERE = Path(__file__).parent
SCRIPTS = {
    "gtk2": ["gtk.py", "2"],
    "gtk3": ["gtk.py", "3"],
    "gtk4": ["gtk.py", "4"],
    "qt5": ["qt.py", "PyQt5"],
    "qt6": ["qt.py", "PyQt6"],
    "tk": ["tk.py"],
}
TREES_ON = {"GTK2_MODULES": "gail:atk-bridge", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}


def command(toolkit, folder):
    if toolkit == "swing":
        return ["java", *BRIDGE, HERE / "Dialogs.java"]
    if toolkit in NEWER_GTK:
        # Its chooser aborts on the settings of Debian's.
        schemas = TOOLS / toolkit / "share/glib-2.0/schemas"
        subprocess.run(["glib-compile-schemas", "--targetdir", folder, schemas], check=True)
        return [
            "env",
            f"GSETTINGS_SCHEMA_DIR={folder}",
            TOOLS / toolkit / "bin/python",
            "-B",
            HERE / "gtk.py",
            "4",
        ]
    if toolkit == "qt-newest":
        return [TOOLS / "pyside/bin/python", "-B", HERE / "qt.py", "PySide6"]
    script, *arguments = SCRIPTS[toolkit]
    return ["/usr/bin/python3", "-B", HERE / script, *arguments]


class Dialogs:
    """One such app, running in `folder`."""

    def __init__(self, toolkit, folder, env):
        self._log = folder / "log.txt"
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                command(toolkit, folder),
                cwd=folder,
                env=TREES_ON | {"GSK_RENDERER": "cairo"} | env,
                stdin=subprocess.PIPE,
                stdout=log,
                start_new_session=True,
            )
        self.pid = self._process.pid

    def tell(self, line):
        self._process.stdin.write(f"{line}\n".encode())
        self._process.stdin.flush()

    def lines(self):
        return self._log.read_text().splitlines()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self._process.communicate()
