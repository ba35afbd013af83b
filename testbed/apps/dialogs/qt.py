"""File dialogs of the Qt binding in argv[1], and dialogs that look like them. See `__init__.py`."""

import importlib
import os
import sys

Core, Q = (importlib.import_module(f"{sys.argv[1]}.{it}") for it in ["QtCore", "QtWidgets"])
app = Q.QApplication(sys.argv[:1])
window = Q.QWidget(windowTitle="Dialogs")


def say(*words):
    print(*words, flush=True)


def field(text=""):
    made = Q.QLineEdit(text)
    made.textChanged.connect(lambda text: say("typed", text))
    return made


def listing(names):
    made = Q.QListWidget()
    made.addItems(names)
    return made


class Importer(Q.QFileDialog):
    """An app's own class, with a field of its own."""

    def __init__(self):
        super().__init__(window, "Open File", objectName="importer")
        self.setOption(Q.QFileDialog.Option.DontUseNativeDialog)
        self.layout().addWidget(comment := field())
        self.fileSelected.connect(lambda path: say("chose", path))
        self.open()
        comment.setFocus()


def look_alike(*parts):
    dialog, message = Q.QDialog(window, windowTitle="Open File"), field()
    send = Q.QPushButton("Open", default=True, clicked=dialog.accept)
    layout = Q.QVBoxLayout(dialog)
    for part in [*parts, message, Q.QPushButton("Cancel"), send]:
        layout.addWidget(part)
    dialog.accepted.connect(lambda: say("sent"))
    dialog.resize(600, 400)
    message.setFocus()
    dialog.open()


def upset(action):
    dialog = Q.QFileDialog(window, "Open File")
    dialog.setAcceptMode(Q.QFileDialog.AcceptMode.AcceptSave)
    dialog.fileSelected.connect(lambda path: say("chose", path))
    dialog.open()
    dialog.findChild(Q.QLineEdit, "fileNameEdit").textChanged.connect(lambda _: action())


DIALOGS = {
    "open": lambda: say("chose", Q.QFileDialog.getOpenFileName(window, "Open File")[0]),
    "save": lambda: say("chose", Q.QFileDialog.getSaveFileName(window, "Open File")[0]),
    "folder": lambda: say("chose", Q.QFileDialog.getExistingDirectory(window, "Open File")),
    "extra": Importer,
    "message": lambda: look_alike(listing(["Everyone"])),
    "share": lambda: look_alike(field(os.getcwd()), listing(os.listdir())),
    "covered": lambda: upset(DIALOGS["message"]),
    "replaced": lambda: upset(lambda: (DIALOGS["close"](), DIALOGS["message"]())),
    "close": lambda: app.activeModalWidget().reject(),
}
commands = Core.QSocketNotifier(0, Core.QSocketNotifier.Type.Read)
commands.activated.connect(lambda: Core.QTimer.singleShot(0, DIALOGS[sys.stdin.readline().strip()]))
window.show()
app.exec()
