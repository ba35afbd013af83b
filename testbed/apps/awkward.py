"""`hanging` has a field whose first edit never returns. `animated` repaints all the time."""

import sys
import time

from form import log

kind, _, title = sys.argv[1:]


def run_hanging():
    import gi

    gi.require_version("Gtk", "3.0")
    from gi.repository import Gtk

    field = Gtk.Entry()
    field.get_accessible().set_name("Name")
    field.connect("changed", lambda _: (log("Name", "change"), time.sleep(600)))
    Gtk.Window(title=title, child=field).show_all()
    log("window", "layout")
    Gtk.main()


def run_animated():
    import tkinter

    root = tkinter.Tk()
    root.title(title)
    canvas = tkinter.Canvas(root, width=300, height=20)
    box = canvas.create_rectangle(0, 0, 10, 20, fill="red")
    status = tkinter.Label(root, text="Waiting", font=("", 14))

    def submit():
        log("Submit", "click")
        status.configure(text="Thank you")

    def move(step=0):
        canvas.moveto(box, step % 300, 0)
        root.after(16, move, step + 1)

    for widget in canvas, status, tkinter.Button(root, text="Submit", command=submit):
        widget.pack()
    move()
    root.after(200, log, "window", "layout")
    root.mainloop()


run_hanging() if kind == "hanging" else run_animated()
