"""Wayland desktops: GNOME, KWin and sway, each with a person at its own keyboard and mouse.

Each runs on the buses of a `Desktop`. KWin and sway show their screen as a window of its X server,
where the person's keys and clicks enter. GNOME runs headless, as its nested mode has input code of
its own, and the person works through Mutter's remote desktop service.
"""

import contextlib
import copy
import json
import os
import re
import shutil
import signal
import subprocess
import threading
import time
from pathlib import Path

from glovebox._desktop.settings import write_config
from testbed.desktop import Desktop
from testbed.person import Person
from testbed.portals import start_portal
from testbed.waiting import wait_until

WIDTH, HEIGHT = 1440, 900
_X_ONLY = ["DISPLAY", "XAUTHORITY", "GDK_BACKEND", "QT_QPA_PLATFORM"]


class WaylandDesktop(Desktop):
    """`env` is what a terminal of that desktop has. `person` types, presses, moves and clicks."""

    current_desktop = ""
    maximise = None
    """The person's shortcut for that, where windows don't tile."""

    def __init__(self, *, xwayland=True):
        super().__init__(screen=f"{WIDTH}x{HEIGHT}x24")
        self.has_xwayland = xwayland
        self.folder = Path(self.env["XDG_RUNTIME_DIR"])
        self.host_env = dict(self.env)
        self.env = {name: value for name, value in self.env.items() if name not in _X_ONLY}
        self.env |= {"XDG_SESSION_TYPE": "wayland", "XDG_CURRENT_DESKTOP": self.current_desktop}
        self.env |= {"LIBGL_ALWAYS_SOFTWARE": "1", "LP_NUM_THREADS": "0"}

    def log_in(self):
        """Starts the compositor. What `glovebox setup` installs for it must be in place by now."""
        self.env |= self._start()
        self.run("dbus-update-activation-environment", "--all")
        self._start_services()

    def _start_services(self):
        pass

    def _spawn_logged(self, *command, **options):
        with (self.folder / "compositor.log").open("a") as log:
            return self.spawn(*command, stdout=log, stderr=log, **options)

    def log(self):
        return (self.folder / "compositor.log").read_text(errors="replace")


class _Nested(WaylandDesktop):
    def _start(self):
        os.kill(self.pids["openbox"], signal.SIGTERM)
        host = copy.copy(self)
        host.env = self.host_env
        self.person = Person(host)
        wait_until(lambda: not host.run("wmctrl", "-m", check=False), "openbox to leave")
        dump = self.folder / "session.env"
        script = self.folder / "session.sh"
        script.write_text(f"#!/bin/sh\nenv -0 > {dump}.part && mv {dump}.part {dump}\n")
        script.chmod(0o700)
        command, variables = self._command(script)
        variables |= {name: self.host_env[name] for name in ["DISPLAY", "XAUTHORITY"]}
        self._spawn_logged(*command, env=variables)
        wait_until(dump.exists, "the compositor's session", 90)
        session = dict(pair.split("=", 1) for pair in dump.read_text().split("\0") if pair)
        self.person.move(WIDTH - 60, HEIGHT - 60)
        names = ["WAYLAND_DISPLAY", "SWAYSOCK"] + ["DISPLAY"] * self.has_xwayland
        return {name: session[name] for name in names if name in session}


class KWin(_Nested):
    current_desktop = "KDE"
    maximise = "super+Prior"

    def _command(self, script):
        # The packaged file asks for a capability that a container may lack.
        program = shutil.copyfile("/usr/bin/kwin_wayland", self.folder / "kwin_wayland")
        program.chmod(0o700)
        settings = "[Compositing]\nLatencyPolicy=Low\n[KDE]\nAnimationDurationFactor=0\n"
        write_config(self.env, "kwinrc", settings)
        screen = [*self._output(), "--width", WIDTH, "--height", HEIGHT]
        xwayland = ["--xwayland"] * self.has_xwayland
        return [program, *screen, *xwayland, "--no-lockscreen", script], {}

    def _output(self):
        return ["--x11-display", self.host_env["DISPLAY"]]


class VirtualKWin(KWin):
    """It draws with OpenGL, as its screenshots need, and has no keyboard for a person."""

    def _output(self):
        return ["--virtual"]


class Sway(_Nested):
    current_desktop = "sway"
    tiles = True

    def _command(self, script):
        write_config(
            self.env,
            "sway/config",
            f"output * resolution {WIDTH}x{HEIGHT}\nswaybg_command -\nexec {script}\n"
            f"xwayland {'force' if self.has_xwayland else 'disable'}\n",
        )
        # It refuses to run as root.
        as_user = ["unshare", "--map-user=1000", "--map-group=1000"] * (os.geteuid() == 0)
        return [*as_user, "sway"], {"WLR_BACKENDS": "x11", "WLR_RENDERER": "pixman"}


class Gnome(WaylandDesktop):
    current_desktop = "GNOME"
    maximise = "super+Up"

    def _start(self):
        system_bus = f"unix:path={self.folder}/system-bus"
        self.spawn("dbus-daemon", "--session", "--nofork", f"--address={system_bus}")
        wait_until((self.folder / "system-bus").exists, "a system bus")
        self.env["DBUS_SYSTEM_BUS_ADDRESS"] = system_bus
        self.run("gsettings", "set", "org.gnome.desktop.interface", "enable-animations", "false")
        self.run("gsettings", "set", "org.gnome.shell", "welcome-dialog-last-shown-version", "'99'")
        screen = ["--headless", "--virtual-monitor", f"{WIDTH}x{HEIGHT}"]
        self._shell = self._spawn_logged(
            *["gnome-shell", "--wayland", "--wayland-display", "wayland-0", "--sm-disable"],
            *screen,
            *["--no-x11"] * (not self.has_xwayland),
        )
        wait_until(lambda: "GNOME Shell started" in self.log(), "GNOME Shell", 120)
        variables = {"WAYLAND_DISPLAY": "wayland-0"}
        if self.has_xwayland:
            variables["DISPLAY"] = re.search(r"public X11 display (:\d+)", self.log())[1]
            variables["XAUTHORITY"] = str(next(self.folder.glob(".mutter-Xwaylandauth.*")))
        self.person = GnomePerson(self)
        # The session starts in the overview.
        self.person.press("Escape")
        return variables

    @contextlib.contextmanager
    def starved(self):
        """As on a loaded machine, the Shell has time to answer calls but seldom to draw a frame."""
        is_over = threading.Event()

        def starve():
            while not is_over.wait(0.002):
                self._shell.send_signal(signal.SIGSTOP)
                time.sleep(0.025)
                self._shell.send_signal(signal.SIGCONT)

        starver = threading.Thread(target=starve)
        starver.start()
        try:
            yield
        finally:
            is_over.set()
            starver.join()

    def _start_services(self):
        with (self.folder / "compositor.log").open("a") as log:
            self.portal = start_portal(self, "gnome", stdout=log, stderr=log)


class GnomePerson:
    def __init__(self, desktop):
        script = Path(__file__).with_name("gnome_person.py")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": None, "text": True}
        self._process = desktop.spawn("/usr/bin/python3", "-B", script, WIDTH, HEIGHT, **pipes)

    def _do(self, *request):
        print(json.dumps(request), file=self._process.stdin, flush=True)
        assert self._process.stdout.readline(), f"the person couldn't {request}"

    def type(self, text, delay_ms=12):
        self._do("type", text, delay_ms)

    def press(self, chord):
        self._do("press", chord)

    @contextlib.contextmanager
    def holding(self, key):
        self._do("key", key, True)
        try:
            yield
        finally:
            self._do("key", key, False)

    def move(self, x, y):
        self._do("move", x, y)

    def click(self, x, y):
        self.move(x, y)
        self._do("click")

    def answer_portal(self, choice):
        """Presses "Share" or "Cancel" in the portal's consent dialog, once there is one."""
        self._do("answer_portal", choice)


COMPOSITORS = {"GNOME": Gnome, "KWin": KWin, "sway": Sway}
