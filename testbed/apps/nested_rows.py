"""An open tree of two columns, on GTK 3 or on the Qt binding that the argument names."""

import importlib
import sys

# Each with the row that it is below.
ROWS = {"Fruit": None, "Apples": "Fruit", "Cox": "Apples", "Pears": "Fruit", "Bread": None}
made = {}

if sys.argv[1] == "Gtk":
    import gi

    gi.require_version("Gtk", "3.0")
    from gi.repository import Gtk

    store = Gtk.TreeStore(str, str)
    for name, above in ROWS.items():
        made[name] = store.append(made.get(above), [name, "in stock"])
    tree = Gtk.TreeView(model=store)
    for at, title in enumerate(["Ware", "State"]):
        tree.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=at))
    tree.expand_all()
    Gtk.Window(child=tree).show_all()
    Gtk.main()
else:
    Q, Core = (importlib.import_module(f"{sys.argv[1]}.{it}") for it in ("QtWidgets", "QtCore"))
    app, tree = Q.QApplication([]), Q.QTreeWidget()
    tree.setHeaderLabels(["Ware", "State"])
    tree.setColumnWidth(0, 150)
    for name, above in ROWS.items():
        made[name] = Q.QTreeWidgetItem(made.get(above, tree), [name, "in stock"])
    made["Apples"].setCheckState(0, Core.Qt.CheckState.Unchecked)
    made["Cox"].setCheckState(0, Core.Qt.CheckState.Checked)
    made["Pears"].setIcon(0, tree.style().standardIcon(Q.QStyle.StandardPixmap.SP_FileIcon))
    tree.itemChanged.connect(lambda item: print("changed", item.text(0), flush=True))
    tree.expandAll()
    tree.show()
    app.exec()
