"""A button named "Secret …" for each way in which GTK hides one, until "Unfold" is clicked.

"Far" is only scrolled out of view. At each SIGUSR1 a button counts up, on GTK 3 with no event.
"""

import signal
import sys

import gi

IS_3 = sys.argv[1] == "3"
gi.require_version("Gtk", f"{sys.argv[1]}.0")
from gi.repository import GLib, Gtk  # noqa: E402

Gtk.init(*[None] * IS_3)
folders, unfolders = [], []


def button(name):
    made = Gtk.Button(label=name)
    made.connect("clicked", lambda _: print("clicked", name, flush=True))
    return made


def column(*parts):
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    for part in parts:
        (box.add if IS_3 else box.append)(part)
    return box


def expander():
    made = Gtk.Expander(label="Details", child=button("Secret expander"))
    unfolders.append(lambda: made.set_expanded(True))
    return made


def revealer():
    made = Gtk.Revealer(child=button("Secret revealer"), transition_duration=0)
    unfolders.append(lambda: made.set_reveal_child(True))
    return made


def pane():
    made = Gtk.Paned(position=0)
    first, second = column(button("Secret pane")), button("Plain pane")
    if IS_3:
        made.pack1(first, shrink=True)
        made.pack2(second)
    else:
        made.set_start_child(first)
        made.set_end_child(second)
    unfolders.append(lambda: made.set_position(200))
    return made


def clipped():
    made = Gtk.Paned(position=40, orientation=Gtk.Orientation.VERTICAL, height_request=200)
    first = Gtk.Fixed()
    first.put(button("Plain clipped"), 0, 110)
    first.put(button("Secret clipped"), 0, 0)
    if IS_3:
        # GTK 3 cuts a pane off at its start.
        made.pack1(first, shrink=True)
        made.pack2(Gtk.Label())
    else:
        made.set_start_child(first)
        made.set_end_child(Gtk.Label())
    unfolders.append(lambda: made.set_position(160))
    return made


def filtered(made, name):
    """Only once its rows have been laid out, as when a person searches."""
    secret = button(f"Secret {name}")
    for row in (secret, button(f"Plain {name}")):
        made.insert(row, -1)
    folders.append(lambda: made.set_filter_func(lambda row: row.get_child() != secret))
    unfolders.append(lambda: made.set_filter_func(None))
    return made


def scrolled(*parts):
    return Gtk.ScrolledWindow(child=column(*parts), height_request=260)


def counter():
    made = Gtk.Button(label="Count 0")
    if IS_3:
        made.get_accessible().freeze_notify()

    def step():
        count = int(made.get_label().split()[1]) + 1
        made.set_label(f"Count {count}")
        GLib.idle_add(lambda: print("drawn", count, flush=True), priority=GLib.PRIORITY_LOW)
        return True

    GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGUSR1, step)
    return made


unfold = Gtk.Button(label="Unfold")
unfold.connect("clicked", lambda _: [it() for it in unfolders])
search = Gtk.Button(label="Search")
search.connect("clicked", lambda _: [it() for it in folders])
rows = [filtered(Gtk.ListBox(), "row"), filtered(Gtk.FlowBox(), "tile")]
far = Gtk.ListBox()
far.insert(button("Far item"), -1)
inner = scrolled(revealer(), *rows, Gtk.Box(height_request=900), far, button("Far"))
content = column(unfold, search, counter(), expander(), pane(), clipped(), inner)
window = Gtk.Window(title="Folded", child=content, default_width=400, default_height=700)
window.show_all() if IS_3 else window.present()
GLib.MainLoop().run()
