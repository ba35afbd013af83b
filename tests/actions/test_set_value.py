"""Values that are hard to set, blocks of cells, and file dialogs. The app's record is the judge."""

import json
import zipfile

import pytest

from testbed.apps import CHROMIUM
from testbed.calc import turn_tips_off
from testbed.waiting import wait_until

pytestmark = pytest.mark.wide

BROWSERS = [*CHROMIUM, "firefox"]


def last_value(probe, widget, value):
    probe.wait(widget, "change", value=value)
    return probe.events(widget, "change")[-1]["value"] == value


@pytest.mark.parametrize("browser", BROWSERS)
def test_each_field_of_a_page_is_set(open_probe, js, fails, browser):
    page = open_probe(browser, page="office")
    for name, value, logged in [
        ("First", "Bergen", "Bergen"),
        ("Count", 1.5, "1.5"),
        ("Level", 7, "7"),
        ("Size", "Large", "Large"),
        ("Letter", "New text", "New text"),
        ("Olives", True, True),
        ("Olives", False, False),
    ]:
        js(f"await app.setValue('{name}', {json.dumps(value)})")
        assert last_value(page, name, logged)
    js("await app.setValue({role: 'list item', name: 'Onions'}, true)")
    assert last_value(page, "Onions", True)

    js("""
        await app.focus('Second');
        await app.selectText({name: /^Copy these/}, 'these words');
        await app.pressKey('mod+c');
        await app.click('Second');
        await app.pressKey('mod+v');
    """)
    assert last_value(page, "Second", "these words")


@pytest.mark.parametrize("browser", BROWSERS)
def test_a_slider_that_only_keys_move_is_set(open_probe, js, fails, browser):
    page = open_probe(browser, page="slider")
    for value in [35, 5]:
        js(f"await app.setValue('Warmth', {value})")
        assert last_value(page, "Warmth", value)
    page.mark()
    assert "set back" in fails("await app.setValue('Warmth', 22)")
    assert last_value(page, "Warmth", 5)


@pytest.mark.parametrize("toolkit", [*BROWSERS, "office-qt6"])
def test_dates_and_times_are_set_from_iso_text(open_probe, js, fails, toolkit):
    probe = open_probe(toolkit, page="office")
    values = [("Day", "2027-03-09"), ("Day", "2031-12-31"), ("Hour", "14:30"), ("Hour", "00:05")]
    for name, value in values + [("Moment", "2027-01-02T12:00")] * (toolkit in BROWSERS):
        js(f"await app.setValue({{name: '{name}', nth: 0}}, '{value}')")
        assert last_value(probe, name, value)
    probe.mark()
    fails("await app.setValue({name: 'Day', nth: 0}, '2027-02-30')")
    assert probe.events("Day") == []


@pytest.mark.parametrize("toolkit", ["office-gtk3", "office-qt6"])
def test_a_row_is_checked(open_probe, js, toolkit):
    probe = open_probe(toolkit)
    for value in ["true", "true", "false"]:
        js(f"await app.setValue({{role: 'list item', name: 'Onions'}}, {value})")
    probe.wait("Onions", "change", value=False)
    assert [it["value"] for it in probe.events("Onions")] == [True, False]


def test_a_combo_box_is_set_to_an_option_far_down_its_list(open_probe, js, fails):
    probe = open_probe("office-qt6")
    js("await app.setValue({role: 'combo box'}, 'Size 55')")
    assert last_value(probe, "Size", "Size 55")
    js("await app.setValue({role: 'combo box'}, 'Medium')")
    assert last_value(probe, "Size", "Medium")
    fails("await app.click('Large', {timeout: 200})")


@pytest.mark.parametrize("toolkit", ["office-gtk3", "office-gtk4", "office-qt6"])
def test_a_file_is_chosen(open_probe, js, fails, tmp_path, toolkit):
    probe = open_probe(toolkit)
    old, new = tmp_path / "old näme.txt", tmp_path / "new.txt"
    old.touch()
    assert "is no Open or Save dialog" in fails(f"await app.chooseFile('{old}', {{timeout: 0}})")
    assert "is not a full path" in fails("await app.chooseFile('new.txt')")
    for button, path in [("Open", old), ("Save", new)]:
        js(f"await app.click('{button}'); await app.chooseFile('{path}')")
        probe.wait(button, "file", value=str(path))
    lost = f"await app.click('Save'); await app.chooseFile('{tmp_path}/none/new.txt')"
    if toolkit != "office-qt6":  # Qt's dialog takes a path in any folder.
        assert "is still open" in fails(lost)


@pytest.mark.parametrize("browser", BROWSERS)
def test_a_file_is_chosen_for_a_page(open_probe, js, tmp_path, browser):
    page = open_probe(browser, page="office")
    (tmp_path / "upload.txt").touch()
    js("await app.click({role: 'button', name: /Open/, within: {role: 'document'}})")
    js(f"await app.chooseFile('{tmp_path}/upload.txt')")
    page.wait("Open", "file", value="upload.txt")


def test_a_new_sheet_is_saved_where_it_is_told(private_desktop, js, tmp_path):
    turn_tips_off(private_desktop)
    saved = tmp_path / "sheet.ods"
    script = f"""
        const app = await gb.getApp("LibreOffice Calc", {{emit: false}});
        await app.setValue({{role: "cell", name: "A1"}}, "Current", {{timeout: 90000}});
        await app.pressKey("mod+s");
        await app.chooseFile("{saved}");
    """
    js(script, timeout=300)
    wait_until(lambda: saved.exists() and zipfile.is_zipfile(saved), "the file")
    assert b">Current<" in zipfile.ZipFile(saved).read("content.xml")


@pytest.mark.parametrize(("toolkit", "top"), [("office-qt6", 1), ("chromium", 2), ("devtools", 2)])
def test_a_block_of_a_table_is_set(open_probe, js, fails, toolkit, top):
    probe = open_probe(toolkit, page="office")
    table = "{role: 'table', name: 'Grid'}"
    assert "has no cell" in fails(f"await app.setTable({table}, [[1, 2]], {{at: [{top}, 2]}})")
    assert "differ in length" in fails(f"await app.setTable({table}, [[1, 2], [3]])")
    assert probe.events("Grid") == []
    js(f"await app.setTable({table}, [['a', 1], ['b', 2]], {{at: [{top}, 1]}})")
    probe.wait("Grid", "change", value=[2, 2, "2"])
    changes = [it["value"] for it in probe.events("Grid")]
    assert changes == [[1, 1, "a"], [1, 2, "1"], [2, 1, "b"], [2, 2, "2"]]


def test_a_cell_is_set_in_its_own_format_but_not_under_a_merged_one(open_probe, js, fails):
    probe = open_probe("office-qt6")
    assert "merged cell" in fails("await app.setTable({name: 'Grid'}, [['x']], {at: [1, 0]})")
    assert probe.events("Grid") == []
    assert 'as "$5.00"' in js("await app.setTable({name: 'Grid'}, [['$5']], {at: [2, 2]})").text
    probe.wait("Grid", "change", value=[2, 2, "$5.00"])


@pytest.mark.parametrize("toolkit", ["pin-gtk3", "pin-gtk4", "pin-qt6", *BROWSERS])
def test_a_password_that_does_not_take_is_an_error(open_probe, js, fails, toolkit):
    probe = open_probe(toolkit, page="pin")

    def refuses(password):
        text = fails("await app.setValue('PIN', args)", args=password)
        return "didn't take that value" in text and password[:4] not in text

    assert refuses("qzx")
    for password in ["4711", "0815"]:
        js(f"await app.setValue('PIN', '{password}')")
        assert last_value(probe, "PIN", password)
    assert refuses("qzxw"), "the old one has the same length"
    assert last_value(probe, "PIN", "")
    assert refuses("975310")
    assert last_value(probe, "PIN", "9753")
