"""The probe app on Tk, which has no accessibility tree and reads only core X events."""

import sys
import tkinter as tk
from tkinter import ttk

import form
from form import log

root = tk.Tk(className="probe-tk")
root.title(sys.argv[3])
root.geometry(f"{form.WIDTH}x{form.HEIGHT}")
root.option_add("*tearOff", False)


def modifiers(event):
    return form.held(event.state, [8, 4, 1])


def variable(key, kind=tk.StringVar, value=None):
    made = kind(value=value)
    made.trace_add("write", lambda *_: log(key, "change", value=made.get()))
    return made


def menu(parent, items):
    made = tk.Menu(parent)
    for label, children in items.items():
        if children:
            made.add_cascade(label=label, menu=menu(made, children))
        else:
            made.add_command(label=label, command=lambda at=label: log("menu", "choose", value=at))
    return made


def ask():
    dialog = tk.Toplevel(root)
    dialog.title("Question")
    dialog.transient(root)
    answer = tk.Entry(dialog)
    answer.pack()

    def close(value):
        log("dialog", "close", value=value)
        dialog.destroy()

    tk.Button(dialog, text="OK", command=lambda: close(answer.get())).pack()
    tk.Button(dialog, text="Cancel", command=lambda: close(None)).pack()
    dialog.bind("<Return>", lambda _: close(answer.get()))
    dialog.bind("<Escape>", lambda _: close(None))
    dialog.wait_visibility()
    dialog.grab_set()
    answer.focus_set()
    log("dialog", "open")


def notes():
    text = tk.Text()
    report = form.coalesced(
        root.after, lambda: log("text", "change", value=text.get("1.0", "end-1c"))
    )

    def modified(_):
        if text.edit_modified():
            text.edit_modified(False)
            report()

    text.bind("<<Modified>>", modified)
    return text


def pad():
    canvas = tk.Canvas(background="white", highlightthickness=0)
    steps = {4: (0, -1), 5: (0, 1), 6: (-1, 0), 7: (1, 0)}

    def press(event, count):
        if event.num in steps:
            dx, dy = steps[event.num]
            # Tk reports the sideways wheel as Shift with the upright one.
            log("pad", "wheel", dx=dy if event.state & 1 else dx, dy=0 if event.state & 1 else dy)
        else:
            details = {"button": event.num, "count": count, "modifiers": modifiers(event)}
            log("pad", "press", x=event.x, y=event.y, **details)

    canvas.bind("<Button>", lambda event: press(event, 1))
    canvas.bind("<Double-Button>", lambda event: press(event, 2))
    canvas.bind("<Motion>", lambda at: log("pad", "move", x=at.x, y=at.y))
    canvas.bind("<ButtonRelease>", lambda at: log("pad", "release", x=at.x, y=at.y))
    return canvas


def listbox(key, event, items):
    box = tk.Listbox(exportselection=False)
    box.insert("end", *items)
    box.bind("<<ListboxSelect>>", lambda _: log(key, event, value=box.get(box.curselection())))
    return box


def button(key, **options):
    return tk.Button(text=form.NAMES[key], **{"command": lambda: log(key, "click"), **options})


values = {
    "check": variable("check", tk.BooleanVar),
    "entry": variable("entry"),
    "password": variable("password"),
    "readonly": variable("readonly", value=form.SERIAL),
    "slider": variable("slider", tk.IntVar),
    "spin": variable("spin", value="0"),
    "combo": variable("combo", value=form.COLOURS[0]),
}
widgets = {
    "button": button("button"),
    "disabled": button("disabled", state="disabled"),
    "opener": button("opener", command=ask),
    "check": tk.Checkbutton(text=form.NAMES["check"], variable=values["check"]),
    "hover": tk.Label(text=form.NAMES["hover"]),
    "context": tk.Label(text=form.NAMES["context"]),
    "entry": tk.Entry(textvariable=values["entry"]),
    "password": tk.Entry(textvariable=values["password"], show="*"),
    "readonly": tk.Entry(textvariable=values["readonly"], state="readonly"),
    "slider": tk.Scale(orient="horizontal", showvalue=False, variable=values["slider"]),
    "spin": tk.Spinbox(to=100, textvariable=values["spin"]),
    "combo": ttk.Combobox(values=form.COLOURS, textvariable=values["combo"], state="readonly"),
    "text": notes(),
    "pad": pad(),
    "table": listbox("table", "select", [row[0] for row in form.ROWS]),
    "shelf": listbox("shelf", "click", form.SHELF),
}
for key, widget in widgets.items():
    widget.place(**dict(zip(["x", "y", "width", "height"], form.BOXES[key], strict=True)))

context_menu = menu(root, form.CONTEXT_MENU)
context_menu.bind("<Map>", lambda _: log("context", "open"))
widgets["context"].bind("<Button-3>", lambda at: context_menu.tk_popup(at.x_root, at.y_root))
widgets["hover"].bind("<Enter>", lambda _: log("hover", "enter"))
widgets["shelf"]["yscrollcommand"] = lambda top, _: log("shelf", "scroll", value=float(top))
bar = root["menu"] = menu(root, form.MENU_BAR)
root.bind("<Key>", lambda key: log("window", "key", key=key.keysym, modifiers=modifiers(key)))
root.protocol("WM_DELETE_WINDOW", lambda: (log("window", "close"), root.destroy()))
root.wait_visibility()
shown_bar = ".#" + bar.winfo_name()
root.after(
    100, lambda: log("window", "layout", x=0, y=root.tk.call("winfo", "height", shown_bar), scale=1)
)
root.mainloop()
