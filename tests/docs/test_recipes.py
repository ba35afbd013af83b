"""Every recipe of docs/recipes.md runs on a real app, and does its job."""

import pytest

from testbed import wait_until
from testbed.apps import Probe
from tests.support.docs import scripts_by_heading

pytestmark = [pytest.mark.linux, pytest.mark.wide]

RECIPES = scripts_by_heading("recipes.md")
SPREADSHEET = """<?xml version="1.0"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
 office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
<office:body><office:spreadsheet><table:table>{}</table:table></office:spreadsheet></office:body>
</office:document>"""


def name_of_test(heading):
    return "test_" + heading.lower().replace("'", "").replace(" ", "_")


def test_each_recipe_has_a_test():
    assert [heading for heading in RECIPES if name_of_test(heading) not in globals()] == []


@pytest.fixture
def work(tmp_path):
    folder = tmp_path / "work"
    folder.mkdir()
    return folder


@pytest.fixture
def recipe(request, js, work):
    """Runs the recipe that the test is named after, and gives the result of its last call."""
    (calls,) = (it for heading, it in RECIPES.items() if name_of_test(heading) == request.node.name)
    return lambda: [js(code.replace("/tmp/work", str(work)), timeout=180) for code in calls][-1]


def holds(file, text):
    wait_until(lambda: file.exists() and file.read_text() == text, f"{text!r} in {file.name}")


def test_get_a_result_out_of_an_app(recipe):
    assert recipe().value == str(1234 * 5678)


def test_save_through_a_dialog_that_you_havent_seen(recipe, work):
    (work / "notes.txt").write_text("Draft one\n")
    recipe()
    holds(work / "final.txt", "Final one\n")


def test_deal_with_a_dialog_that_may_not_come(recipe, work):
    (work / "notes.txt").write_text("new\n")
    (work / "old.txt").write_text("old\n")
    recipe()
    holds(work / "copy.txt", "new\n")
    holds(work / "old.txt", "new\n")


def test_enter_many_records(recipe, private_desktop, tmp_path):
    with Probe("chromium", tmp_path, private_desktop.env(), page="records") as page:
        recipe()
        page.wait("form", "submit", value={"name": "Linus", "seats": "4", "meal": "Salad"})
        assert [list(it["value"].values()) for it in page.events("form")[:-1]] == [
            ["Ada", "2", "Soup"],
            ["Grace", "1", "Salad"],
        ]


def test_go_through_pages_that_come_late(recipe, private_desktop, tmp_path):
    with Probe("chromium", tmp_path, private_desktop.env(), page="wizard") as page:
        recipe()
        answers = {"email": "ada@example.com", "plan": "team", "terms": "on"}
        page.wait("form", "submit", value=answers)


def test_rename_files(recipe, work):
    for name in ["IMG_1.jpg", "IMG_2.jpg", "IMG_notes.txt"]:
        (work / name).write_text(name)
    recipe()
    holds(work / "holiday-1.jpg", "IMG_1.jpg")
    holds(work / "holiday-2.jpg", "IMG_2.jpg")
    holds(work / "IMG_notes.txt", "IMG_notes.txt")


def test_sum_a_long_table(recipe, work):
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>".format
    rows = [("Item", "Quantity"), *((f"Part {n}", n) for n in range(1, 301))]
    xml = (f"<table:table-row>{cell(item)}{cell(count)}</table:table-row>" for item, count in rows)
    (work / "orders.fods").write_text(SPREADSHEET.format("".join(xml)))
    assert recipe().text == str(sum(range(1, 301)))


def test_fill_in_a_window_that_has_no_tree(recipe, private_desktop, tmp_path):
    with Probe("canvas", tmp_path, private_desktop.env()) as canvas:
        assert recipe().images == []
        order = {"Full name": "Ada Lovelace", "City": "London", "Express delivery": False}
        canvas.wait("form", "submit", value=order)
