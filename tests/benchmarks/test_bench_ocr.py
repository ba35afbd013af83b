"""The OCR benchmark counts correctly, and holds half of its windows out."""

from bench.ocr.score import Score
from bench.ocr.windows import HALVES


def test_a_word_counts_only_as_it_is_shown_and_as_often():
    score = Score()
    read = [("OK", False), ("OK", True), ("2M", False), ("Nigl", True), ("Save", True)]
    score.add(["OK", "$4.2M", "Night", "Save"], read)
    assert score.cells() == ["4", "50.0%", "3", "1", "1"]


def test_the_halves_share_no_font_and_no_word():
    one, other = ({*it["fonts"], *it["words"].split()} for it in HALVES.values())
    assert not one & other
