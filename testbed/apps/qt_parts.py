"""Checkable rows, a tree of one column, a placeholder and a scroll area, on the newest Qt."""

from PySide6 import QtWidgets as Q
from PySide6.QtCore import Qt

app, window = Q.QApplication([]), Q.QWidget()
rows = Q.QListWidget()
Q.QListWidgetItem("Bread", rows).setCheckState(Qt.CheckState.Checked)
Q.QListWidgetItem("Milk", rows).setCheckState(Qt.CheckState.Unchecked)
Q.QListWidgetItem("Note", rows)
tree = Q.QTreeWidget()
tree.setHeaderLabel("Aisle")
Q.QTreeWidgetItem(tree, ["Dairy"])
field = Q.QLineEdit(accessibleName="Shop", placeholderText="Any town")
shelf, area = Q.QWidget(), Q.QScrollArea(maximumHeight=80)
buttons = Q.QVBoxLayout(shelf)
for number in range(9):
    buttons.addWidget(Q.QPushButton(f"Till {number}"))
area.setWidget(shelf)
column = Q.QVBoxLayout(window)
for part in (rows, tree, field, area):
    column.addWidget(part)
window.show()
app.exec()
