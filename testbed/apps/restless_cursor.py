"""A window that keeps replacing its cursor, and freeing the old one, as it repaints."""

import itertools
import tkinter

root = tkinter.Tk()
root.title("Restless")
root.geometry("300x300")
looks = itertools.cycle([("hand2", "red"), ("xterm", "green"), ("cross", "blue")])


def change():
    cursor, colour = next(looks)
    root.configure(cursor=cursor, background=colour)
    root.after(30, change)


change()
root.mainloop()
