"""What surrounds background input: pixels, launching, the agent cursor, and the foreground."""

import io

import pytest
from PIL import Image

from testbed import wait_until
from testbed.apps import TOOLKITS, form
from testbed.stage import Stage
from tests.support.tiers import wide_except

pytestmark = pytest.mark.linux
CURSOR_COLOUR = (255, 122, 26)


def picture(stage):
    (png,) = stage.run("await app.getScreenshot()").images
    return Image.open(io.BytesIO(png)).convert("RGB")


def colours(image):
    return {colour for _, colour in image.getcolors(image.width * image.height)}


@pytest.mark.parametrize("scale", [1, 2])
@pytest.mark.parametrize("toolkit", wide_except("gtk4", TOOLKITS))
def test_frames_pixels_and_targets_share_one_space(toolkit, scale, tmp_path):
    with Stage(toolkit, tmp_path, scale=scale) as stage:
        probe = stage.probe
        stage.run(f"await app.click({probe.point('pad', 40, 30)})")
        press = probe.wait("pad", "press")
        assert (press["x"], press["y"]) == pytest.approx((40, 30), abs=2)

        notes = probe.point("text", 10, 6) + probe.point("text", 290, 40)
        assert picture(stage).crop(notes).convert("L").getextrema()[0] > 150
        stage.run(f"await app.click({probe.point('text')}); await app.typeText('MMMMMMMM')")
        inked = lambda: picture(stage).crop(notes).convert("L").getextrema()[0] < 100  # noqa: E731
        wait_until(inked, "the text in the picture")

        if toolkit != "tk":
            frame = stage.run("(await app.find({name: 'Press'})).frame").value
            centre = [frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2]
            assert centre == pytest.approx(probe.point("button"), abs=3 * scale)
            # GTK 4 leaves the padding out.
            assert 0.6 <= frame["width"] / scale / form.BOXES["button"][2] <= 1
            probe.mark()
            stage.run("await app.rightClick({name: 'Pad'}); await app.hover({name: 'Hover here'})")
            press = probe.wait("pad", "press")
            assert (press["x"], press["y"]) == pytest.approx((152, 65), abs=3)
            probe.wait("hover", "enter")
            box = "@{x},{y} {width}x{height}".format(**frame)
            assert box in stage.run("await app.getAXState({frames: true})").text


@pytest.mark.parametrize("app", ["org.gnome.Calculator", "org.xfce.mousepad", "featherpad"])
@pytest.mark.wide
def test_a_launch_leaves_the_person_in_their_window(app, tmp_path):
    with Stage("tk", tmp_path) as stage:
        before = stage.persons_view()
        stage.allow(app)
        stage.run(f"const other = await gb.getApp({app!r}); await other.typeText('12')")
        after = stage.persons_view()
        assert len(after["stacking"]) == len(before["stacking"]) + 1
        assert after.pop("stacking")[-1] == before.pop("stacking")[-1]
        assert after == before
        stage.person.type("mine")
        stage.cover.wait("text", "change", value="mine")


def test_the_agent_cursor_is_on_the_screen_and_in_no_screenshot(tmp_path):
    with Stage("gtk3", tmp_path) as stage:
        stage.person.switch_to(stage.window)
        click = f"await app.click({stage.probe.point('pad')})"

        def is_drawn():
            stage.run(click)
            screen = stage.desktop.run("import", "-silent", "-window", "root", "png:-", text=False)
            return CURSOR_COLOUR in colours(Image.open(io.BytesIO(screen)).convert("RGB"))

        wait_until(is_drawn, "the cursor")
        stage.probe.mark()
        stage.run(click)
        assert CURSOR_COLOUR not in colours(picture(stage))
        stage.person.click(*stage.probe.point("pad", 154, 72), stage.window)
        wait_until(lambda: len(stage.probe.events("pad", "release")) == 2, "a click through it")


def test_a_minimised_window_takes_the_foreground_unless_that_is_forbidden(tmp_path):
    with Stage("tk", tmp_path) as stage:
        stage.person.xdotool("windowminimize", "--sync", stage.window)
        before = stage.persons_view()
        click = f"await app.click({stage.probe.point('button')})"

        (stage.home / "config.toml").write_text('foreground = "never"\n')
        for script in [click, "await app.activate()"]:
            assert 'foreground = "never"' in stage.session.run(script).error.message
        assert stage.persons_view() == before
        assert stage.probe.events("button") == []

        (stage.home / "config.toml").unlink()
        assert "came to the front" in stage.run(click).text
        stage.probe.wait("button", "click")
        assert stage.actions()[-1]["route"] == "foreground"
        after = stage.persons_view()
        assert after | {"stacking": None} == before | {"stacking": None}
