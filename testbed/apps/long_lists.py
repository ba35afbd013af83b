"""GTK 4 lists that make only the rows near their view. "Report" logs how far each is scrolled."""

import sys

import gi
from form import log

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk  # noqa: E402


def labels(text_of):
    factory = Gtk.SignalListItemFactory()
    factory.connect("setup", lambda _, item: item.set_child(Gtk.Label()))
    factory.connect(
        "bind", lambda _, item: item.get_child().set_label(text_of(item.get_position()))
    )
    return factory


def rows(count):
    return Gtk.NoSelection(model=Gtk.StringList.new([""] * count))


Gtk.init()
orders = Gtk.ColumnView(model=rows(5000))
orders.append_column(Gtk.ColumnViewColumn(title="Order", factory=labels(lambda at: f"No. {at}")))
orders.append_column(Gtk.ColumnViewColumn(title="Sum", factory=labels(lambda at: str(at * 3))))
notes = Gtk.ListView(
    model=rows(45), factory=labels(lambda at: f"Note {at}" + "\nmore" * (at % 4 == 0))
)
views = []
for name, content in [("Orders", orders), ("Notes", notes)]:
    content.update_property([Gtk.AccessibleProperty.LABEL], [name])
    views.append(Gtk.ScrolledWindow(child=content, hexpand=True))
report = Gtk.Button(label="Report")
report.connect(
    "clicked",
    lambda _: log("views", "at", value=[it.get_vadjustment().get_value() for it in views]),
)
box = Gtk.Box()
for part in (*views, report):
    box.append(part)
Gtk.Window(title=sys.argv[3], child=box, default_width=560, default_height=500).present()
log("window", "layout")
GLib.MainLoop().run()
