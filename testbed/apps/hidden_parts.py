"""Windows that hide "Secret" until "More" is clicked, though the toolkit calls it visible."""

import sys

from form import log


def docks():
    from PyQt6 import QtWidgets as Q
    from PyQt6.QtCore import Qt

    app, window = Q.QApplication(["docks"]), Q.QMainWindow(windowTitle=sys.argv[3])
    both = [Q.QDockWidget("More"), Q.QDockWidget("Less")]
    for dock, text in zip(both, ["Secret", "Plain"], strict=True):
        dock.setWidget(Q.QLabel(text))
        window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, dock)
    window.tabifyDockWidget(*both)
    window.resize(400, 300)
    window.show()
    both[1].raise_()
    log("window", "layout")
    app.exec()


def revealer():
    import gi

    gi.require_version("Gtk", "4.0")
    from gi.repository import GLib, Gtk

    Gtk.init()
    panel = Gtk.Revealer(child=Gtk.Label(label="Secret"), transition_duration=0)
    more = Gtk.Button(label="More")
    more.connect("clicked", lambda _: panel.set_reveal_child(True))
    column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    for part in (Gtk.Label(label="Plain"), more, panel):
        column.append(part)
    Gtk.Window(title=sys.argv[3], child=column, default_width=400, default_height=300).present()
    log("window", "layout")
    GLib.MainLoop().run()


{"docks": docks, "revealer": revealer}[sys.argv[1]]()
