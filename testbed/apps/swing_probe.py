"""Starts the probe app on Swing."""

import functools
import subprocess
import tempfile
from pathlib import Path

from . import form

# What glovebox gives a Java app that it launches itself.
BRIDGE = [
    "-Xbootclasspath/a:/usr/share/java/java-atk-wrapper.jar",
    *(
        f"-Dsun.boot.library.path={library.parent}"
        for library in Path("/usr/lib").glob("*/jni/libatk-wrapper.so")
    ),
    "-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper",
]


@functools.cache
def compiled():
    folder = tempfile.TemporaryDirectory()
    source = Path(__file__).with_name("SwingProbe.java")
    subprocess.run(["javac", "-d", folder.name, source], check=True)
    return folder


def command(log, title):
    lists = {
        "size": [form.WIDTH, form.HEIGHT],
        "serial": [form.SERIAL],
        "colours": form.COLOURS,
        "columns": form.COLUMNS,
        "rows": map(":".join, form.ROWS),
        "shelf": form.SHELF,
        "context": form.CONTEXT_MENU,
    }
    lists |= {f"box.{widget}": box for widget, box in form.BOXES.items()}
    lists |= {f"name.{widget}": [name] for widget, name in form.NAMES.items()}
    properties = [f"-D{key}={','.join(map(str, items))}" for key, items in lists.items()]
    return ["java", *BRIDGE, *properties, "-cp", compiled().name, "SwingProbe", log, title]
