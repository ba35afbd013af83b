"""File dialogs of GTK 2, 3 or 4 (argv[1]), and dialogs that look like them. See `__init__.py`."""

import os
import sys

import gi

GTK4 = sys.argv[1] == "4"
gi.require_version("Gtk", f"{sys.argv[1]}.0")
from gi.repository import GLib, Gtk  # noqa: E402

Gtk.init(*([] if GTK4 else [[]]))
window = Gtk.Window(title="Dialogs")
shown = []


def say(*words):
    print(*words, flush=True)


def add(dialog, *parts):
    for part in parts:
        area = dialog.get_content_area()
        (area.append if GTK4 else area.add)(part)
        part.show()


def field(text=""):
    made = Gtk.Entry(text=text, activates_default=True)
    made.connect("changed", lambda _: say("typed", made.get_text()))
    return made


def listing(names):
    rows = Gtk.ListStore(str)
    for name in names:
        rows.append([name])
    view = Gtk.TreeView(model=rows)
    view.append_column(Gtk.TreeViewColumn("Name", Gtk.CellRendererText(), text=0))
    return view


def show(dialog, accepted):
    def answered(_, response):
        if response == Gtk.ResponseType.ACCEPT:
            accepted()
        dialog.destroy()

    dialog.set_properties(title="Open File", transient_for=window, modal=True)
    dialog.add_button("Cancel", Gtk.ResponseType.CANCEL)
    dialog.add_button("Open", Gtk.ResponseType.ACCEPT)
    dialog.set_default_response(Gtk.ResponseType.ACCEPT)
    dialog.connect("response", answered)
    shown.append(dialog)
    dialog.present()


def chooser(action, extra=None, **options):
    dialog = Gtk.FileChooserDialog(action=action, **options)
    if extra:
        add(dialog, extra)
        GLib.timeout_add(100, lambda: extra.grab_focus() and False)
    show(dialog, lambda: say("chose", dialog.get_file().get_path()))


def embedded():
    dialog = Gtk.Dialog(default_width=800, default_height=500)
    widget = Gtk.FileChooserWidget(action=Gtk.FileChooserAction.SAVE, height_request=400)
    add(dialog, widget)
    show(dialog, lambda: say("chose", widget.get_file().get_path()))


def look_alike(*parts):
    dialog, message = Gtk.Dialog(default_width=600, default_height=400), field()
    add(dialog, *parts, message)
    message.grab_focus()
    show(dialog, lambda: say("sent"))


def upset(action):
    chooser(Gtk.FileChooserAction.SAVE)
    dialog = shown[-1]

    def check():
        return not dialog.get_current_name() or (action() and False)

    GLib.timeout_add(5, check)


DIALOGS = {
    "open": lambda: chooser(Gtk.FileChooserAction.OPEN),
    "save": lambda: chooser(Gtk.FileChooserAction.SAVE),
    "folder": lambda: chooser(Gtk.FileChooserAction.SELECT_FOLDER),
    "header": lambda: chooser(Gtk.FileChooserAction.SAVE, use_header_bar=1),
    "extra": lambda: chooser(Gtk.FileChooserAction.OPEN, field()),
    "embedded": embedded,
    "message": lambda: look_alike(listing(["Everyone"])),
    "share": lambda: look_alike(field(os.getcwd()), listing(os.listdir())),
    "button": lambda: look_alike(listing(["Everyone"]), Gtk.FileChooserButton()),
    "attach": lambda: look_alike(Gtk.FileChooserWidget(height_request=300)),
    "covered": lambda: upset(DIALOGS["message"]),
    "replaced": lambda: upset(lambda: (DIALOGS["close"](), DIALOGS["message"]())),
    "close": lambda: shown.pop().destroy(),
}


def obey(*_):
    DIALOGS[sys.stdin.readline().strip()]()
    return True


GLib.io_add_watch(0, GLib.PRIORITY_DEFAULT, GLib.IO_IN, obey)
window.present()
GLib.MainLoop().run()
