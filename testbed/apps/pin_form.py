"""A GTK or Qt window with a password field, PIN, that takes up to four digits."""

import sys

from form import log

toolkit, _, title = sys.argv[1:]


def run_gtk():
    import gi

    is_gtk4 = toolkit.endswith("gtk4")
    gi.require_version("Gtk", "4.0" if is_gtk4 else "3.0")
    from gi.repository import GLib, Gtk

    Gtk.init(*([] if is_gtk4 else [[]]))
    field = Gtk.Entry(visibility=False, max_length=4)
    if is_gtk4:
        field.update_property([Gtk.AccessibleProperty.LABEL], ["PIN"])
    else:
        field.get_accessible().set_name("PIN")

    def changed(_):
        text = field.get_text()
        log("PIN", "change", value=text)
        if text and not text.isdigit():
            field.set_text("")

    field.connect("changed", changed)
    field.show()
    window = Gtk.Window(title=title, child=field)
    window.present()
    log("window", "layout")
    GLib.MainLoop().run()


def run_qt():
    from PyQt6 import QtWidgets as Q

    app, window = Q.QApplication(["pin"]), Q.QWidget(windowTitle=title)
    field = Q.QLineEdit(window, echoMode=Q.QLineEdit.EchoMode.Password, maxLength=4)
    field.setAccessibleName("PIN")

    def changed(text):
        log("PIN", "change", value=text)
        if text and not text.isdigit():
            field.clear()

    field.textChanged.connect(changed)
    window.show()
    log("window", "layout")
    app.exec()


run_qt() if toolkit.endswith("qt6") else run_gtk()
