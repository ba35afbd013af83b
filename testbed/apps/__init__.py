"""Probe apps: the same widgets on each toolkit, each logging what it receives.

    with Probe("gtk4", folder, env) as probe:
        run(f"app = await gb.getApp({probe.pid}); await app.click({probe.point('button')})")
        probe.wait("button", "click")

`form.py` lists the widgets, their names and their events.
"""

import contextlib
import json
import os
import signal
import subprocess
import time
from pathlib import Path

from testbed.launched import launch_browser

from . import form, swing_probe, web_probe
from .firefox import FIREFOX_ENV, firefox_command

# The same browser, as read through accessibility and through its DevTools pipe.
CHROMIUM = ["chromium", "devtools"]
TOOLKITS = ["gtk3", "gtk4", "qt6", *CHROMIUM, "tk", "swing"]
# A newer GTK 4 than Debian's, by its folder in .tools.
NEWER_GTK = ["gtk-4.14", "gtk-newest"]
TOOLS = Path(__file__).parents[2] / ".tools"
SCRIPTS = {"gtk3": "gtk_probe", "gtk4": "gtk_probe", "qt6": "qt_probe", "tk": "tk_probe"}
SCRIPTS |= {"canvas": "canvas_form", "docks": "hidden_parts", "revealer": "hidden_parts"}
SCRIPTS |= dict.fromkeys(["pin-gtk3", "pin-gtk4", "pin-qt6"], "pin_form")
SCRIPTS |= dict.fromkeys(["edits-gtk3", "edits-gtk4", "edits-qt6"], "edits")
SCRIPTS |= dict.fromkeys(["chart", "gtk3_styles", "qt6_styles"], "rich_parts")
SCRIPTS |= dict.fromkeys(["overlaps-gtk3", "overlaps-gtk4", "overlaps-qt6"], "overlaps")
SCRIPTS |= dict.fromkeys(["hanging", "animated"], "awkward")
SCRIPTS |= {"office-gtk3": "office_gtk", "office-gtk4": "office_gtk", "office-qt6": "office_qt"}


class Probe:
    """One running probe app, on the desktop that `env` names."""

    def __init__(self, toolkit, folder, env=None, *, scale=1, title=None, page=None, script=None):
        self.toolkit = toolkit
        self.page = page
        self.script = script
        self.title = title or f"Probe {toolkit}"
        self.folder = Path(folder) / self.title.replace(" ", "-")
        self.folder.mkdir(parents=True)
        self.log = self.folder / "log.jsonl"
        self.log.touch()
        self._seen = 0
        self._exit = contextlib.ExitStack()
        with self._exit:
            self._start(dict(os.environ if env is None else env), scale)
            self.wait("window", "layout", timeout=90)
            self._exit = self._exit.pop_all()

    def _start(self, env, scale):
        if self.toolkit in CHROMIUM:
            url = self._exit.enter_context(web_probe.serve(self.log, self.title, self.page))
            command = web_probe.command(url, self.folder / "profile", scale)
        elif self.toolkit == "firefox":
            url = self._exit.enter_context(web_probe.serve(self.log, self.title, self.page))
            # The page tells where it is in its window, which a window manager's frame would shift.
            own_frame = {"browser.tabs.inTitlebar": 1}
            size = ["--width", str(form.WIDTH + 20), "--height", str(form.HEIGHT + 160)]
            command = [*firefox_command(url, self.folder / "profile", own_frame), *size]
            env |= FIREFOX_ENV | {"GDK_SCALE": str(scale), "HOME": str(self.folder)}
            env["MOZ_GTK_TITLEBAR_DECORATION"] = "system"
        elif self.toolkit == "swing":
            command = swing_probe.command(self.log, self.title)
            env["GDK_SCALE"] = str(scale)
        elif self.toolkit.endswith("-swing"):
            source = Path(__file__).with_name(self.toolkit.split("-")[0].title() + ".java")
            command = ["java", *swing_probe.BRIDGE, source, self.log, self.title]
        else:
            python, toolkit = "/usr/bin/python3", self.toolkit
            if toolkit in NEWER_GTK:
                python, toolkit = TOOLS / toolkit / "bin/python", "gtk4"
            script = Path(__file__).with_name((self.script or SCRIPTS[toolkit]) + ".py")
            command = [python, "-B", script, toolkit, self.log, self.title]
            env |= {"GDK_SCALE": str(scale), "QT_SCALE_FACTOR": str(scale)}
            env |= {"GSK_RENDERER": "cairo", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
        output = self._exit.enter_context((self.folder / "output.txt").open("w"))
        if self.toolkit == "devtools":
            self.process = launch_browser(command, env)
        else:
            self.process = subprocess.Popen(
                command, env=env, stdout=output, stderr=output, start_new_session=True
            )
        self.pid = self.process.pid
        self._exit.callback(self._kill)

    def _kill(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self.process.wait()

    def close(self):
        self._exit.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _all(self):
        return [json.loads(line) for line in self.log.read_bytes().split(b"\n")[:-1]]

    def mark(self):
        """`events` and `wait` ignore all that was logged up to now."""
        self._seen = len(self._all())

    def events(self, widget=None, event=None, **fields):
        wanted = {"widget": widget, "event": event, **fields}
        wanted = {key: value for key, value in wanted.items() if value is not None}
        return [line for line in self._all()[self._seen :] if wanted.items() <= line.items()]

    def wait(self, widget, event, *, timeout=20, **fields):
        """The latest such event since `mark`, once there is one."""
        deadline = time.monotonic() + timeout
        while not (found := self.events(widget, event, **fields)):
            if time.monotonic() > deadline or self.process.poll() is not None:
                output = (self.folder / "output.txt").read_text()[-1000:]
                raise AssertionError(
                    f"{self.title} logged no {widget} {event} {str(fields)[:200]}; "
                    f"last: {str(self.events()[-8:])[-2000:]}\n{output}"
                )
            time.sleep(0.02)
        return found[-1]

    def point(self, widget, x=None, y=None):
        """Image pixels of the widget's centre, or of the point (x, y) in the widget's own units."""
        layout = [line for line in self._all() if line["event"] == "layout"][-1]
        left, top, width, height = form.BOXES[widget]
        left += layout["x"] + (width // 2 if x is None else x)
        top += layout["y"] + (height // 2 if y is None else y)
        return [round(left * layout["scale"]), round(top * layout["scale"])]
