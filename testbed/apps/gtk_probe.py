"""The probe app on GTK 3 or GTK 4."""

import importlib
import sys

import form
import gi
from form import log

GTK4 = sys.argv[1] == "gtk4"
gi.require_version("Gtk", "4.0" if GTK4 else "3.0")
Gtk, Gdk, Gio, GLib, GObject = (
    importlib.import_module(f"gi.repository.{name}")
    for name in ["Gtk", "Gdk", "Gio", "GLib", "GObject"]
)


def modifiers(state):
    return form.held(int(state), [8, 4, 1])


def put(parent, child):
    if not GTK4:
        parent.add(child)
    elif isinstance(parent, Gtk.Box):
        parent.append(child)
    else:
        parent.set_child(child)
    return parent


def named(widget, name):
    if GTK4:
        widget.update_property([Gtk.AccessibleProperty.LABEL], [GObject.Value(str, name)])
    else:
        widget.get_accessible().set_name(name)
    return widget


def button(label, on_click):
    widget = Gtk.Button(label=label)
    widget.connect("clicked", lambda _: on_click())
    return widget


def reporting(key, widget, signal, read):
    widget.connect(signal, lambda *_: log(key, "change", value=read(widget)))
    return widget


def entry(key, **properties):
    return reporting(key, Gtk.Entry(**properties), "changed", Gtk.Entry.get_text)


def menu_model(items):
    menu = Gio.Menu()
    for label, children in items.items():
        if children:
            menu.append_submenu(label, menu_model(children))
        else:
            menu.append(label, f"app.choose::{label}")
    return menu


def ask(window):
    dialog = Gtk.Dialog(title="Question", transient_for=window, modal=True)
    answer = named(Gtk.Entry(activates_default=True), "Answer")
    put(dialog.get_content_area(), answer)
    dialog.add_button("Cancel", Gtk.ResponseType.CANCEL)
    dialog.add_button("OK", Gtk.ResponseType.OK)
    dialog.set_default_response(Gtk.ResponseType.OK)

    def respond(_, response):
        log("dialog", "close", value=answer.get_text() if response == Gtk.ResponseType.OK else None)
        dialog.destroy()

    dialog.connect("response", respond)
    dialog.present() if GTK4 else dialog.show_all()
    log("dialog", "open")


def notes():
    view = Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR)
    buffer = view.get_buffer()
    changed = form.coalesced(
        GLib.timeout_add, lambda: log("text", "change", value=buffer.props.text)
    )
    buffer.connect("changed", changed)
    return view


def column_view():
    """GTK 4's table. Its TreeView, like its ComboBox, tells accessibility nothing."""
    selection = Gtk.SingleSelection(model=Gtk.StringList.new(list(map("\t".join, form.ROWS))))
    view = Gtk.ColumnView(model=selection)
    for index, title in enumerate(form.COLUMNS):
        factory = Gtk.SignalListItemFactory()

        def bind(_, cell, index=index):
            cell.set_child(Gtk.Label(label=cell.get_item().get_string().split("\t")[index]))

        factory.connect("bind", bind)
        view.append_column(Gtk.ColumnViewColumn(title=title, factory=factory))
    selection.connect(
        "notify::selected",
        lambda *_: log("table", "select", value=form.ROWS[selection.get_selected()][0]),
    )
    return view


def combo():
    if GTK4:
        drop = Gtk.DropDown.new_from_strings(form.COLOURS)
        drop.connect(
            "notify::selected",
            lambda *_: log("combo", "change", value=form.COLOURS[drop.get_selected()]),
        )
        return drop
    box = Gtk.ComboBoxText()
    for colour in form.COLOURS:
        box.append_text(colour)
    box.set_active(0)
    return reporting("combo", box, "changed", Gtk.ComboBoxText.get_active_text)


def tree_view():
    store = Gtk.ListStore(str, str)
    for row in form.ROWS:
        store.append(row)
    view = Gtk.TreeView(model=store)
    for index, title in enumerate(form.COLUMNS):
        view.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index))

    def selected(selection):
        if row := selection.get_selected()[1]:
            log("table", "select", value=store[row][0])

    view.get_selection().connect("changed", selected)
    return view


def shelf():
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    for item in form.SHELF:
        put(box, button(item, lambda item=item: log("shelf", "click", value=item)))
    area = put(Gtk.ScrolledWindow(), box)
    area.get_vadjustment().connect(
        "value-changed", lambda bar: log("shelf", "scroll", value=bar.get_value())
    )
    return area


def pointer_widgets_gtk3():
    pad, hover, context = Gtk.DrawingArea(), Gtk.EventBox(), Gtk.EventBox()
    pad.add_events(Gdk.EventMask.ALL_EVENTS_MASK & ~Gdk.EventMask.POINTER_MOTION_HINT_MASK)
    counts = {Gdk.EventType.BUTTON_PRESS: 1, Gdk.EventType._2BUTTON_PRESS: 2}

    def press(_, event):
        details = {"button": event.button, "modifiers": modifiers(event.state)}
        log("pad", "press", x=event.x, y=event.y, count=counts.get(event.type, 3), **details)

    def wheel(_, event):
        steps = {0: (0, -1), 1: (0, 1), 2: (-1, 0), 3: (1, 0)}
        dx, dy = steps.get(int(event.direction), (event.delta_x, event.delta_y))
        log("pad", "wheel", dx=dx, dy=dy)

    pad.connect("button-press-event", press)
    pad.connect("scroll-event", wheel)
    pad.connect("motion-notify-event", lambda _, at: log("pad", "move", x=at.x, y=at.y))
    pad.connect("button-release-event", lambda _, at: log("pad", "release", x=at.x, y=at.y))
    hover.connect("enter-notify-event", lambda *_: log("hover", "enter"))
    menu = Gtk.Menu.new_from_model(menu_model(form.CONTEXT_MENU))
    menu.attach_to_widget(context)
    menu.connect("map", lambda _: log("context", "open"))
    context.connect(
        "button-press-event", lambda _, at: at.button == 3 and menu.popup_at_pointer(at)
    )
    for key, box in [("hover", hover), ("context", context)]:
        box.add(Gtk.Label(label=form.NAMES[key]))
    return {"pad": pad, "hover": hover, "context": context}


def listen(widget, controller, **handlers):
    for signal, handler in handlers.items():
        controller.connect(signal, handler)
    widget.add_controller(controller)


def pointer_widgets_gtk4():
    pad = Gtk.DrawingArea(accessible_role=Gtk.AccessibleRole.IMG)
    hover, context = Gtk.Label(label=form.NAMES["hover"]), Gtk.Label(label=form.NAMES["context"])

    def press(gesture, count, x, y):
        state = modifiers(gesture.get_current_event_state())
        button = gesture.get_current_button()
        log("pad", "press", x=x, y=y, count=count, button=button, modifiers=state)

    def release(gesture, dx, dy):
        _, x, y = gesture.get_start_point()
        log("pad", "release", x=x + dx, y=y + dy)

    listen(pad, Gtk.GestureClick(button=0), pressed=press)
    listen(pad, Gtk.GestureDrag(button=0), drag_end=release)
    listen(pad, Gtk.EventControllerMotion(), motion=lambda _, x, y: log("pad", "move", x=x, y=y))
    wheel = Gtk.EventControllerScroll(flags=Gtk.EventControllerScrollFlags.BOTH_AXES)
    listen(pad, wheel, scroll=lambda _, dx, dy: log("pad", "wheel", dx=dx, dy=dy))
    listen(hover, Gtk.EventControllerMotion(), enter=lambda *_: log("hover", "enter"))
    menu = Gtk.PopoverMenu.new_from_model(menu_model(form.CONTEXT_MENU))
    menu.set_parent(context)
    menu.connect("map", lambda _: log("context", "open"))
    listen(context, Gtk.GestureClick(button=3), pressed=lambda *_: menu.popup())
    return {"pad": pad, "hover": hover, "context": context}


def widgets(window):
    slider = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
    slider.set_draw_value(False)
    spin = Gtk.SpinButton.new_with_range(0, 100, 1)
    check = Gtk.CheckButton(label=form.NAMES["check"])
    made = {
        key: button(form.NAMES[key], lambda key=key: log(key, "click"))
        for key in ["button", "disabled"]
    }
    made["disabled"].set_sensitive(False)
    return made | {
        "opener": button(form.NAMES["opener"], lambda: ask(window)),
        "check": reporting("check", check, "toggled", lambda box: box.get_active()),
        "entry": entry("entry"),
        "password": entry("password", visibility=False, input_purpose=Gtk.InputPurpose.PASSWORD),
        "readonly": entry("readonly", text=form.SERIAL, editable=False),
        "slider": reporting("slider", slider, "value-changed", lambda bar: round(bar.get_value())),
        "spin": reporting("spin", spin, "value-changed", Gtk.SpinButton.get_value_as_int),
        "combo": combo(),
        "text": notes(),
        "table": column_view() if GTK4 else tree_view(),
        "shelf": shelf(),
        **(pointer_widgets_gtk4() if GTK4 else pointer_widgets_gtk3()),
    }


def log_key(keyval, state):
    log("window", "key", key=Gdk.keyval_name(keyval), modifiers=modifiers(state))


def own_title_bar(window):
    """Its corner and height, if GTK 3 draws one. The window's shadow lies outside that corner."""
    children = []
    if not GTK4:
        window.forall(children.append)
    bars = [it.get_allocation() for it in children if isinstance(it, Gtk.HeaderBar)]
    return next(((bar.x, bar.y, bar.height) for bar in bars if bar.height > 1), (0, 0, 0))


def show(app):
    choose = Gio.SimpleAction.new("choose", GLib.VariantType("s"))
    choose.connect("activate", lambda _, label: log("menu", "choose", value=label.get_string()))
    app.add_action(choose)
    app.set_menubar(menu_model(form.MENU_BAR))
    window = Gtk.ApplicationWindow(application=app, title=sys.argv[3], show_menubar=True)
    fixed = Gtk.Fixed(width_request=form.WIDTH, height_request=form.HEIGHT)
    for key, widget in widgets(window).items():
        named(widget, form.NAMES[key])
        if key in ("text", "table"):
            widget = put(Gtk.ScrolledWindow(), widget)
        x, y, width, height = form.BOXES[key]
        widget.set_size_request(width, height)
        fixed.put(widget, x, y)
    put(window, fixed)

    def report_layout():
        if fixed.get_allocated_width() < form.WIDTH or not window.get_mapped():
            return True
        x, y = fixed.translate_coordinates(window, 0, 0)[-2:]
        # The menu bar takes its place a moment after the window is shown.
        left, top, title_height = own_title_bar(window)
        if y == top + title_height:
            return True
        log("window", "layout", x=x - left, y=y - top, scale=window.get_scale_factor())
        return False

    GLib.timeout_add(100, report_layout)
    window.connect("close-request" if GTK4 else "delete-event", lambda *_: log("window", "close"))
    if GTK4:
        keys = Gtk.EventControllerKey(propagation_phase=Gtk.PropagationPhase.CAPTURE)
        listen(window, keys, key_pressed=lambda _, keyval, code, state: log_key(keyval, state))
        window.present()
    else:
        window.connect("key-press-event", lambda _, key: log_key(key.keyval, key.state))
        window.show_all()


GLib.set_prgname(f"probe-{sys.argv[1]}")
application = Gtk.Application(flags=Gio.ApplicationFlags.NON_UNIQUE)
application.connect("activate", show)
application.run([])
