"""The README's example, and what it must print."""

import re

OPEN = 'const calc = await gb.getApp("Calculator")'
MULTIPLY = 'await calc.pressKey("Escape"); await calc.typeText("6*7="); await calc.getAXState()'


def check_tree(text):
    assert text.startswith("Calculator"), text
    assert len(re.findall(r"\d+ button", text)) > 15, text


def check_diff(text):
    assert "(~ changed" in text, text
    assert re.search(r'^[~+].*"42"', text, re.MULTILINE), text
    assert len(text.splitlines()) <= 12, text


def run_example(run):
    """`run(code)` gives the text of one call."""
    check_tree(run(OPEN))
    check_diff(run(MULTIPLY))
