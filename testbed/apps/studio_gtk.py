"""What large GTK apps do with menus and windows. The argument is GTK's version, 2 or 3.

It prints a line for each thing that is done in it.
"""

import sys

import gi

gi.require_version("Gtk", f"{sys.argv[1]}.0")
from gi.repository import GLib, Gtk  # noqa: E402


def say(*words):
    print(*words, flush=True)


def item(label, *entries, action=None):
    made = Gtk.MenuItem(label=label)
    if entries:
        menu = Gtk.Menu()
        for entry in entries:
            menu.append(entry)
        made.set_submenu(menu)
        # As wxWidgets does.
        menu.show()
    else:
        made.connect("activate", lambda _: action() if action else say("chose", label))
    return made


def box(*parts, kind=Gtk.VBox):
    made = kind()
    for part in parts:
        made.add(part)
    return made


def dialog(title, *buttons, owner=None, **options):
    made = Gtk.Dialog(title=title, transient_for=owner or window, **options)
    for number, label in enumerate(buttons):
        made.add_button(label, number)
    made.connect("response", lambda _, number: (say("answered", buttons[number]), made.destroy()))
    made.show_all()
    return made


def drawn_button():
    made = Gtk.EventBox(tooltip_text="Record (R)", height_request=30)
    made.connect("button-press-event", lambda *_: say("record"))

    def is_tooltip_awaited():
        shown = (it.get_name() for it in Gtk.Window.list_toplevels() if it.get_mapped())
        return "tooltip" not in "".join(shown).lower() or say("tooltip")

    GLib.timeout_add(200, is_tooltip_awaited)
    return made


def icon_tabs():
    tabs = Gtk.Notebook()
    for name in ["Fill", "Layers", "Gone"]:
        icon = Gtk.Image(icon_name="folder")
        label = Gtk.Label(label=name, no_show_all=True)
        page = Gtk.Button(label=f"In {name}", no_show_all=name == "Gone")
        heading = box(icon, label, kind=Gtk.HBox)
        heading.show_all()
        tabs.append_page(page, heading)
    tabs.connect("switch-page", lambda _, __, number: say("page", number))
    return tabs


def late_toolbar():
    """Bold follows the selection, 400 ms late. Only the first word is bold."""
    text, bold = Gtk.TextView(), Gtk.ToggleToolButton(label="Bold")
    buffer = text.get_buffer()
    buffer.set_text("strong weak")
    toggled = bold.connect("toggled", lambda _: say("bold", bold.get_active()))

    def follow():
        with bold.handler_block(toggled):
            bold.set_active(buffer.get_has_selection() and buffer.props.cursor_position <= 6)

    buffer.connect("mark-set", lambda *_: GLib.timeout_add(400, follow))
    return box(box(bold, kind=Gtk.Toolbar), text)


def export():
    """The file dialog stays open behind the options, or behind an error."""
    chooser = Gtk.FileChooserDialog(
        title="Export", transient_for=window, action=Gtk.FileChooserAction.SAVE
    )
    chooser.add_button("Export", Gtk.ResponseType.ACCEPT)
    chooser.set_default_response(Gtk.ResponseType.ACCEPT)

    def chosen(*_):
        if not chooser.get_filename().endswith(".png"):
            error = dialog("Error", "OK", owner=chooser, modal=True)
            error.get_content_area().add(Gtk.Label(label="Unknown format", visible=True))
            return
        say("exporting", chooser.get_filename())
        options = dialog("Options", "Cancel", "Write", owner=chooser, modal=True)
        options.connect("destroy", lambda _: chooser.destroy())

    chooser.connect("response", chosen)
    chooser.show()


bar = box(
    item("File", item("Export", action=export), item("Undo Paint")),
    item("View", item("Zoom (400%)", item("Fit"), item("Fill")), item("Zoom In")),
    item("Tracks", item("Add", item("Mono"))),
    item("Effects", *(item(f"Effect {number}") for number in range(80))),
    item(
        "Tools",
        item("Palette", action=lambda: dialog("Palette", "Help", "Close")),
        item("Ask", action=lambda: dialog("Question", "Yes", modal=True)),
    ),
    item("Help", item("About")),
    kind=Gtk.MenuBar,
)
clock = Gtk.Fixed(can_focus=True, height_request=20)
parts = (
    [icon_tabs(), late_toolbar(), Gtk.Label(label="Duration:"), clock] if sys.argv[1] == "3" else []
)
window = Gtk.Window(title="Studio", default_width=500)
window.add(box(bar, drawn_button(), *parts))
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
