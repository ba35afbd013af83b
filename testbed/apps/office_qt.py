"""A Qt window of controls that are covered, relabelled or hard to set. See `office_gtk.py` too."""

import sys

from form import log
from PyQt6 import QtWidgets as Q
from PyQt6.QtCore import QLocale, Qt

app, window = Q.QApplication(["office"]), Q.QWidget(windowTitle=sys.argv[3])
window.setFixedSize(640, 420)
people = ["Ada", "Bob", "Carol"]


def put(widget, x, y, width=120, height=30, name=None):
    widget.setParent(window)
    widget.setGeometry(x, y, width, height)
    widget.setAccessibleName(name)
    return widget


def button(name, x, y, act=None):
    made = put(Q.QPushButton(name), x, y)
    made.clicked.connect(act or (lambda: log(name, "click")))


def field(name, x, y):
    made = put(Q.QLineEdit(), x, y, name=name)
    made.textChanged.connect(lambda text: log(name, "change", value=text))


def rotate():
    people.append(people.pop(0))
    for label, person in zip(labels, people, strict=True):
        label.setText(person)


button("Covered", 10, 10)
field("Veiled", 140, 10)
put(Q.QLabel("Loading", styleSheet="background: gray"), 0, 0, 270, 50)
button("Under", 280, 10)
button("Undo", 280, 10)
button("Half", 410, 10)
put(Q.QLabel("Badge", styleSheet="background: gray"), 450, 0, 100, 50)
button("Outside", 900, 10)

labels = [put(Q.QLabel(person), 10, 60 + 35 * row) for row, person in enumerate(people)]
for row, label in enumerate(labels):
    label.raise_()
    button("Delete", 140, 60 + 35 * row, lambda _, row=row: log("row", "delete", value=people[row]))
button("Rotate", 10, 170, rotate)
field("First", 280, 60)
field("Second", 280, 95)

for name, y, choose in [
    ("Open", 130, Q.QFileDialog.getOpenFileName),
    ("Save", 165, Q.QFileDialog.getSaveFileName),
]:
    button(name, 280, y, lambda _, n=name, c=choose: log(n, "file", value=c(window, n)[0]))

size = put(Q.QComboBox(), 410, 60, name="Size")
size.addItems(["Small", "Medium", "Large", *(f"Size {number}" for number in range(60))])
size.currentTextChanged.connect(lambda text: log("Size", "change", value=text))

for name, y, kind, read in [
    ("Day", 95, Q.QDateEdit, lambda it: it.date().toPyDate().isoformat()),
    ("Hour", 130, Q.QTimeEdit, lambda it: it.time().toPyTime().isoformat("minutes")),
]:
    edit = kind()
    edit.setLocale(QLocale("de_DE"))
    edit.setDisplayFormat("dd.MM.yyyy" if name == "Day" else "HH:mm")
    put(edit, 410, y, name=name)
    edit.dateTimeChanged.connect(lambda _, n=name, e=edit, r=read: log(n, "change", value=r(e)))

toppings = put(Q.QListWidget(), 10, 210, 200, 120, name="Toppings")
for name in ["Olives", "Onions"]:
    Q.QListWidgetItem(name, toppings).setCheckState(Qt.CheckState.Unchecked)
toppings.itemChanged.connect(
    lambda item: log(item.text(), "change", value=item.checkState() == Qt.CheckState.Checked)
)

grid = put(Q.QTableWidget(3, 3), 220, 210, 400, 160, name="Grid")
for place in range(9):
    grid.setItem(*divmod(place, 3), Q.QTableWidgetItem("-"))
grid.setSpan(0, 0, 2, 1)


def edited(item):
    if item.text().startswith("$") and "." not in item.text():
        item.setText(item.text() + ".00")
    else:
        log("Grid", "change", value=[item.row(), item.column(), item.text()])


grid.itemChanged.connect(edited)

window.show()
log("window", "layout")
app.exec()
