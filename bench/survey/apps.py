"""The apps, and the way to a menu and a dialog in each. Keys come first: they need no tree."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench import ROOT
from testbed.apps import web_probe
from testbed.browser import firefox_command

Command = Callable[[Path], list[str]]
"""It is given the home folder."""


@dataclass(frozen=True)
class App:
    name: str
    """What `getApp` is given, unless there is a `command`."""
    toolkit: str
    menu: str | None
    """A script that opens one. None if the app has none."""
    dialog: str | None
    file: str | None = None
    command: Command | None = None
    prepare: str = ""
    """A script that gets past what the app shows before its main window."""


def keys(*chords: str) -> str:
    return "".join(f"await app.pressKey({json.dumps(chord)});" for chord in chords)


def click(target: object, button: str = "left") -> str:
    return f"await app.click({json.dumps(target)}, {{button: '{button}'}});"


def bar(title: str) -> str:
    return click({"name": title, "within": {"role": "menu bar"}, "nth": 0})


def choose(*path: str) -> str:
    return f"await app.menu(...{json.dumps(path)});"


def command(*words: str | Path) -> Command:
    return lambda home: [str(word).replace("~", str(home)) for word in words]


def devtools(home: Path, url: str) -> list[str]:
    flags = web_probe.command(url, home / ".chromium", 1)
    return [*(flag for flag in flags if not flag.startswith(("--app=", "--window-size"))), url]


def chromium(home: Path, url: str) -> list[str]:
    """A command that ends its options takes no pipe, so accessibility serves its pages."""
    return [*devtools(home, url)[:-1], "--", url]


def firefox(home: Path, url: str) -> list[str]:
    words: list[str] = firefox_command(url, home / ".firefox")
    return words


def _on_page(browser: Callable[[Path, str], list[str]]) -> Command:
    return lambda home: browser(home, (home / "ferries.html").as_uri())


def _swing_demo(name: str) -> Command:
    return command("java", "-jar", f"/usr/lib/jvm/default-java/demo/jfc/{name}/{name}.jar")


def _newer_gtk(folder: str, toolkit: str) -> list[App]:
    programs = {
        "widget-factory": (F10, keys("F1")),
        "demo": (_DEMO_MENU, keys("F1")),
        "print-editor": (F10, choose("File", "Page Setup")),
    }
    tools = ROOT / ".tools" / folder / "bin"
    return [
        App(f"{folder}-{name}", toolkit, menu, dialog, command=command(tools / f"gtk4-{name}"))
        for name, (menu, dialog) in programs.items()
    ]


F10, FILE, EDIT = keys("F10"), keys("alt+f"), keys("alt+e")
OPEN, PREFERENCES, CONFIGURE = keys("ctrl+o"), keys("ctrl+comma"), keys("ctrl+shift+comma")
_DEMO_MENU = click([644, 27])
_PYSIDE = ROOT / ".tools/pyside/bin"
_QT6 = Path("/usr/lib/qt6/bin")
_CONFIRM_IMPORT = "await app.waitFor({name: 'OK'}, {timeout: 90000});" + keys("Return")

APPS = [
    App("gimp", "GTK 2", FILE, keys("ctrl+n"), "picture.png"),
    App("pcmanfm", "GTK 2", EDIT, keys("ctrl+shift+n"), "."),
    App("gpicview", "GTK 2", click([200, 150], "right"), keys("p"), "picture.png"),
    App("gtk-demo", "GTK 2", None, None, command=command("gtk-demo")),
    App("mousepad", "GTK 3", FILE, choose("Edit", "Preferences"), "notes.txt"),
    App("thunar", "GTK 3", keys("alt+v"), keys("alt+Return"), "."),
    App("galculator", "GTK 3", keys("alt+v"), keys("alt+e", "p")),
    App("mate-calc", "GTK 3", keys("alt+v"), keys("alt+c", "p")),
    App("geany", "GTK 3", EDIT, keys("ctrl+alt+p"), "notes.txt"),
    App("gedit", "GTK 3", F10, keys("ctrl+h"), "notes.txt"),
    App("evince", "GTK 3", F10, keys("alt+Return"), "guide.pdf"),
    App("eog", "GTK 3", F10, OPEN, "picture.png"),
    App("file-roller", "GTK 3", click("Menu"), keys("alt+Return"), "archive.zip"),
    App(
        "meld",
        "GTK 3",
        F10,
        keys("ctrl+question"),
        command=command("meld", "~/notes.txt", "~/revised.txt"),
    ),
    App("gnumeric", "GTK 3", EDIT, keys("ctrl+1"), "sales.csv"),
    App("abiword", "GTK 3", FILE, keys("ctrl+d"), "notes.txt"),
    App("gtk3-widget-factory", "GTK 3", F10, keys("F1")),
    App("gtk4-widget-factory", "GTK 4.8", F10, keys("F1")),
    App("gtk4-demo", "GTK 4.8", _DEMO_MENU, keys("F1")),
    App("gnome-chess", "libadwaita", click([560, 23]), OPEN),
    App(
        "gnome-calculator",
        "libadwaita",
        click({"name": "Primary menu", "nth": 0}),
        keys("ctrl+question"),
    ),
    App("gnome-text-editor", "libadwaita", F10, PREFERENCES, "notes.txt"),
    App("nautilus", "libadwaita", F10, keys("ctrl+shift+n"), "."),
    App("gnome-characters", "libadwaita", F10, keys("ctrl+question")),
    App("baobab", "libadwaita", F10, keys("ctrl+question"), "."),
    App("adwaita-1-demo", "libadwaita", click([250, 27]), None),
    *_newer_gtk("gtk-4.14", "GTK 4.14"),
    *_newer_gtk("gtk-newest", "GTK, newest"),
    App("featherpad", "Qt 5", bar("File"), keys("ctrl+shift+p"), "notes.txt"),
    App("speedcrunch", "Qt 5", bar("View"), choose("Help", "About SpeedCrunch")),
    App("qpdfview", "Qt 5", bar("File"), OPEN, "guide.pdf"),
    App("pcmanfm-qt", "Qt 5", bar("View"), choose("Edit", "Preferences"), "."),
    App("lximage-qt", "Qt 5", bar("File"), keys("ctrl+p"), "picture.png"),
    App(
        "designer",
        "Qt 6.4",
        bar("File"),
        choose("Settings", "Preferences"),
        None,
        command(_QT6 / "designer"),
        keys("Esc"),
    ),
    App(
        "linguist",
        "Qt 6.4",
        bar("File"),
        keys("ctrl+f"),
        None,
        command(_QT6 / "linguist", "~/booking.ts"),
    ),
    App(
        "pyside6-designer",
        "Qt, newest",
        bar("File"),
        choose("Settings", "Preferences"),
        command=command(_PYSIDE / "pyside6-designer"),
        prepare=keys("Esc"),
    ),
    App(
        "pyside6-linguist",
        "Qt, newest",
        bar("File"),
        keys("ctrl+f"),
        command=command(_PYSIDE / "pyside6-linguist", "~/booking.ts"),
    ),
    App("kcalc", "KDE", bar("Settings"), CONFIGURE),
    App("kwrite", "KDE", bar("Edit"), CONFIGURE, "notes.txt"),
    App("org.kde.okular", "KDE", bar("View"), CONFIGURE, "guide.pdf"),
    App("dolphin", "KDE", click([500, 350], "right"), CONFIGURE, "."),
    App("ark", "KDE", click("Open Menu"), CONFIGURE, "archive.zip"),
    App("kcharselect", "KDE", bar("Edit"), choose("Help", "About KCharSelect")),
    App("treesheets", "wxWidgets", FILE, keys("ctrl+n")),
    App("wxglade", "wxWidgets", FILE, keys("alt+e", "Up", "Return")),
    App("logisim", "Swing", F10, OPEN, command=command("java", "-jar", "/usr/bin/logisim")),
    App("swingset", "Swing", F10, None, command=_swing_demo("SwingSet2")),
    App("stylepad", "Swing", F10, None, command=_swing_demo("Stylepad")),
    App("metalworks", "Swing", F10, None, command=_swing_demo("Metalworks")),
    App(
        "yelp",
        "WebKitGTK",
        click([30, 300], "right"),
        keys("ctrl+p"),
        command=command("yelp", "help:gedit"),
    ),
    App("devhelp", "WebKitGTK", F10, keys("ctrl+question")),
    App("libreoffice-writer", "LibreOffice", EDIT, keys("ctrl+h"), "letter.fodt"),
    App(
        "libreoffice-calc", "LibreOffice", EDIT, keys("ctrl+1"), "sales.csv", None, _CONFIRM_IMPORT
    ),
    App("libreoffice-impress", "LibreOffice", EDIT, keys("ctrl+h"), "slides.fodp"),
    App("firefox", "Firefox", FILE, OPEN, command=_on_page(firefox)),
    App("chromium", "Chromium", FILE, keys("ctrl+d"), command=_on_page(chromium)),
    App("devtools", "DevTools", FILE, keys("ctrl+d"), command=_on_page(devtools)),
]
