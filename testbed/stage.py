"""A probe app wholly covered by the window in which a person works, and a session to drive it."""

import contextlib
import json
import shutil
import subprocess

import pytest

import glovebox
from glovebox._desktop.helper import EXECUTABLE
from glovebox._home import run_folder
from testbed.apps import NEWER_GTK, Probe, form
from testbed.cli import Cli
from testbed.desktop import Desktop
from testbed.person import Person
from testbed.waiting import wait_until

CLIPBOARD = "what the person copied ✂"


class Stage:
    """In scripts, the probe is `app`. `cover` is the person's window, itself a probe."""

    def __init__(self, toolkit, folder, *, scale=1, cover="tk", desktop=Desktop):
        self.toolkit, self.folder, self.home = toolkit, folder, folder / "home"
        with contextlib.ExitStack() as self._exit:
            enter = self._exit.enter_context
            self.desktop = enter(desktop())
            self.person = Person(self.desktop)
            self._scale = scale
            self.env = self.desktop.env | {"GLOVEBOX_HOME": str(self.home)}
            self._start_probe(folder)
            self._exit.callback(lambda: self.probe.close())
            self.cover = enter(Probe(cover, folder, self.desktop.env, title="Cover"))
            self.cover_window = self.desktop.wait_for_window("Cover")
            self._seat_the_person()
            self._exit.callback(self._stop_glovebox)
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("GLOVEBOX_HOME", str(self.home))
                self.session = enter(glovebox.Session(desktop="current", env=self.env))
            self.attach("app", self.probe)
            self._exit = self._exit.pop_all()

    def _start_probe(self, folder):
        self.probe = Probe(self.toolkit, folder, self.env, scale=self._scale)
        self.window = self.desktop.wait_for_window(self.probe.title)

    def replace_probe(self, folder):
        """Puts a probe that nothing has touched behind the person's window."""
        self.probe.close()
        wait_until(lambda: len(self.persons_view()["stacking"]) == 1, "the old probe to go")
        self._start_probe(folder)
        if self.toolkit != "devtools":  # What glovebox launches stays behind.
            wait_until(lambda: self.person.active_window() == self.window, "the probe to come up")
        self.person.switch_to(self.cover_window)
        self.attach("app", self.probe)
        # As it starts, Swing may take the focus a second time.
        self.person.switch_to(self.cover_window)

    def _seat_the_person(self):
        maximise = ["-b", "add,maximized_vert,maximized_horz"]
        self.desktop.run("wmctrl", "-ir", self.cover_window, *maximise)
        self.person.switch_to(self.cover_window)
        geometry = ["getwindowgeometry", self.cover_window]
        if not self.desktop.tiles:
            wait_until(
                lambda: "Geometry: 19" in self.person.xdotool(*geometry), "the cover to grow"
            )
        self.person.click(*self.cover.point("text"), self.cover_window)
        self.person.move(1800, 900)
        copier = self.desktop.spawn("xclip", "-quiet", "-sel", "clip", stdin=subprocess.PIPE)
        copier.stdin.write(CLIPBOARD.encode())
        copier.stdin.close()
        wait_until(lambda: self.clipboard() == CLIPBOARD, "the clipboard")

    def _stop_glovebox(self):
        Cli()("stop", "--all", env=self.env)
        shutil.rmtree(run_folder(str(self.home)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._exit.close()

    def attach(self, name, probe):
        """Allows the probe, and binds it to `name`."""
        app_id = self.run(f"(await gb.listApps()).find((it) => it.pid == {probe.pid}).id").value
        self.allow(app_id)
        self.run(f"const {name} = await gb.getApp({probe.pid})")
        if probe.toolkit == "firefox":  # Its window may come well before its page.
            self.run(f"await {name}.waitFor({self.target('button')}, {{timeout: 25_000}})")

    def allow(self, app_id):
        subprocess.run(
            [EXECUTABLE, "allow", app_id, "--home", self.home], check=True, capture_output=True
        )

    def run(self, code, **options):
        result = self.session.run(code, **options)
        assert result.error is None, result.text
        return result

    def target(self, widget):
        """A query for the widget or, where there is no tree, its pixel."""
        # A newer GTK takes no name for a scrolled window.
        if self.toolkit == "tk" or (widget == "shelf" and self.toolkit in NEWER_GTK):
            return self.probe.point(widget)
        if widget == "combo" and self.toolkit != "firefox":  # Qt names it after its value.
            return '{role: "combo box"}'
        return json.dumps({"name": form.NAMES[widget], "nth": 0})

    def clear(self, widget):
        """Puts the focus in the field, and empties it."""
        select_all = "ctrl+slash" if self.toolkit == "tk" else "ctrl+a"
        self.run(f"""
            await app.click({self.target(widget)});
            await app.pressKey("{select_all}");
            await app.pressKey("BackSpace");
        """)

    def actions(self):
        if not (self.home / "actions.log").exists():
            return []
        return [json.loads(line) for line in (self.home / "actions.log").read_text().splitlines()]

    def clipboard(self):
        return self.desktop.run("xclip", "-o", "-sel", "clip", check=False)

    def persons_view(self):
        """All that background input must leave alone."""
        stacking = self.desktop.run("xprop", "-root", "_NET_CLIENT_LIST_STACKING")
        return {
            "pointer": self.person.pointer(),
            "active": self.desktop.run("xprop", "-root", "_NET_ACTIVE_WINDOW").split()[-1],
            "focus": self.person.xdotool("getwindowfocus"),
            "stacking": stacking.partition("#")[2].split(),
            "clipboard": self.clipboard(),
        }

    def keymap(self):
        return self.desktop.run("xkbcomp", "-w0", self.desktop.env["DISPLAY"], "-")
