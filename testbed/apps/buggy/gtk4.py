"""A counter in GTK 4, with a bug: `totl`."""

import os
import subprocess
import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk  # noqa: E402

total = 0


def add(_):
    global total
    total = totl + 1  # noqa: F821
    label.set_text(f"Total: {total}")
    Path("total.txt").write_text(str(total))


def chatter(_):
    print("to standard output")
    print("\033[31mtick\033[0m\n" * 500, file=sys.stderr)


def button(name, handler):
    made = Gtk.Button(label=name)
    made.connect("clicked", handler)
    return made


def named(widget, name):
    widget.update_property([Gtk.AccessibleProperty.LABEL], [name])
    return widget


GLib.set_prgname("counter")
loop = GLib.MainLoop()
label = Gtk.Label(label="Total: 0")
password = named(Gtk.PasswordEntry(), "Password")
password.connect("changed", lambda it: Path("password.txt").write_text(it.get_text()))
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for widget in [
    label,
    button("Add", add),
    button("Abort", lambda _: os.abort()),
    button("Chatter", chatter),
    button("Plug-in", lambda _: subprocess.Popen([sys.executable, "plug_in.py"])),
    button("Same", lambda _: label.set_text("First")),
    button("Same", lambda _: label.set_text("Second")),
    Gtk.CheckButton(label="Agree"),
    named(Gtk.Entry(text="Ada"), "Name"),
    password,
]:
    box.append(widget)
window = Gtk.Window(title="Counter", child=box)
window.connect("close-request", lambda _: loop.quit())
window.present()
print("started")
loop.run()
