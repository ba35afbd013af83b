"""Windows with no tree are read and driven by their words."""

import os
import shutil
from pathlib import Path

import pytest


def test_a_form_of_pixels_is_filled_in_with_no_image(js, open_probe):
    form = open_probe("canvas")
    first = js("await app.getAXState()")
    assert "These words are from OCR" in first.text
    for label in ["Full name", "City", "Express delivery", "Send order", "Nothing sent yet"]:
        assert f'text "{label}"' in first.text
    filled = js(
        """
        await app.click(await app.findText("Full name"));
        await app.typeText("Ada King");
        await app.click({name: "City"});
        await app.typeText("London");
        await app.click({name: "Express delivery"});
        await app.click({name: "Send order"});
    """,
        timeout=180,
    )
    order = {"Full name": "Ada King", "City": "London", "Express delivery": True}
    form.wait("form", "submit", value=order)
    assert first.images == filled.images == []
    assert "Thank you for your order" in filled.text
    assert "Express delivery" not in filled.text, "what stayed is no part of the diff"


def test_a_word_that_has_gone_takes_no_click(js, session, open_probe):
    open_probe("canvas")
    js("""
        const status = await app.findText("Nothing sent yet");
        await app.click(await app.findText("Send order"));
    """)
    assert session.run("await app.click(status)").error.kind == "stale"


@pytest.fixture
def broken_tesseract(tmp_path, monkeypatch):
    Path(tmp_path, "tesseract").symlink_to(shutil.which("false"))
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.wide
def test_a_read_works_without_ocr_and_says_what_is_missing(broken_tesseract, js, open_probe):
    open_probe("canvas")
    assert "apt-get install tesseract-ocr" in js("await app.getAXState()").text
