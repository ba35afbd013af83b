"""An ordinary X desktop that is running before glovebox comes to it.

From a shell, `testbed/on-desktop COMMAND` runs a command on a new one.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from glovebox._desktop import display_number, process_tree
from glovebox._desktop.parts import SCREEN, Parts
from glovebox._desktop.settings import GSETTINGS_FILE, separate_env, write_config
from testbed.launched import launch_browser
from testbed.waiting import wait_until


class Desktop:
    """Xvfb, both buses and openbox with its stock settings. Animations are left on.

    `variables` lead to the desktop; `env` is the whole environment for a program on it; `pids`
    has the process of each part. With `accessibility`, it is as `glovebox setup` leaves it.
    """

    tiles = False
    """Whether windows lie side by side, so that none can cover another."""

    def __init__(self, screen=SCREEN, accessibility=True):
        self._apps = []
        self._process = subprocess.Popen(
            [sys.executable, "-c", "import testbed.desktop as d; d.serve()", screen],
            cwd=Path(__file__).parent.parent,
            env={**os.environ, "ACCESSIBILITY": str(accessibility).lower()},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self.env, self.pids = json.loads(self._process.stdout.readline())
        self.variables = {k: v for k, v in self.env.items() if os.environ.get(k) != v}

    def spawn(self, *command, env=None, **options):
        """Starts an app, which ends with the desktop. `env` adds variables."""
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options}
        app = subprocess.Popen(
            list(map(str, command)), env=self.env | (env or {}), start_new_session=True, **options
        )
        self._apps.append(app)
        return app

    def launch_browser(self, *command):
        """As `spawn`, through `glovebox launch`."""
        self._apps.append(launch_browser(command, self.env))
        return self._apps[-1]

    def run(self, *command, check=True, **options):
        """Runs a tool such as xdotool to its end, and gives its output."""
        options = {"capture_output": True, "text": True, "timeout": 120, **options}
        return subprocess.run(list(map(str, command)), env=self.env, check=check, **options).stdout

    def wait_for_window(self, title):
        """The id of the visible window whose title matches that regular expression."""
        search = ["xdotool", "search", "--onlyvisible", "--name", title]
        found = wait_until(lambda: self.run(*search, check=False), f"a window {title!r}", 60)
        return int(found.split()[0])

    def close_apps(self):
        while self._apps:
            app = self._apps.pop()
            if app.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(app.pid, signal.SIGKILL)
                app.wait()

    def close(self):
        self.close_apps()
        self._process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()


def serve():
    """Keeps a desktop until standard input closes, as it does even if the tests are killed."""
    folder = Path(tempfile.mkdtemp(prefix="desktop-", dir="/tmp"))

    def work():
        accessibility = os.environ.pop("ACCESSIBILITY")
        env = separate_env(os.environ, folder) | {"LANG": "C.UTF-8"}
        switch = f"[org/gnome/desktop/interface]\ntoolkit-accessibility={accessibility}\n"
        write_config(env, GSETTINGS_FILE, switch)
        parts = Parts(folder, env)
        parts.start(screen=sys.argv[1])
        pids = {name: process.pid for name, process in parts.processes.items()}
        print(json.dumps([env, pids]), flush=True)
        sys.stdin.read()

    def clean_up():
        display_number.release(folder)
        shutil.rmtree(folder, ignore_errors=True)

    process_tree.supervise(clean_up, work)
