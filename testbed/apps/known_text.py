"""Shows the window that its argument describes, with the toolkit's own widgets."""

import json
import os
import sys

WINDOW = json.loads(sys.argv[1])
FONT, SIZE = WINDOW["font"], WINDOW["size"]
GROUND, CARD, INK, FAINT, ACCENT = WINDOW["colours"]


def with_tk():
    import tkinter as tk

    root = tk.Tk()
    root.tk_setPalette(background=GROUND, foreground=INK, selectColor=CARD)
    root.option_add("*Font", (FONT, -SIZE))

    def widget(row, kind, text, figure=None):
        if kind == "card":
            card = tk.Frame(row, bg=CARD, padx=14, pady=6)
            tk.Label(card, text=text, bg=CARD, fg=FAINT).pack(anchor="w")
            tk.Label(card, text=figure, bg=CARD, fg=ACCENT, font=(FONT, -SIZE * 2, "bold")).pack()
            return card
        if kind == "field":
            field = tk.Entry(row, bg=CARD)
            field.insert(0, text)
            return field
        kinds = {
            "heading": (tk.Label, {"font": (FONT, -SIZE * 3 // 2, "bold")}),
            "total": (tk.Label, {"font": (FONT, -SIZE * 4)}),
            "faint": (tk.Label, {"fg": FAINT}),
            "cell": (tk.Label, {"relief": "solid", "bd": 1, "width": 16, "anchor": "w", "padx": 3}),
            "check": (tk.Checkbutton, {}),
            "button": (tk.Button, {"default": "active", "underline": 0} if text == "OK" else {}),
        }
        make, options = kinds.get(kind, (tk.Label, {}))
        return make(row, text=text, **options)

    for parts in WINDOW["rows"]:
        row, gap = tk.Frame(root), 0 if parts[0][0] == "cell" else 6
        row.pack(anchor="w", padx=12, pady=gap)
        for part in parts:
            widget(row, *part).pack(side="left", padx=gap)
    root.mainloop()


def with_gtk():
    os.environ["NO_AT_BRIDGE"] = "1"
    import gi

    gi.require_version("Gtk", "3.0")
    from gi.repository import Gtk

    is_dark = WINDOW["theme"] == "dark"
    Gtk.Settings.get_default().props.gtk_application_prefer_dark_theme = is_dark
    sheet = Gtk.CssProvider()
    sheet.load_from_data(
        f"""* {{ font-family: "{FONT}"; font-size: {SIZE}px }}
        .heading {{ font-size: {SIZE * 3 // 2}px; font-weight: bold }}
        .total {{ font-size: {SIZE * 4}px; font-weight: bold }}
        .card {{ background: {CARD}; border-radius: 8px; padding: 8px 16px }}
        .figure {{ font-size: {SIZE * 2}px; font-weight: bold }}
        .faint {{ color: {FAINT} }}
        .cell {{ border-bottom: 1px solid {FAINT}; min-width: 130px; padding: 2px }}""".encode()
    )
    window = Gtk.Window(border_width=12)
    Gtk.StyleContext.add_provider_for_screen(window.get_screen(), sheet, 800)

    def widget(kind, text, figure=None):
        if kind == "card":
            made = Gtk.Box(orientation="vertical")
            made.add(widget("faint", text))
            made.add(widget("figure", figure))
        elif kind == "field":
            made = Gtk.Entry(text=text, can_focus=False)
        else:
            made = {"check": Gtk.CheckButton, "button": Gtk.Button}.get(kind, Gtk.Label)(label=text)
        made.get_style_context().add_class("suggested-action" if text == "OK" else kind)
        return made

    column = Gtk.Box(orientation="vertical", spacing=6)
    for parts in WINDOW["rows"]:
        row = Gtk.Box(spacing=12)
        for part in parts:
            row.add(widget(*part))
        column.add(row)
    window.add(column)
    window.show_all()
    Gtk.main()


{"tk": with_tk, "gtk": with_gtk}[WINDOW["toolkit"]]()
