"""Menus, drawn controls, and actions that span an app's windows. The app's output is the judge."""

import pytest

import glovebox
from testbed import APPS, wait_until

pytestmark = [pytest.mark.linux, pytest.mark.wide]


@pytest.fixture
def launch(home):
    with glovebox.Desktop() as desktop:
        yield lambda script, argument: desktop.launch(["/usr/bin/python3", APPS / script, argument])


def says(app, line):
    wait_until(lambda: line in app.logs().splitlines(), line)


@pytest.mark.parametrize("version", ["2", "3"])
def test_menus_work_at_the_first_try_and_past_a_dialog(launch, version):
    app = launch("studio_gtk.py", version)
    app.menu("View", "Zoom", "Fit")
    says(app, "chose Fit")
    app.menu("File", "Undo")
    says(app, "chose Undo Paint")
    app.click({"role": "menu", "name": "Tracks"})
    app.click({"role": "menu", "name": "Add"})
    app.click("Mono")
    says(app, "chose Mono")
    app.menu("Effects", "Effect 79")
    says(app, "chose Effect 79")

    app.hover("Record")
    says(app, "tooltip")
    app.get_ax_state()
    assert "TOOLTIP" not in app.logs()
    app.click("Record")
    says(app, "record")

    app.menu("Tools", "Palette")
    app.wait_for({"role": "button", "name": "Close"})
    app.menu("Help", "About")
    says(app, "chose About")
    app.menu("Tools", "Ask")
    app.wait_for({"role": "button", "name": "Yes"})
    with pytest.raises(glovebox.AppError, match='behind the modal dialog "Question"'):
        app.menu("View", "Zoom In")
    assert "answered" not in app.logs() and "Zoom In" not in app.logs()


def test_icon_tabs_late_toggles_and_a_file_dialog_that_stays(launch, tmp_path):
    app = launch("studio_gtk.py", "3")
    assert "canvas" in app.get_ax_state(disable_diffing=True)
    assert [tab.name for tab in app.find_all({"role": "tab"})] == ["Fill", "Layers"]
    app.click({"role": "tab", "name": "Layers"})
    says(app, "page 1")
    app.wait_for("In Layers")

    app.select_text({"role": "text area"}, "strong")
    app.set_value("Bold", False)
    says(app, "bold False")

    app.menu("File", "Export")
    with pytest.raises(glovebox.AppError, match='The app says "Unknown format"'):
        app.choose_file(tmp_path / "picture.what")
    app.click("OK")
    app.choose_file(tmp_path / "picture.png")
    says(app, f"exporting {tmp_path}/picture.png")
    app.click("Write")
    says(app, "answered Write")


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt6"])
def test_a_drag_goes_to_a_window_above_or_below(launch, toolkit):
    app = launch("two_windows.py", toolkit)
    app.wait_for("Pear")
    app.menu("Stock", "Count")
    says(app, "counted")
    app.drag("Pear", "Orchard basket")
    says(app, "Pear in Orchard")
    app.drag(app.window("Orchard").find("Apple"), app.window("Market").find("Market basket"))
    says(app, "Apple in Market")
