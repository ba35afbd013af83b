"""Windows with what a plain read can't give: drawn words, and formatted text."""

import sys

from form import log


def gtk3_window():
    import gi

    gi.require_version("Gtk", "3.0")
    from gi.repository import Gtk

    return Gtk, Gtk.Window(title=sys.argv[3], default_width=500, default_height=400)


def chart():
    """A drawing area with a real button over it, beside a picture of noise."""
    import random

    Gtk, window = gtk3_window()
    from gi.repository import Gdk, GdkPixbuf, GLib

    lines = ["Harbour traffic", "Show details"]

    def draw(_, context):
        context.select_font_face("DejaVu Sans")
        context.set_font_size(15)
        for at, line in enumerate(lines):
            context.move_to(20, 40 + 50 * at)
            context.show_text(line)

    def press(_, event):
        log("chart", "press", y=event.y)
        lines.append("Ferries 4182")
        area.queue_draw()

    area, overlay = Gtk.DrawingArea(events=Gdk.EventMask.BUTTON_PRESS_MASK), Gtk.Overlay()
    area.connect("draw", draw)
    area.connect("button-press-event", press)
    overlay.add(area)
    overlay.add_overlay(Gtk.Button(label="Refresh", halign=Gtk.Align.END, valign=Gtk.Align.END))
    dots = GLib.Bytes(random.Random(1).randbytes(40 * 60 * 3))
    noise = GdkPixbuf.Pixbuf.new_from_bytes(dots, GdkPixbuf.Colorspace.RGB, False, 8, 40, 60, 120)
    picture = noise.scale_simple(240, 360, GdkPixbuf.InterpType.BILINEAR)
    row = Gtk.Box()
    row.pack_start(overlay, True, True, 0)
    row.add(Gtk.Image.new_from_pixbuf(picture))
    window.add(row)
    window.show_all()
    log("window", "layout")
    Gtk.main()


def gtk3_styles():
    Gtk, window = gtk3_window()
    view = Gtk.TextView()
    text = view.get_buffer()
    centred = text.create_tag(justification=Gtk.Justification.CENTER)
    text.insert_with_tags(text.get_end_iter(), "Title\n", centred)
    text.insert_markup(text.get_end_iter(), "a &lt; 😀 <b>bold</b> <i>italic</i> <u>under</u>", -1)
    window.add(view)
    window.show_all()
    log("window", "layout")
    Gtk.main()


def qt6_styles():
    from PyQt6 import QtWidgets as Q

    app, view = Q.QApplication(["styles"]), Q.QTextEdit(windowTitle=sys.argv[3])
    view.setHtml("<p align=center>Title</p><p>a &lt; 😀 <b>bold</b> <i>italic</i> <u>under</u></p>")
    window = Q.QMainWindow(windowTitle=sys.argv[3])
    window.setCentralWidget(view)
    window.show()
    log("window", "layout")
    app.exec()


{"chart": chart, "gtk3_styles": gtk3_styles, "qt6_styles": qt6_styles}[sys.argv[1]]()
