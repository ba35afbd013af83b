"""getText and getTable give what is out of view too."""

import pytest

from testbed.apps import CHROMIUM, form


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt6", *CHROMIUM])
def test_a_table_gives_all_its_rows(js, open_probe, toolkit):
    open_probe(toolkit)
    rows = js("await app.getTable({name: 'People'})").value
    assert rows in (form.ROWS, [form.COLUMNS, *form.ROWS])
    part = js("await app.getTable({name: 'People'}, {from: 17, count: 2})").value
    assert part == rows[17:19]


@pytest.mark.parametrize("source", CHROMIUM)
def test_a_page_gives_its_text_lists_and_tables(js, open_probe, source):
    open_probe(source, page="article")
    times = [["Tea", "Minutes", "Note"], ["Green", "2", ""], ["Black", "4", "With milk"]]
    assert js("await app.getTable({name: 'Times'})").value == times
    assert js("await app.getTable({name: 'Things'})").value == [["• A pot"], ["• Two warm cups"]]
    assert js("await app.getText({role: 'document'})").value.split("\n") == [
        "Making tea",
        "Boil fresh water, and see the times below.",
        "• A pot",
        "• Two warm cups",
        *map("\t".join, times),
        "The end.",
    ]


@pytest.mark.parametrize(("app", "role"), [("docks", "tab"), ("revealer", "button")])
def test_what_the_app_hides_is_not_read(js, open_probe, app, role):
    open_probe(app)
    read = js("await app.getAXState()").text
    assert "Plain" in read and "Secret" not in read
    js(f"await app.click({{role: '{role}', name: 'More'}}); await app.waitFor({{name: 'Secret'}})")


def test_a_qt_cell_is_set_through_its_editor(js, open_probe):
    probe = open_probe("qt6")
    js("await app.setValue({role: 'cell', name: '22'}, 47)")
    assert probe.wait("table", "edit")["value"] == "47"
