"""The survey passes a true read and fails a false one, and a sample of it meets the targets."""

import io
from dataclasses import replace

import pytest
from PIL import Image, ImageDraw

from bench.survey import apps, report
from bench.survey.native import survey_app
from bench.survey.pages import survey_pages
from bench.survey.score import score_visits
from bench.survey.visit import Visit, Word, load, save


def element(index, role, name, box, *states):
    frame = dict(zip(["x", "y", "width", "height"], box, strict=True))
    fields = {"index": index, "role": role, "name": name, "value": None}
    return fields | {"states": list(states), "frame": frame}


def test_each_kind_of_fault_is_counted(tmp_path):
    picture, png = Image.new("L", (200, 100), 255), io.BytesIO()
    ImageDraw.Draw(picture).rectangle((10, 10, 40, 60), 0)
    picture.save(png, "PNG")
    elements = [
        element(1, "text", "Preferences", (0, 0, 100, 20)),
        element(2, "text", "Behind", (0, 30, 100, 20)),
        element(3, "button", "Blank", (120, 0, 50, 20)),
        element(4, "button", "Outside", (300, 0, 50, 20)),
        element(5, "button", "Scrolled", (0, 300, 50, 20), "offscreen"),
        element(6, "button", "", (0, 50, 50, 20)),
        element(7, "text", "Drawn", (0, 70, 50, 20), "ocr"),
    ]
    read = "\n".join(f'{it["index"]} {it["role"]} "{it["name"]}"' for it in elements)
    seen = {"Preferenccs": 5, "Front": 35, "button": 80, "Drawn": 75, "x": 90}
    words = [Word(text, (10, y, 30, 10)) for text, y in seen.items()]
    save([Visit("main", f"App\n{read}", elements, words=words, png=png.getvalue())], tmp_path)
    [score] = score_visits(load(tmp_path))
    assert (score.words, score.missing) == (4, ["front", "button"])
    assert score.missing_from_tree == ["front", "button", "drawn"]
    assert [it.split()[0] for it in score.not_shown] == ["2", "3", "4"]
    assert score.unnamed == ["6 button ''"]


def test_a_page_is_held_to_its_exact_words_and_its_hidden_ones():
    read = 'App\n1 text "Ticket secret"'
    visit = Visit("page", read, words=[Word("Tickets"), Word("ticket")], hidden=["secret"])
    [score] = score_visits([visit])
    assert (score.missing, score.not_shown) == (["tickets"], ["secret"])
    assert len(report.missed_targets([report.Row("pages", "Any", [visit], is_pages=True)])) == 3


@pytest.mark.linux
@pytest.mark.wide
@pytest.mark.parametrize("name", ["mousepad", "featherpad"])
def test_an_app_meets_the_targets_and_half_of_its_read_does_not(home, name):
    [app] = [it for it in apps.APPS if it.name == name]
    row = report.Row(name, app.toolkit, survey_app(app))
    assert [visit.name for visit in row.visits] == ["main", "menu", "dialog"]
    assert all(score.words >= 4 for score in row.scores)
    assert row.share >= report.TARGET_EACH and not row.not_shown + len(row.failed), row.findings()
    halves = [replace(it, read=it.read[: len(it.read) // 2]) for it in row.visits]
    assert report.Row(name, app.toolkit, halves).share < report.TARGET_EACH


@pytest.mark.linux
@pytest.mark.wide
@pytest.mark.parametrize("browser", [apps.chromium, apps.firefox])
def test_pages_meet_the_targets(home, browser):
    visits = survey_pages(browser, ["click-tab-2", "choose-list", "email-inbox"])
    assert visits[0].hidden and visits[1].hidden, "they have closed tabs and a closed list"
    row = report.Row("pages", "Any", visits, is_pages=True)
    assert not report.missed_targets([row]), row.findings()
