"""Controls that are covered, folded away or far down. Each button logs its own click."""

import sys

from form import log


def clicked(name):
    return lambda *_: log("app", "click", value=name)


def qt():
    from PyQt6 import QtWidgets as Q
    from PyQt6.QtCore import Qt

    def button(name):
        return Q.QPushButton(name, clicked=clicked(name), minimumHeight=60)

    def column(*parts, **properties):
        box = Q.QWidget(**properties)
        layout = Q.QVBoxLayout(box)
        for part in parts:
            layout.addWidget(part)
        return box

    app, children = Q.QApplication(["overlaps"]), Q.QMdiArea(maximumHeight=220)
    for title, name, box in [
        ("Draft", "Send", (0, 0, 330, 200)),
        ("Memo", "Erase", (40, 50, 200, 120)),
    ]:
        children.addSubWindow(column(button(name), windowTitle=title)).setGeometry(*box)
    children.subWindowList()[0].widget().findChild(Q.QPushButton).setMinimumHeight(150)

    folded = Q.QWidget(maximumHeight=1)
    button("Folded").setParent(folded)
    # Its middle lies under "Above".
    narrow = Q.QWidget(minimumHeight=14, maximumHeight=14)
    sliver = button("Sliver")
    sliver.setParent(narrow)
    sliver.move(0, -46)
    panes = Q.QSplitter(Qt.Orientation.Vertical, maximumHeight=80)
    panes.addWidget(column(button("Collapsed")))
    panes.addWidget(button("Neighbour"))
    panes.setSizes([0, 100])

    tree = Q.QTreeWidget(columnCount=2, accessibleName="Parts")
    for group in range(12):
        parent = Q.QTreeWidgetItem(tree, [f"Group {group}", ""])
        for part in range(5):
            Q.QTreeWidgetItem(parent, [f"Part {group}.{part}", str(part)])
    tree.expandAll()
    tree.itemClicked.connect(lambda item: log("app", "click", value=item.text(0)))
    tree.verticalScrollBar().valueChanged.connect(lambda at: log("rows", "scroll", value=at))

    window = column(children, folded, button("Above"), narrow, panes, tree, windowTitle=sys.argv[3])
    window.resize(420, 800)
    window.show()
    log("window", "layout")
    app.exec()


def gtk(version):
    import gi

    gi.require_version("Gtk", version)
    from gi.repository import GLib, Gtk

    def button(name):
        made = Gtk.Button(label=name, height_request=60)
        made.connect("clicked", clicked(name))
        return made

    Gtk.init() if version == "4.0" else Gtk.init([])
    panes = Gtk.Paned(orientation=Gtk.Orientation.VERTICAL, position=1)
    window = Gtk.Window(title=sys.argv[3], child=panes, default_width=300, default_height=200)
    inner = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    if version == "4.0":
        inner.append(button("Collapsed"))
        panes.set_start_child(inner)
        panes.set_end_child(button("Neighbour"))
    else:
        inner.add(button("Collapsed"))
        panes.pack1(inner, False, True)
        panes.pack2(button("Neighbour"), True, True)
        window.show_all()
    window.present()
    log("window", "layout")
    GLib.MainLoop().run()


qt() if "qt" in sys.argv[1] else gtk("4.0" if "4" in sys.argv[1] else "3.0")
