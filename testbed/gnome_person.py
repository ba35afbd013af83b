"""The keyboard and mouse of a headless GNOME. Each input line is a JSON list: a verb, arguments."""

import json
import sys
import time

import pyatspi
from gi.repository import Gio, GLib

SERVICE = "org.gnome.Mutter.RemoteDesktop"
KEYSYMS = {
    "\n": 0xFF0D,
    "Escape": 0xFF1B,
    "Up": 0xFF52,
    "super": 0xFFEB,
    "ctrl": 0xFFE3,
    "shift": 0xFFE1,
}
WIDTH, HEIGHT = map(int, sys.argv[1:])
LEFT_BUTTON = 0x110
bus = Gio.bus_get_sync(Gio.BusType.SESSION)


def call(path, interface, method, signature="", *values):
    arguments = GLib.Variant(f"({signature})", values)
    return bus.call_sync(SERVICE, path, interface, method, arguments, None, 0, 60_000).unpack()


(session,) = call("/org/gnome/Mutter/RemoteDesktop", SERVICE, "CreateSession")


def notify(method, *arguments):
    call(session, f"{SERVICE}.Session", method, *arguments)


def key(name, down):
    notify("NotifyKeyboardKeysym", "ub", KEYSYMS.get(name) or ord(name), down)


def type_text(text, delay_ms):
    for character in text:
        key(character, True)
        key(character, False)
        time.sleep(delay_ms / 1000)


def press(chord):
    for name in chord.split("+"):
        key(name, True)
    for name in reversed(chord.split("+")):
        key(name, False)


def move(x, y):
    """By way of the bottom right corner, since only relative motion needs no screen cast."""
    notify("NotifyPointerMotionRelative", "dd", 5000, 5000)
    notify("NotifyPointerMotionRelative", "dd", x - (WIDTH - 1), y - (HEIGHT - 1))


def click():
    for down in (True, False):
        time.sleep(0.05)
        notify("NotifyPointerButton", "ib", LEFT_BUTTON, down)


def answer_portal(choice):
    def find(wanted):
        apps = [app for app in pyatspi.Registry.getDesktop(0) if app and "portal" in app.name]
        return [found for app in apps for found in pyatspi.findAllDescendants(app, wanted)]

    def act(node):
        node.queryAction().doAction(0)

    def is_choice(node):
        return node.name.endswith(choice) and "button" in node.getRoleName()

    deadline = time.monotonic() + 60
    while not (buttons := find(is_choice)):
        assert time.monotonic() < deadline, "no consent dialog came"
        time.sleep(0.2)
        while GLib.MainContext.default().iteration(False):
            pass
    if choice == "Share":
        # A row that holds the switch has its role, and no action.
        switches = find(lambda it: it.getRoleName() in ("check box", "switch"))
        act(next(it for it in switches if it.queryAction().nActions))
        time.sleep(0.5)
    act(buttons[0])


notify("Start")
press("shift")
move(WIDTH - 60, HEIGHT - 60)
verbs = {verb.__name__: verb for verb in [key, press, move, click, answer_portal]}
verbs["type"] = type_text
for line in sys.stdin:
    verb, *arguments = json.loads(line)
    verbs[verb](*arguments)
    print("done", flush=True)
