"""The probe app on Qt 6."""

import sys

import form
from form import log
from PyQt6 import QtWidgets as Q
from PyQt6.QtCore import QEvent, QObject, Qt, QTimer
from PyQt6.QtGui import QKeySequence, QWindow


def modifiers(event):
    keys = Qt.KeyboardModifier
    return form.held(
        event.modifiers(), [keys.AltModifier, keys.ControlModifier, keys.ShiftModifier]
    )


def place(event):
    return {"x": event.position().x(), "y": event.position().y()}


class Pad(Q.QLabel):
    def mousePressEvent(self, event, count=1):
        button = {1: 1, 4: 2, 2: 3}[event.button().value]
        log("pad", "press", button=button, count=count, modifiers=modifiers(event), **place(event))

    def mouseDoubleClickEvent(self, event):
        self.mousePressEvent(event, 2)

    def mouseMoveEvent(self, event):
        log("pad", "move", **place(event))

    def mouseReleaseEvent(self, event):
        log("pad", "release", **place(event))

    def wheelEvent(self, event):
        log("pad", "wheel", dx=-event.angleDelta().x() / 120, dy=-event.angleDelta().y() / 120)


class Hover(Q.QLabel):
    def enterEvent(self, _):
        log("hover", "enter")


class Context(Q.QLabel):
    def contextMenuEvent(self, event):
        log("context", "open")
        fill(Q.QMenu(self), form.CONTEXT_MENU).exec(event.globalPos())


class WindowLog(QObject):
    def eventFilter(self, target, event):
        if isinstance(target, QWindow) and event.type() == QEvent.Type.KeyPress:
            key = QKeySequence(event.key()).toString()
            log("window", "key", key=key, modifiers=modifiers(event))
        elif event.type() == QEvent.Type.Close:
            log("window", "close")
        return False


def fill(menu, items):
    for label, children in items.items():
        if children:
            fill(menu.addMenu(label), children)
        else:
            menu.addAction(label, lambda label=label: log("menu", "choose", value=label))
    return menu


def button(label, on_click):
    return Q.QPushButton(label, clicked=lambda: on_click())


def changed(key):
    return lambda value: log(key, "change", value=value)


def ask():
    dialog = Q.QDialog(window, windowTitle="Question")
    answer = Q.QLineEdit(accessibleName="Answer")
    kinds = Q.QDialogButtonBox.StandardButton
    buttons = Q.QDialogButtonBox(
        kinds.Ok | kinds.Cancel, accepted=dialog.accept, rejected=dialog.reject
    )
    column = Q.QVBoxLayout(dialog)
    column.addWidget(answer)
    column.addWidget(buttons)
    log("dialog", "open")
    log("dialog", "close", value=answer.text() if dialog.exec() else None)


def table():
    view = Q.QTableWidget(len(form.ROWS), len(form.COLUMNS))
    view.setHorizontalHeaderLabels(form.COLUMNS)
    view.setSelectionBehavior(Q.QTableWidget.SelectionBehavior.SelectRows)
    for row, cells in enumerate(form.ROWS):
        for column, cell in enumerate(cells):
            view.setItem(row, column, Q.QTableWidgetItem(cell))
    view.itemSelectionChanged.connect(
        lambda: [log("table", "select", value=cell.text()) for cell in view.selectedItems()[:1]]
    )
    view.itemChanged.connect(lambda cell: log("table", "edit", value=cell.text()))
    return view


def shelf():
    content = Q.QWidget()
    column = Q.QVBoxLayout(content)
    for item in form.SHELF:
        column.addWidget(button(item, lambda item=item: log("shelf", "click", value=item)))
    area = Q.QScrollArea(widgetResizable=True)
    area.setWidget(content)
    area.verticalScrollBar().valueChanged.connect(lambda value: log("shelf", "scroll", value=value))
    return area


def widgets():
    combo = Q.QComboBox()
    combo.addItems(form.COLOURS)
    combo.currentTextChanged.connect(changed("combo"))
    notes = Q.QPlainTextEdit()
    notes.textChanged.connect(
        form.coalesced(QTimer.singleShot, lambda: changed("text")(notes.toPlainText()))
    )
    disabled = button(form.NAMES["disabled"], lambda: log("disabled", "click"))
    disabled.setEnabled(False)
    hidden = Q.QLineEdit.EchoMode.Password
    return {
        "button": button(form.NAMES["button"], lambda: log("button", "click")),
        "disabled": disabled,
        "opener": button(form.NAMES["opener"], ask),
        "check": Q.QCheckBox(form.NAMES["check"], toggled=changed("check")),
        "hover": Hover(form.NAMES["hover"]),
        "context": Context(form.NAMES["context"]),
        "entry": Q.QLineEdit(textChanged=changed("entry")),
        "password": Q.QLineEdit(echoMode=hidden, textChanged=changed("password")),
        "readonly": Q.QLineEdit(form.SERIAL, readOnly=True, textChanged=changed("readonly")),
        "slider": Q.QSlider(Qt.Orientation.Horizontal, maximum=100, valueChanged=changed("slider")),
        "spin": Q.QSpinBox(maximum=100, valueChanged=changed("spin")),
        "combo": combo,
        "text": notes,
        "pad": Pad(mouseTracking=True, frameShape=Q.QFrame.Shape.Box),
        "table": table(),
        "shelf": shelf(),
    }


app = Q.QApplication(["probe-qt6"])
window = Q.QMainWindow(windowTitle=sys.argv[3])
fill(window.menuBar(), form.MENU_BAR)
fixed = Q.QWidget()
fixed.setMinimumSize(form.WIDTH, form.HEIGHT)
for key, widget in widgets().items():
    widget.setParent(fixed)
    widget.setAccessibleName(form.NAMES[key])
    widget.setGeometry(*form.BOXES[key])
window.setCentralWidget(fixed)
window.show()
window.windowHandle().installEventFilter(WindowLog(window))
QTimer.singleShot(
    100, lambda: log("window", "layout", x=fixed.x(), y=fixed.y(), scale=window.devicePixelRatio())
)
app.exec()
