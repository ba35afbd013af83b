"""A page reads the same in each engine. The page's own log tells what was done to it."""

import json
import re

import pytest

import glovebox
from testbed import APPS, wait_until
from testbed.apps import CHROMIUM, web_probe
from testbed.browser import FIREFOX_ENV, firefox_command

pytestmark = [pytest.mark.linux, pytest.mark.wide]

BROWSERS = [*CHROMIUM, "firefox"]
VIEW = APPS / "webkit_view.py"
BASKET = APPS / "pages/basket.html"


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "log.jsonl"
    path.touch()
    return path


@pytest.fixture
def open_page(home, tmp_path, log):
    with web_probe.serve(log, "", "prose") as url, glovebox.Desktop() as desktop:

        def open_page(engine, **env):
            profile = tmp_path / "profile"
            flags = web_probe.command(url, profile, 1)
            with_controls = [flag.removeprefix("--app=") for flag in flags]
            command = {
                "devtools": with_controls,
                # A wrapper gets no pipe.
                "chromium": ["env", "ACCESSIBILITY_ENABLED=1", *with_controls],
                "firefox": firefox_command(url, profile),
                "webkit": ["/usr/bin/python3", VIEW, url],
            }[engine]
            app = desktop.launch(command, env=FIREFOX_ENV | env)
            app.wait_for("Owed 87", timeout=60)
            return app

        yield open_page


def wait_for_event(log, widget, event):
    wanted = {"widget": widget, "event": event}
    wait_until(lambda: wanted in map(json.loads, log.read_text().splitlines()), f"{wanted} logged")


def whole(app):
    return app.get_ax_state(disable_diffing=True, ocr=False)


@pytest.mark.parametrize("engine", [*BROWSERS, "webkit"])
def test_a_page_gives_all_its_text_in_order_and_its_changes(open_page, log, engine):
    app = open_page(engine)
    read = whole(app)
    in_order = ["Owed 87", "Code K4", "Write to", "the desk", "by", "Row one", "Remove", "at once"]
    assert re.search(".*".join(in_order), read, re.DOTALL), read
    assert "Not for readers" not in read and "open:" not in read and "menu bar" not in read
    assert "Write to the desk by Monday" in app.get_text({"role": "document"}).split("\n")
    assert app.find({"role": "combo box", "name": "Size"}).value == "Large"
    arrival = app.find({"role": "text field", "name": re.compile("^Arrival")}).value
    assert sorted(re.findall(r"\d+", arrival)) == ["05", "2027", "21"]
    assert app.find({"role": "text field", "name": re.compile("^Departure")}).value == ""

    app.click("Remove")
    wait_for_event(log, "row", "click")
    app.click("Thank")
    app.wait_for("Thanks")


@pytest.mark.parametrize("engine", BROWSERS)
def test_a_tab_in_the_background_is_not_read(open_page, engine):
    app = open_page(engine)
    app.click({"role": "link", "name": "Conditions"})
    app.wait_for({"role": "heading", "name": "Small print"}, timeout=30)
    assert "Owed 87" not in whole(app)
    assert len(app.find_all({"role": "button", "name": "Remove"})) == 1


def test_a_web_view_behind_a_tab_is_not_read(open_page):
    app = open_page("webkit")
    app.click({"role": "tab", "name": "Other"})
    app.wait_for("Nothing here")
    assert "Owed 87" not in whole(app)


def test_a_field_in_a_web_view_takes_the_focus_back_from_a_widget(home):
    field = {"role": "text field", "name": "Ware", "exact": True}
    with glovebox.Desktop() as desktop:
        app = desktop.launch(["/usr/bin/python3", VIEW, BASKET.as_uri()])
        app.click(field)
        for tab in ("Other", "Page"):
            app.click({"role": "tab", "name": tab})
        app.set_value(field, "Twine")
        app.click("Add")
        wait_until(lambda: "added Twine" in app.logs(), "the page's log line")


@pytest.mark.parametrize("engine", BROWSERS)
def test_a_page_is_read_again_after_its_dialogs(open_page, log, engine):
    app = open_page(engine)
    app.click("Ask")
    app.click({"role": "button", "name": "OK"})
    wait_for_event(log, "answer", True)
    app.click("Enquire")
    app.click({"role": "button", "name": "Cancel"})
    wait_for_event(log, "answer", None)
    app.wait_for("Owed 87")


@pytest.mark.parametrize("engine", BROWSERS)
def test_a_file_chooser_names_its_files(open_page, log, tmp_path, engine):
    folder = tmp_path / "papers"
    folder.mkdir()
    for name in ("invoice.txt", "receipt.txt"):
        (folder / name).touch()
    app = open_page(engine, HOME=str(folder))
    app.click({"role": "button", "name": re.compile("^Attach")})
    app.wait_for({"role": "button", "name": "Cancel"}, timeout=30)
    app.click({"role": "list item", "name": "Home"})
    app.click({"role": "cell", "name": "receipt.txt"})
    app.click({"role": "button", "name": re.compile("^(Open|Select)$")})
    wait_for_event(log, "file", "receipt.txt")
