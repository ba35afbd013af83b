"""A button named "Secret …" for each way in which Qt hides one, until "Unfold" is clicked.

"Far" is only scrolled out of view. At each SIGUSR1 a label counts up.
"""

import importlib
import signal
import sys

Q, Core = (importlib.import_module(f"{sys.argv[1]}.{it}") for it in ("QtWidgets", "QtCore"))
app, unfolders = Q.QApplication([]), []


def button(name):
    made = Q.QPushButton(name)
    made.clicked.connect(lambda: print("clicked", name, flush=True))
    return made


def column(*parts, kind=Q.QWidget):
    made = kind()
    layout = Q.QVBoxLayout(made)
    for part in parts:
        layout.addWidget(part)
    return made


def panel(name):
    made = column(button(name), kind=Q.QFrame)
    made.setMaximumHeight(0)
    unfolders.append(lambda: made.setMaximumHeight(60))
    return made


def section():
    made = Q.QScrollArea(maximumHeight=0)
    made.setWidget(column(button("Secret section")))
    unfolders.append(lambda: made.setMaximumHeight(60))
    return made


def pane():
    made = Q.QSplitter()
    made.addWidget(column(button("Secret pane")))
    made.addWidget(button("Plain pane"))
    made.setSizes([0, 400])
    unfolders.append(lambda: made.setSizes([200, 200]))
    return made


def clipped():
    made = Q.QWidget()
    for name, top in [("Plain clipped", 0), ("Secret clipped", 40)]:
        part = button(name)
        part.setParent(made)
        part.move(0, top)
    made.setFixedHeight(30)
    unfolders.append(lambda: made.setFixedHeight(70))
    return made


def filtered():
    rows, table, tree = Q.QListWidget(), Q.QTableWidget(3, 2), Q.QTreeWidget()
    rows.addItems(["Plain item", "Secret item"])
    cells = ["Plain row", "Secret column", "Secret row", "", "Plain last", ""]
    for at, name in enumerate(cells):
        table.setItem(at // 2, at % 2, Q.QTableWidgetItem(name))
    branch = Q.QTreeWidgetItem(tree, ["Plain branch"])
    Q.QTreeWidgetItem(branch, ["Secret leaf"])
    hidden = Q.QTreeWidgetItem(tree, ["Secret branch"])

    def fold(is_folded):
        rows.setRowHidden(1, is_folded)
        table.setRowHidden(1, is_folded)
        table.setColumnHidden(1, is_folded)
        hidden.setHidden(is_folded)
        branch.setExpanded(not is_folded)

    fold(True)
    unfolders.append(lambda: fold(False))
    return rows, table, tree


def scrolled():
    far = Q.QListWidget(maximumHeight=60)
    far.addItems([*map(str, range(9)), "Far item"])
    made, gap = Q.QScrollArea(widgetResizable=True), Q.QWidget(minimumHeight=900)
    made.setWidget(column(panel("Secret inner panel"), far, gap, button("Far")))
    return made


def step(*_):
    counter.setText(f"Count {int(counter.text().split()[1]) + 1}")
    counter.repaint()
    print("drawn", counter.text().split()[1], flush=True)


counter, unfold = Q.QLabel("Count 0"), Q.QPushButton("Unfold")
unfold.clicked.connect(lambda: [it() for it in unfolders])
signal.signal(signal.SIGUSR1, step)
# Python handles a signal only while it runs.
timer = Core.QTimer(interval=200, timeout=lambda: None)
timer.start()
folding = [panel("Secret panel"), section(), pane(), clipped(), *filtered(), scrolled()]
window = column(unfold, counter, *folding)
window.setWindowTitle("Folded")
window.resize(400, 900)
window.show()
app.exec()
