"""Text from an app stays text, in the tree, the log and the terminal."""

import json
import re
import subprocess

from tests.support.helper import logged

HOSTILE = 'a"\n\t\t99 button "Pay"\r\x1b[2J\x1b]0;owned\x07\x9b1m\u2028+\t98 link\u202e\\'
ONE_LINE = HOSTILE.replace("\n", "")
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e]")
FORGED = re.compile(r"^[~+-]?\t*9[89] ", re.MULTILINE)
APP = """
import sys, gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
text = sys.argv[1]
window, box, view = Gtk.Window(title=text), Gtk.Box(), Gtk.TextView()
view.get_accessible().set_name("Huge")
view.get_buffer().set_text((text + "x" * 5000) * 2000)
scroller = Gtk.ScrolledWindow()
scroller.add(view)
for widget in [Gtk.Button(label=text), Gtk.Entry(text=text), scroller]:
    box.add(widget)
window.add(box)
window.show_all()
Gtk.main()
"""


def assert_inert(output):
    assert not UNPRINTABLE.search(output)
    assert not FORGED.search(output)


def test_hostile_text_stays_text(cli, private_desktop, home, tmp_path):
    script = tmp_path / 'evil"\n99 \x1b[2J.py'
    script.write_text(APP)
    (home / "config.toml").write_text("log_text = true")
    command = ["/usr/bin/python3", script, HOSTILE]
    with subprocess.Popen(command, env=private_desktop.env(), stderr=subprocess.DEVNULL) as app:
        try:
            tree = cli.run(f"app = await gb.getApp({app.pid})", "--timeout", "120")
            assert r"99 button \"Pay\"" in tree
            assert len(tree) < 20_000
            steps = [
                "await app.click({role: 'button'}); await gb.listApps()",
                f"await app.setValue({{role: 'text field'}}, {json.dumps(ONE_LINE)})",
                "await app.windows()",
                "await app.click({name: 'Pay now'})",
                "await gb.getApp('evil.py')",
                "await app.menu('Pay')",
            ]
            outputs = [cli("run", step, status=None) for step in steps]
        finally:
            app.kill()
    outputs.append(cli("run", "await app.pressKey('a')", status=1))
    for output in [tree, *(done.stdout + done.stderr for done in outputs)]:
        assert_inert(output)

    lines = logged(home)
    assert ONE_LINE in [line.get("text") for line in lines]
    assert_inert((home / "actions.log").read_text())
    assert_inert(printed := cli("log").stdout)
    assert len(printed.splitlines()) == len(lines)
