"""Two windows, each with a fruit to drag and a basket. The argument is gtk3, gtk4 or qt6.

It prints each drop. The main window has a menu, and the other is its dialog, which isn't modal.
"""

import sys

TITLES = {"Orchard": "Apple", "Market": "Pear"}


def say(*words):
    print(*words, flush=True)


def gtk(version):
    import gi

    gi.require_versions(dict.fromkeys(["Gdk", "Gtk"], f"{version}.0"))
    from gi.repository import Gdk, Gio, GLib, Gtk

    def gtk3_window(title, fruit, basket):
        fruit.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
        fruit.drag_source_add_text_targets()
        fruit.connect("drag-data-get", lambda _, __, data, *___: data.set_text(TITLES[title], -1))
        basket.drag_dest_set(Gtk.DestDefaults.ALL, [], Gdk.DragAction.COPY)
        basket.drag_dest_add_text_targets()
        basket.connect("drag-data-received", lambda *given: say(given[4].get_text(), "in", title))
        row = Gtk.Box(homogeneous=True)
        row.add(fruit)
        row.add(basket)
        row.show_all()
        return row

    def gtk4_window(title, fruit, basket):
        content = Gdk.ContentProvider.new_for_value(TITLES[title])
        capture = Gtk.PropagationPhase.CAPTURE
        fruit.add_controller(Gtk.DragSource(content=content, propagation_phase=capture))
        target = Gtk.DropTarget.new(str, Gdk.DragAction.COPY)
        target.connect("drop", lambda _, text, *__: say(text, "in", title) or True)
        basket.add_controller(target)
        row = Gtk.Box(homogeneous=True)
        row.append(fruit)
        row.append(basket)
        return row

    def start(app):
        menu, owner = Gio.Menu(), None
        menu.append("Count", "app.count")
        bar = Gio.Menu()
        bar.append_submenu("Stock", menu)
        app.set_menubar(bar)
        action = Gio.SimpleAction(name="count")
        action.connect("activate", lambda *_: say("counted"))
        app.add_action(action)
        for title, fruit in TITLES.items():
            parts = Gtk.Button(label=fruit), Gtk.Button(label=f"{title} basket")
            window = Gtk.ApplicationWindow(
                application=app,
                title=title,
                child=(gtk3_window if version == 3 else gtk4_window)(title, *parts),
                show_menubar=owner is None,
                transient_for=owner,
                default_width=400,
                default_height=200,
            )
            window.present()
            owner = window

    GLib.set_prgname("two-windows")
    app = Gtk.Application(flags=Gio.ApplicationFlags.NON_UNIQUE)
    app.connect("activate", start)
    app.run()


def qt():
    from PyQt6 import QtCore, QtGui, QtWidgets

    class Fruit(QtWidgets.QPushButton):
        def mouseMoveEvent(self, event):
            drag, data = QtGui.QDrag(self), QtCore.QMimeData()
            data.setText(self.text())
            drag.setMimeData(data)
            drag.exec()

    class Basket(QtWidgets.QPushButton):
        def dragEnterEvent(self, event):
            event.accept()

        def dropEvent(self, event):
            say(event.mimeData().text(), "in", self.window().windowTitle())

    app = QtWidgets.QApplication([])
    main = QtWidgets.QMainWindow()
    main.menuBar().addMenu("Stock").addAction("Count", lambda: say("counted"))
    main.setCentralWidget(QtWidgets.QWidget())
    holders = [main.centralWidget(), QtWidgets.QDialog(main)]
    for holder, (title, fruit) in zip(holders, TITLES.items(), strict=True):
        row = QtWidgets.QHBoxLayout(holder)
        row.addWidget(Fruit(fruit))
        row.addWidget(Basket(f"{title} basket", acceptDrops=True))
        holder.window().setWindowTitle(title)
        holder.window().resize(400, 200)
        holder.window().show()
    app.exec()


if sys.argv[1] == "qt6":
    qt()
else:
    gtk(int(sys.argv[1][-1]))
