"""`glovebox trace`: what is stored, what never is, and the page in a real browser."""

import io
import json
import os
import signal
import stat
import threading
from types import SimpleNamespace

import pytest
from PIL import Image

from glovebox._trace import recorder, store
from testbed.apps import Probe
from testbed.browser import browser_page

HOSTILE = '</pre><script>document.title="x"</script><img src="http://127.0.0.1:9/"> $calls &amp;'
CURSOR_ORANGE = (0xF2, 0x70, 0x1D)
UNRECORDED = {"steps": [], "logs": [], "profile": None}


def stored(home):
    return "".join(path.read_text() for path in home.glob("traces/*/*"))


def test_nothing_is_recorded_until_it_is_asked_for(cli, home, js):
    js("'before'")
    assert "trace start" in cli("trace", status=2).stderr
    cli("trace", "start")
    js("'during'")
    cli.run("'from the shell'", "--session", "other")
    cli("trace", "stop")
    js("'after'")

    assert "during" in stored(home)
    assert "before" not in stored(home) and "after" not in stored(home)
    assert "from the shell" in cli("trace", "-o", "-").stdout
    assert "other" in cli("trace", "--session", "none", status=2).stderr
    assert "trace start" in cli("trace", "--frames", status=2).stderr
    assert "Can't write" in cli("trace", "-o", home / "no/such.html", status=2).stderr
    assert len(cli("trace", "list").stdout.splitlines()) == 4
    cli("trace", cwd=home)
    for path in [home / "glovebox-trace.html", *home.glob("traces/*/*")]:
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert "Deleted 2 traces" in cli("trace", "clear").stdout
    assert stored(home) == ""


def test_the_page_shows_scripts_output_and_the_cursor(cli, js, private_desktop, tmp_path):
    cli("trace", "start", "--frames")
    with Probe("gtk3", tmp_path, private_desktop.env()) as probe:
        x, y = probe.point("pad", 40, 30)
        scripts = [
            f"const app = await gb.getApp({probe.pid})",
            f"\nawait app.click([{x}, {y}]);\nawait app.setValue('Name', '{HOSTILE}')",
            f"await app.getScreenshot(); console.log('{HOSTILE}')",
        ]
        results = [js(script) for script in scripts]
    cli("trace", "-o", tmp_path / "trace.html")

    with browser_page() as page:
        page.goto((tmp_path / "trace.html").as_uri())
        assert page.locator(".code").all_text_contents() == scripts
        texts = [part for result in results for part in result.parts if isinstance(part, str)]
        assert page.locator(".output").all_text_contents() == texts
        assert "<script>" in results[1].text and page.locator("script").count() == 0
        assert [url for url in page.asked if not url.startswith("data:")] == [page.url]
        widths = page.locator("img").evaluate_all("all => all.map(image => image.naturalWidth)")
        assert widths == [Image.open(io.BytesIO(results[2].images[0])).width] * 3

        frame = page.locator(".frames img").first
        frame.click()
        assert frame.bounding_box()["width"] == widths[0]
        picture = Image.open(io.BytesIO(frame.screenshot())).convert("RGB")
        assert picture.getpixel((x + 4, y + 9)) == CURSOR_ORANGE


def test_a_password_typed_into_an_app_is_never_stored(cli, js, home, private_desktop, tmp_path):
    cli("trace", "start", "--frames")
    with Probe("gtk3", tmp_path, private_desktop.env()) as probe:
        js(f"const app = await gb.getApp({probe.pid}); const word = 'opensesame'; word")
        js("await app.focus({name: 'Secret'}); await app.typeText(word)")
        probe.wait("password", "change", value="opensesame")
        js("await app.setValue({name: 'Secret'}, 'swordfish')")
        js("await app.focus({name: 'Name'}); await app.typeText('Robin\\tmellon42')")
        js("await app.setValue({name: 'Notes'}, 'no secret'); [word, 'swordfish']")
    assert "no secret" in stored(home) and "const word = '[withheld]'" in stored(home)
    for password in ("opensesame", "swordfish", "mellon42"):
        assert password not in stored(home) + (home / "actions.log").read_text()


@pytest.mark.linux
def test_a_password_is_masked_even_if_ctrl_c_ends_its_call(cli, js, home, open_probe):
    cli("trace", "start")
    probe = open_probe("gtk3")
    js("const word = 'opensesame'")

    def interrupt():
        probe.wait("button", "click")
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        js("await app.setValue('Secret', word); await app.click('Press'); await sleep(50000)")
    assert "const word = '[withheld]'" in stored(home)


@pytest.fixture
def record(home):
    """`record(code, ...)` records a call that had that outcome, and gives all stored calls."""
    store.set_recording(str(home), store.Recording(frames=False))

    def record(code, *parts, secrets=(), frames=()):
        outcome = SimpleNamespace(
            parts=parts, secrets=secrets, frames=frames, actions=0, failure=None, **UNRECORDED
        )
        writer.record(code, lambda frames: outcome)
        return [store.read_record(path) for path in store.calls(store.traces(str(home))[-1])]

    writer = recorder.Recorder(str(home), "test", "current", pytest.fail)
    return record


@pytest.mark.parametrize(
    ("code", "typed", "kept"),
    [
        (r"""type("a\"b'c\\")""", ["a\"b'c\\"], 'type("[withheld]")'),
        (r"""type('a"b\'c')""", ["a\"b'c"], "type('[withheld]')"),
        (r'type("caf\u00e9")', ["café"], 'type("[withheld]")'),
        (r'type("me\tpw\n")', ["me\tpw\n"], r'type("[withheld]\t[withheld]\n")'),
        (
            'app.pressKey("a"); app.pressKey("p")',
            ["a", "p"],
            'app.pressKey("[withheld]"); app.pressKey("[withheld]")',
        ),
        ('f("abcd", "abcdef")', ["abcd", "abcdef"], 'f("[withheld]", "[withheld]")'),
        ("set(3, 4711)", ["4711"], "set(3, [withheld])"),
        ('type("sword" + "fish")', ["swordfish"], None),
        (r'type("\x73word")', ["sword"], None),
        ('for (const a of "ab") key(a)', ["a", "b"], None),
    ],
)
def test_a_password_is_masked_or_its_script_withheld(record, code, typed, kept):
    assert record(code, secrets=typed)[0].code == kept


@pytest.mark.parametrize("line_end", ["\r\n", "\r"], ids=["crlf", "cr"])
def test_a_script_is_recorded_alike_however_its_lines_end(record, cli, line_end):
    [call] = record(f"start(){line_end}type(`robin{line_end}sword`)", secrets=["robin\nsword"])
    assert call.code == "start()\ntype(`[withheld]\n[withheld]`)"
    assert "\\u000d" not in cli("trace", "-o", "-").stdout


def test_a_password_is_masked_in_the_caption_of_a_frame(record):
    frame = SimpleNamespace(action='click 3 text "swordfish"', png=b"\x89PNG", point=None)
    [call] = record('type("swordfish")', secrets=["swordfish"], frames=[frame])
    assert call.frames[0].text == 'click 3 text "[withheld]"'


def test_the_parts_of_a_password_leave_earlier_calls_even_with_recording_off(record, home):
    record("const start = 'sword'", "swordfish is printed")
    store.set_recording(str(home), None)
    [first] = record("type(start + 'fish')", secrets=["swordfish"])
    assert (first.code, first.output[0].text) == (None, "[withheld] is printed")


def test_a_trace_keeps_its_latest_calls_within_its_size(record, cli, home):
    image = b"\x89PNG" + bytes(5 << 20)
    for _ in range(6):
        calls = record("x" * 200_000, image, image, image)
    assert [call.number for call in calls] == [3, 4, 5, 6]
    assert len(stored(home)) <= recorder.LARGEST_TRACE
    html = cli("trace", "-o", "-").stdout
    for count in ("2 other calls not kept", "1 image not kept", "100000 more characters"):
        assert count in html


def test_only_the_latest_traces_are_kept(cli, home):
    cli("trace", "start")
    names = [f"s{number}" for number in range(recorder.MOST_TRACES + 2)]
    for name in names:
        cli.run("1", "--session", name)
    assert list(map(store.session_of, store.traces(str(home)))) == names[2:]


def test_a_damaged_trace_is_named_and_fails_no_script(cli, home, js):
    cli("trace", "start")
    js("1")
    [call] = home.glob("traces/*/*")
    for content, cause in [(json.dumps({"version": 4}), "Upgrade"), ('{"vers', "damaged")]:
        call.write_text(content)
        said = cli("trace", status=3).stderr
        assert str(call) in said and cause in said
    (home / "traces/recording.json").write_text("")
    result = js("6 * 7")
    assert result.value == 42 and "trace can't be written" in result.text
