"""A click reaches what a person could reach, and never what lies over it."""

import pytest

from testbed import wait_until
from testbed.apps import CHROMIUM

pytestmark = pytest.mark.wide


def assert_clicks(probe, widget, wanted):
    probe.wait(widget, "click", value=wanted[-1])
    assert [it["value"] for it in probe.events(widget, "click")] == wanted


@pytest.mark.parametrize("browser", [*CHROMIUM, "firefox"])
def test_a_page_is_worked_past_its_bars_frames_and_styles(open_probe, js, fails, browser):
    page = open_probe(browser, page="aiming")
    js("await app.click({role: 'check box', name: 'Sizeless'})")
    page.wait("Sizeless", "change", value=True)
    js("await app.setValue({role: 'slider'}, 20)")
    page.wait("Level", "change", value="20")

    # The table is 120 pixels high, and its cells 20.
    js("await app.scroll({role: 'cell', nth: 1}, 'down')")
    assert 100 <= page.wait("ledger", "scroll")["value"] <= 125

    fails("await app.click('Folded', {timeout: 0})")
    js("for (const name of ['Pay', 'Row 45', 'Row 20']) await app.click(name)")
    js("await app.click('Book'); await app.click('Attic')")
    js("await app.click({name: '17', within: 'Calendar', nth: 0})")
    assert "behind the modal dialog" in fails("await app.click('Neighbour', {timeout: 0})")
    js("await app.click('Leave')")
    assert_clicks(page, "page", ["Pay", "Row 45", "Row 20", "book", "Attic", "17", "leave"])
    assert {it["count"] for it in page.events("page", "click")} == {1}

    # Scrolling brings both to the same point.
    js("await app.doubleClick('Row 25'); await app.doubleClick('Row 50')")
    js("await app.scroll('Row 50', 'up', 0.5); await app.doubleClick('Row 42')")
    page.wait("page", "double", value="Row 42")
    assert [it["value"] for it in page.events("page", "double")] == ["Row 25", "Row 50", "Row 42"]


def test_qt_s_child_windows_panels_and_far_items(open_probe, js, fails):
    probe = open_probe("overlaps-qt6")
    # The first click raises "Draft", whose "Send" then lies over "Erase".
    js("await app.click([200, 22]); await app.click('Erase')")
    for name in ["Folded", "Collapsed"]:
        fails(f"await app.click('{name}', {{timeout: 0}})")
    js("for (const name of ['Sliver', 'Part 9.3', 'Part 0.0']) await app.click(name)")
    assert_clicks(probe, "app", ["Erase", "Sliver", "Part 9.3", "Part 0.0"])

    top = probe.events("rows", "scroll")[-1]["value"]
    js("await app.scroll('Part 0.0', 'down')")
    wait_until(lambda: probe.events("rows", "scroll")[-1]["value"] >= top + 9, "a page of rows")


def test_swing_s_covered_child_window_is_refused(open_probe, js, fails):
    probe = open_probe("overlaps-swing")
    assert 'lies where group "Draft" does' in fails("await app.click('Erase')")
    js("await app.click('Send')")
    assert_clicks(probe, "app", ["Send"])


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4"])
def test_gtk_s_collapsed_pane_gives_no_click_to_its_neighbour(open_probe, js, fails, toolkit):
    probe = open_probe(f"overlaps-{toolkit}")
    fails("await app.click('Collapsed', {timeout: 0})")
    js("await app.click('Neighbour')")
    assert_clicks(probe, "app", ["Neighbour"])
