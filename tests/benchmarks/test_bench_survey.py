"""The survey passes a true read and fails a false one, and a sample of it meets the targets."""

import io
from dataclasses import replace

import pytest
from PIL import Image, ImageDraw

from bench.survey import apps, folds, report
from bench.survey.native import survey_app
from bench.survey.pages import survey_pages
from bench.survey.score import score_visits
from bench.survey.visit import ScriptError, Visit, Word, load, save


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


def test_a_text_with_no_index_is_judged_and_a_guessed_name_is_not():
    png = io.BytesIO()
    Image.new("L", (200, 100), 255).save(png, "PNG")
    box = (0, 0, 50, 20)
    elements = [
        element(1, "text", "Shelf C", box),
        element(2, "text", "in March", box),
        element(3, "button", "Renew", box),
        element(4, "check box", "Secret", box, "guessed"),
        element(5, "text", "Shel", box),
        element(6, "button", "", box),
    ]
    read = 'App\n"Shelf C"\n\t"Due in March [6 days]" [3 button "Renew"]\n4 check box "Secret"?'
    words = [Word("Secret", box)]
    visit = Visit("main", read, elements, words=words, hidden=["secret"], png=png.getvalue())
    [score] = score_visits([visit])
    assert (score.doubted, len(score.not_shown)) == ([1, 2, 3], 3)
    assert score.missing == score.unnamed == []


def test_words_in_the_folds_that_a_read_names_count_as_read():
    answers = {
        "root: 1,": 'App\n2 "Inner"\n… getAXState({root:3})\n… getAXState({root:1})',
        "root: 3,": 'App\n4 text area "Long"… 9 more chars: getText(4)',
        "getText(4)": 'Long\n"ending"',
    }
    asked = []

    def evaluate(code):
        asked.append(code)
        for call, answer in answers.items():
            if call in code:
                return answer
        raise ScriptError("It is gone.")

    read = 'App\n"Outer getText(7)"\n… getAXState({root:8})\n1 toolbar … getAXState({root:1})'
    words = [Word(text) for text in ["Outer", "Inner", "ending", "Absent"]]
    [score] = score_visits([Visit("page", read, words=words, folds=folds.follow(read, evaluate))])
    assert len(asked) == 4
    assert score.missing == ["absent"]
    assert score.missing_without_folds == ["inner", "ending", "absent"]


def test_folds_that_never_end_are_followed_only_so_far():
    reads = (f"App\n… getAXState({{root:{index}}})" for index in range(1000))
    assert len(folds.follow(next(reads), lambda _: next(reads))) == folds.MOST_CALLS


@pytest.mark.linux
@pytest.mark.wide
@pytest.mark.parametrize("name", ["mousepad", "featherpad"])
def test_an_app_meets_the_targets_and_half_of_its_read_does_not(home, name):
    [app] = [it for it in apps.APPS if it.name == name]
    row = report.Row(name, app.toolkit, survey_app(app))
    assert [visit.name for visit in row.visits] == ["main", "menu", "dialog"]
    assert all(score.words >= 4 for score in row.scores)
    assert row.share >= report.TARGET_EACH and not row.not_shown + len(row.failed), row.findings()
    halves = [replace(it, read=it.read[: len(it.read) // 2], folds=[]) for it in row.visits]
    assert report.Row(name, app.toolkit, halves).share < report.TARGET_EACH


@pytest.mark.linux
@pytest.mark.wide
@pytest.mark.parametrize("browser", [apps.chromium, apps.firefox])
def test_pages_meet_the_targets(home, browser):
    visits = survey_pages(browser, ["click-tab-2", "choose-list", "email-inbox"])
    assert visits[0].hidden and visits[1].hidden, "they have closed tabs and a closed list"
    row = report.Row("pages", "Any", visits, is_pages=True)
    assert not report.missed_targets([row]), row.findings()
