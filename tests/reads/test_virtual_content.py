"""Tables and editors that draw only what is near their view are read whole, and scrolled back."""

import pytest

from testbed.apps import CHROMIUM, NEWER_GTK

pytestmark = pytest.mark.wide

TABLE = "const table = async (...given) => app.getTable(...given).then((it) => [it.total, it])"


def views(probe, js):
    probe.mark()
    js("await app.click('Report')")
    return probe.wait("views", "at")["value"]


@pytest.mark.parametrize("browser", [*CHROMIUM, "firefox"])
def test_a_page_gives_all_its_rows_and_lines(open_probe, js, browser):
    page = open_probe(browser, page="virtual")
    js(TABLE)
    before = views(page, js)

    stock = [[f"{row}:{column}" for column in range(7)] for row in range(60)]
    assert js("await table('Stock')").value == [60, stock]
    assert js("await table('Stock', {from: 40, count: 2})").value == [60, stock[40:42]]
    assert js("await table('Guests')").value == [50, [[f"Guest {at // 2}"] for at in range(50)]]
    lines = [{3: "", 4: "}"}.get(at % 5, f"  f({at})") for at in range(90)]
    assert js("await app.getText('Script')").value == "\n".join(lines)

    paged = js("await table('Paged')")
    assert paged.value == [90, [["Thirty"], ["Thirty-one"]]]
    assert "only rows 30-31 of 90" in paged.text
    assert 'only a part of table "Stock"' in js("await app.getText({role: 'document'})").value
    assert views(page, js) == pytest.approx(before, abs=2)

    assert js("await app.getTable('Shifts')").value == [
        ["Ward", "Day", "Nurses", "Lead"],
        ["East", "Mon", "3", "Kim"],
        ["", "Tue", "5", ""],
        ["Reserve", "", "1", "Lee"],
    ]
    js("await app.setTable('Shifts', [[7]], {at: [2, 2]})")
    page.wait("nurses", "change", value="7")


@pytest.mark.parametrize("version", ["gtk4", *NEWER_GTK])
def test_gtk_4_gives_all_the_rows_of_a_list(open_probe, js, version):
    probe = open_probe(version, script="long_lists")
    js(TABLE)
    js("await app.scroll('No. 3', 'down')")
    before = views(probe, js)
    assert before[0] > 200

    orders = [[f"No. {at}", str(at * 3)] for at in range(3999, 4029)]
    assert js("await table('Orders', {from: 4000, count: 30})").value == [5001, orders]
    notes = [[f"Note {at}", *["more"] * (at % 4 == 0)] for at in range(45)]
    assert js("await table('Notes')").value == [45, notes]
    assert views(probe, js) == pytest.approx(before, abs=3)
