"""A form that is only pixels: all of it is drawn on one Tk canvas, which has no tree."""

import sys
import tkinter as tk

from form import log

FONT = ("DejaVu Sans", -14)

root = tk.Tk(className="canvas-form")
root.title(sys.argv[3])
canvas = tk.Canvas(width=420, height=230, background="#f2f2f2", highlightthickness=0)
canvas.pack()
values = {"Full name": "", "City": "", "Express delivery": False}
state = {"focus": None, "status": "Nothing sent yet"}
# Where a click reaches each thing. A label is part of its field, as on the web.
ROWS = {"Full name": 20, "City": 60, "Express delivery": 100, "Send order": 140}


def draw():
    canvas.delete("all")

    def write(x, y, text, colour="black"):
        canvas.create_text(x, y + 14, text=text, font=FONT, anchor="w", fill=colour)

    for name, y in ROWS.items():
        if name == "Send order":
            canvas.create_rectangle(20, y, 130, y + 28, fill="#1a5fb4", width=0)
            write(34, y, name, "white")
        elif name == "Express delivery":
            fill = "black" if values[name] else "white"
            canvas.create_rectangle(20, y + 6, 36, y + 22, fill=fill)
            write(52, y, name)
        else:
            outline = "#1a5fb4" if state["focus"] == name else "grey"
            canvas.create_rectangle(130, y, 400, y + 28, fill="white", outline=outline)
            write(20, y, name)
            write(138, y, values[name])
    write(20, 190, state["status"])


def click(event):
    name = next((name for name, y in ROWS.items() if y <= event.y < y + 28), None)
    if name == "Send order" and event.x < 130:
        log("form", "submit", value=values)
        state["status"] = "Thank you for your order"
    elif name == "Express delivery":
        values[name] = not values[name]
    state["focus"] = name
    draw()


def key(event):
    if isinstance(values.get(state["focus"]), str) and event.char.isprintable():
        values[state["focus"]] += event.char
        draw()


root.bind("<Button-1>", click)
root.bind("<Key>", key)
draw()
root.wait_visibility()
root.after(100, lambda: log("window", "layout"))
root.mainloop()
