"""A `Stage` on a Wayland desktop, where the person works in a native window."""

import contextlib
import itertools
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import glovebox
from testbed.apps import Probe
from testbed.cli import Cli
from testbed.compositors import Gnome
from testbed.stage import Stage
from testbed.waiting import wait_until

NATIVE = {"GDK_BACKEND": "wayland", "QT_QPA_PLATFORM": "wayland"}
X_CLIENT = {"GDK_BACKEND": "x11", "QT_QPA_PLATFORM": "xcb"}


class WaylandStage(Stage):
    """It starts with no windows: `seat` opens the person's, and `open` a probe behind that."""

    def __init__(self, compositor, folder, *, set_up=True, xwayland=True):
        self.folder, self.home = folder, folder / "home"
        self._numbers = itertools.count()
        self._probes = contextlib.ExitStack()
        self._has_consent = compositor is not Gnome
        with contextlib.ExitStack() as self._exit:
            enter = self._exit.enter_context
            self.desktop = enter(compositor(xwayland=xwayland))
            own = {"GLOVEBOX_HOME": str(self.home), "GLOVEBOX_DESKTOP": "current"}
            if set_up:
                Cli()("setup", "--yes", env=self.desktop.env | own | {"WAYLAND_DISPLAY": "earlier"})
            self.desktop.log_in()
            self.person = self.desktop.person
            self.env = self.desktop.env | own
            enter(self._probes)
            self._exit.callback(self._stop_glovebox)
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("GLOVEBOX_HOME", str(self.home))
                self.session = enter(glovebox.Session(desktop="current", env=self.env))
            self._exit = self._exit.pop_all()

    def open(self, toolkit, *, native):
        """A new probe as `app`, and a new window of the person's over it."""
        self._probes.close()
        self.toolkit = toolkit
        self.probe = self._start(toolkit, NATIVE if native else X_CLIENT)
        self._seat_the_person()
        self.attach("app", self.probe)

    def open_alone(self, toolkit):
        self.probe = self._start(toolkit, NATIVE)
        self.attach("app", self.probe)

    def seat(self):
        self._probes.close()
        self._seat_the_person()

    def _start(self, toolkit, variables, title=None):
        folder = self.folder / str(next(self._numbers))
        probe = Probe(toolkit, folder, self.desktop.env | variables, title=title)
        return self._probes.enter_context(probe)

    def _seat_the_person(self):
        self.cover = self._start("gtk3", NATIVE, "Cover")
        self.await_persons_focus()
        if self.desktop.maximise:
            self.person.press(self.desktop.maximise)
            self.await_persons_focus()

    def await_persons_focus(self):
        """The person taps Shift, which is harmless anywhere, until their window gets it."""

        def has_arrived():
            self.person.press("shift")
            time.sleep(0.1)
            return self.cover.events("window", "key", key="Shift_L")

        self.cover.mark()
        wait_until(has_arrived, "the person's window to have the focus", 15)

    def persons_keys(self):
        """The letters and digits that their window has had since its `mark`."""
        keys = [event["key"] or "" for event in self.cover.events("window", "key")]
        return "".join(key for key in keys if len(key) == 1)

    def person_types(self, text):
        self.cover.mark()
        self.person.type(text, 4)
        wait_until(lambda: self.persons_keys() == text, f"the person's window to get {text}", 10)

    def give_consent(self):
        """GNOME asks before the first input to a native window."""
        if not self._has_consent:
            with ThreadPoolExecutor() as pool:
                answered = pool.submit(self.person.answer_portal, "Share")
                self.run('await app.pressKey("shift")', timeout=90)
                answered.result()
            self._has_consent = True

    def persons_view(self):
        """Wayland shows nothing of it. `person_types` is the check here."""
        return {}

    as_left = property(persons_view)
