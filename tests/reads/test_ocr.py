"""Windows with no tree are read and driven by their words."""

import os
import shutil
from pathlib import Path

import pytest

import glovebox
from testbed import wait_until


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


@pytest.mark.wide
def test_words_drawn_in_an_empty_element_are_read_and_can_be_turned_off(js, open_probe):
    chart = open_probe("chart")
    js("await app.waitFor({name: 'Show details'})")
    words = "(await app.findAll({role: 'text'})).map(({name}) => name)"
    read = js("await app.getAXState()").text
    assert [line.split('"')[1] for line in read.splitlines() if line.endswith(" ocr")] == [
        "Harbour traffic",
        "Show details",
    ], "neither the button's label nor the picture's noise is among them"
    assert 'text "Ferries 4182" ocr' in js("await app.click('Show details')").text
    assert 70 < chart.wait("chart", "press")["y"] < 95
    js("await app.getAXState({ocr: false})")
    assert js(words).value == []
    assert "Harbour traffic" in js("await app.getAXState({ocr: 'auto'})").text


@pytest.fixture
def broken_tesseract(tmp_path, monkeypatch):
    Path(tmp_path, "tesseract").symlink_to(shutil.which("false"))
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.wide
def test_a_read_works_without_ocr_and_says_what_is_missing(broken_tesseract, js, open_probe):
    open_probe("canvas")
    assert "apt-get install tesseract-ocr" in js("await app.getAXState()").text


def test_a_window_that_repaints_all_the_time_is_read_as_a_still_one(open_probe, js):
    probe = open_probe("animated")
    js("await app.getAXState()")
    diff = js("await app.click('Submit')").text
    probe.wait("Submit", "click")
    assert "Thank you" in diff
    assert "still changing" not in diff


ASKING = """
import tkinter as tk
from tkinter import messagebox
root = tk.Tk()
root.withdraw()
print(messagebox.askokcancel("Report", "Send it?"), flush=True)
root.deiconify()
tk.Label(root, text="$4.2M", font=("DejaVu Sans", -64)).pack(padx=20, pady=20)
tk.Label(root, text="3.125", font=("DejaVu Sans", -14)).pack(pady=20)
root.mainloop()
"""


@pytest.mark.linux
@pytest.mark.wide
def test_a_standard_ok_button_a_large_figure_and_a_doubtful_one_are_read(home):
    with glovebox.Desktop() as desktop:
        app = desktop.launch(["/usr/bin/python3", "-c", ASKING])
        app.click("OK")
        wait_until(lambda: "True" in app.logs(), "the answer")
        app.wait_for("$4.2M")
        lines = app.get_ax_state(disable_diffing=True).splitlines()
        assert [it.split(" ", 1)[1] for it in lines[-2:]] == [
            'text "$4.2M"',
            'text "3.125" doubtful',
        ]
