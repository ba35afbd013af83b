"""Holds Shift down on a headless GNOME until its input ends."""

import sys

from gi.repository import Gio, GLib

SERVICE = "org.gnome.Mutter.RemoteDesktop"
SHIFT = 42
bus = Gio.bus_get_sync(Gio.BusType.SESSION)


def call(path, interface, method, signature="", *values):
    arguments = GLib.Variant(f"({signature})", values)
    return bus.call_sync(SERVICE, path, interface, method, arguments, None, 0, 60_000).unpack()


(session,) = call("/org/gnome/Mutter/RemoteDesktop", SERVICE, "CreateSession")
call(session, f"{SERVICE}.Session", "Start")
call(session, f"{SERVICE}.Session", "NotifyKeyboardKeycode", "ub", SHIFT, True)
sys.stdin.read()
call(session, f"{SERVICE}.Session", "NotifyKeyboardKeycode", "ub", SHIFT, False)
