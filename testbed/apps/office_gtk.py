"""A GTK window of controls that are covered, relabelled or hard to set. See `office_qt.py` too."""

import os
import sys

import gi
from form import log

GTK4 = sys.argv[1].endswith("gtk4")
gi.require_version("Gtk", "4.0" if GTK4 else "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

Gtk.init(*([] if GTK4 else [[]]))
window = Gtk.Window(title=sys.argv[3], default_width=640, default_height=420)
people = ["Ada", "Bob", "Carol"]
labels = [Gtk.Label(label=person) for person in people]
dialogs = []


def box(*parts, vertical=False):
    made = Gtk.Box(orientation=int(vertical), spacing=6)
    for part in parts:
        (made.append if GTK4 else made.add)(part)
    return made


def button(name, act=None, **properties):
    made = Gtk.Button(label=name, **properties)
    made.connect("clicked", lambda _: act() if act else log(name, "click"))
    return made


def field(name):
    made = Gtk.Entry()
    if GTK4:
        made.update_property([Gtk.AccessibleProperty.LABEL], [name])
    else:
        made.get_accessible().set_name(name)
    made.connect("changed", lambda _: log(name, "change", value=made.get_text()))
    return made


def overlay(below, above):
    made = Gtk.Overlay(child=below)
    made.add_overlay(above)
    return made


def rotate():
    people.append(people.pop(0))
    for label, person in zip(labels, people, strict=True):
        label.set_text(person)


def choose_file(name):
    action = getattr(Gtk.FileChooserAction, name.upper())
    options = {"title": name, "transient_for": window, "modal": True, "action": action}
    if os.environ.get("GTK_USE_PORTAL") == "1":
        dialog = Gtk.FileChooserNative(**options)
    else:
        dialog = Gtk.FileChooserDialog(**options)
        dialog.add_buttons("Cancel", Gtk.ResponseType.CANCEL, name, Gtk.ResponseType.ACCEPT)
        dialog.set_default_response(Gtk.ResponseType.ACCEPT)

    def answered(_, response):
        is_accepted = response == Gtk.ResponseType.ACCEPT
        log(name, "file", value=dialog.get_file().get_path() if is_accepted else "")
        dialog.destroy()

    dialog.connect("response", answered)
    dialogs.append(dialog)
    dialog.show()


def toppings():
    store = Gtk.ListStore(bool, str)
    for name in ["Olives", "Onions"]:
        store.append([False, name])

    def toggled(_, path):
        store[path][0] = not store[path][0]
        log(store[path][1], "change", value=store[path][0])

    view, toggle = Gtk.TreeView(model=store), Gtk.CellRendererToggle()
    toggle.connect("toggled", toggled)
    view.append_column(Gtk.TreeViewColumn("Use", toggle, active=0))
    view.append_column(Gtk.TreeViewColumn("Topping", Gtk.CellRendererText(), text=1))
    return view


badge = button("Badge", halign=Gtk.Align.END, width_request=130)
covered = box(
    overlay(box(button("Covered"), field("Veiled")), Gtk.Label(label="Loading")),
    overlay(button("Under"), button("Undo")),
    overlay(button("Half", width_request=200), badge),
)
rows = [
    box(label, button("Delete", lambda row=row: log("row", "delete", value=people[row])))
    for row, label in enumerate(labels)
]
files = [button(name, lambda name=name: choose_file(name)) for name in ["Open", "Save"]]
content = box(
    covered,
    *rows,
    box(button("Rotate", rotate), *files),
    box(field("First"), field("Second")),
    *([] if GTK4 else [toppings()]),
    vertical=True,
)
if GTK4:
    window.set_child(content)
    window.present()
else:
    window.add(content)
    window.show_all()
log("window", "layout")
GLib.MainLoop().run()
