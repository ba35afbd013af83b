"""A counter in PySide6, with a bug: `totl`."""

import os
import sys
from pathlib import Path

from PySide6 import QtWidgets

total = 0


def add():
    global total
    total = totl + 1  # noqa: F821
    label.setText(f"Total: {total}")
    Path("total.txt").write_text(str(total))


app = QtWidgets.QApplication(sys.argv)
window = QtWidgets.QWidget(windowTitle="Counter")
label = QtWidgets.QLabel("Total: 0")
layout = QtWidgets.QVBoxLayout(window)
layout.addWidget(label)
layout.addWidget(QtWidgets.QPushButton("Add", clicked=add))
layout.addWidget(QtWidgets.QPushButton("Abort", clicked=lambda: os.abort()))
window.show()
app.exec()
