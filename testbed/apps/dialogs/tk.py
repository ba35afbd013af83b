"""Tk's file dialogs, and a dialog that looks like them. See `__init__.py`."""

import sys
import tkinter as tk
from tkinter import filedialog

window = tk.Tk()
window.title("Dialogs")
shown = []


def say(*words):
    print(*words, flush=True)


def look_alike():
    dialog = tk.Toplevel(window)
    dialog.title("Open File")
    dialog.geometry("600x400")
    dialog.transient(window)
    tk.Listbox(dialog, listvariable=tk.Variable(value=["Everyone"])).pack()
    message = tk.Entry(dialog)
    message.pack()
    message.focus_set()
    dialog.bind("<Key>", lambda event: say("typed", event.keysym))
    shown.append(dialog)


DIALOGS = {
    "open": lambda: say("chose", filedialog.askopenfilename(title="Open File")),
    "save": lambda: say("chose", filedialog.asksaveasfilename(title="Open File")),
    "folder": lambda: say("chose", filedialog.askdirectory(title="Open File")),
    "message": look_alike,
    "close": lambda: shown.pop().destroy(),
}
window.tk.createfilehandler(
    sys.stdin, tk.READABLE, lambda *_: window.after(0, DIALOGS[sys.stdin.readline().strip()])
)
window.mainloop()
