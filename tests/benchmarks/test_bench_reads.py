"""The benchmark of reads counts what changed and what was printed, in any format of a line."""

import pytest

from bench.reads import lines, report, targets
from bench.reads.clicks import Click


@pytest.mark.parametrize(
    ("line", "stripped"),
    [
        ('\t\t12 button "Renew"', 'button "Renew"'),
        ('12 "Shelf C" [13 button "Renew"] [14 image]', '"Shelf C" [button "Renew"] [image]'),
        ("\t493 … 241 more: getAXState({root:493})", "… 241 more: getAXState({root:})"),
        ('7 text "A"… 90 more chars: getText(7)', 'text "A"… 90 more chars: getText()'),
        ("3 table … getTable(3,{from:40})", "table … getTable(,{from:40})"),
        (r'"12 \"[3 days] root:4 f(5)" value="6"', r'"12 \"[3 days] root:4 f(5)" value="6"'),
    ],
)
def test_indices_are_stripped_and_the_apps_own_numbers_are_not(line, stripped):
    assert lines.content(f"App\n{line}") == [stripped]


def test_new_indices_depths_and_view_marks_are_no_change():
    before = 'App — window 0\n1 list\n\t2 "A"\n\t(out of view)\n\t3 "B"'
    after = 'App — window 1\n7 list\n(out of view)\n8 "A"\n(in view)\n9 "B"'
    assert lines.hunks(before, after) == []


def test_a_hunk_counts_as_its_longer_side_even_among_many_equal_lines():
    rows = ["button"] * 300
    before, after = ["App", "a", *rows, "b", "end"], ["App", "c", "d", *rows, "end"]
    assert lines.changed(lines.hunks("\n".join(before), "\n".join(after))) == 3


def test_only_small_changes_that_did_not_throw_are_summed():
    def click(changed, printed, threw=False):
        hunks = [lines.Hunk([], ["new"] * changed)]
        return Click("", "Header" + "\nline" * printed, threw, hunks=hunks)

    clicks = [click(0, 0), click(0, 4), click(1, 2), click(15, 20), click(16, 9), click(0, 3, True)]
    assert report.sums(clicks, 1, report.MOST_SMALL_CHANGE) == report.Sums(2, 16, 22)
    assert report.sums(clicks, 0, 0) == report.Sums(2, 0, 4)


def test_no_click_quits_an_app_or_leaves_a_page():
    def element(role, name, y, *states, size=10, **more):
        frame = {"x": 0, "y": y, "width": size, "height": size}
        return {"role": role, "name": name, "states": states, "frame": frame, **more}

    page = element("document", "", 0, size=100, url="http://127.0.0.1:80/")
    elements = [
        element("link", "Here", 0, url="http://127.0.0.1:80/next"),
        element("link", "Away", 10, url="http://127.0.0.1:81/"),
        element("text", "Inside away", 10),
        element("button", "Quit", 20),
        element("button", "Off", 30, "disabled"),
        element("button", "Below", 200),
    ]
    assert [it["name"] for it in targets.in_page(elements, page)] == ["Here", "Quit"]
    assert [it["name"] for it in targets.in_app(elements)] == ["Inside away", "Below"]
