#!/usr/bin/python3
"""An app to try `glovebox launch` on. Its bug: Average fails while there are no scores."""

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import Gtk  # noqa: E402

scores = []


def add(_):
    scores.append(float(field.get_text()))
    label.set_text(f"Scores: {len(scores)}")


def average(_):
    label.set_text(f"Average: {sum(scores) / len(scores):g}")


def show(app):
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    box.append(field)
    for handler in (add, average):
        button = Gtk.Button(label=handler.__name__.title())
        button.connect("clicked", handler)
        box.append(button)
    box.append(label)
    Gtk.ApplicationWindow(application=app, title="Tally", child=box).present()


Gtk.init()
field = Gtk.Entry()
field.update_property([Gtk.AccessibleProperty.LABEL], ["Score"])
label = Gtk.Label(label="Scores: 0")
application = Gtk.Application()
application.connect("activate", show)
application.run()
