"""`glovebox run` and the commands around it, with scripts that need no desktop."""

import json
import re
import signal
import subprocess
import sys

import pytest

import glovebox
from glovebox._cli._parser import COMMANDS
from tests.support.scripts import COUNT_FOREVER, STANDS_STILL

SCRIPT = "// café\nconst lines = `a\nb`\nconsole.log(lines.length, 'é')\nthrow new Error()\n"


def test_version_and_help(cli):
    assert cli("--version").stdout == f"glovebox {glovebox.__version__}\n"
    overview = cli("--help").stdout
    assert cli(status=2).stdout == overview
    for command in COMMANDS:
        assert re.search(rf"^ +{command}\s", overview, re.MULTILINE)
        assert f"\n  glovebox {command}" in cli(command, "--help").stdout


def test_a_script_comes_from_an_argument_a_file_or_standard_input(cli, tmp_path):
    (tmp_path / "step.js").write_text("n += 10")
    assert cli.run("let n = 1") == ""
    assert cli("run", "-f", "step.js", cwd=tmp_path).stdout == "11\n"
    assert cli("run", input="n += 100").stdout == "111\n"
    assert cli("run", "-", input="n").stdout == "111\n"
    assert cli("run", "--timeout=2.5", "--", "-n").stdout == "-111\n"


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["plain", "bom"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"], ids=["lf", "crlf", "cr"])
def test_a_script_runs_alike_however_it_was_saved(cli, tmp_path, mark, line_end):
    saved = (mark + SCRIPT.replace("\n", line_end)).encode()
    (tmp_path / "job.js").write_bytes(saved)
    from_file = cli("run", "--json", "-f", tmp_path / "job.js", status=1)
    from_pipe = cli("run", "--json", input=saved, text=False, status=1)
    for result in map(json.loads, [from_file.stdout, from_pipe.stdout]):
        assert result["text"].startswith("3 é\n")
        assert result["error"]["line"] == 5


def test_bad_usage_names_the_cause_and_loses_nothing(cli, tmp_path):
    cli.run("const kept = 7")
    (tmp_path / "wide.js").write_text(SCRIPT, encoding="utf-16")
    (tmp_path / "huge.js").write_bytes(b" " * (20 << 20))
    for arguments, cause in [
        (["-f", "wide.js"], "wide.js is not UTF-8"),
        (["-f", "huge.js"], "huge.js is far over the limit"),
        (["-f", "absent.js"], "Can't read absent.js"),
        (["wide.js"], "glovebox run -f wide.js"),
        ([], "Standard input is empty"),
        (["--session", "../up", "1"], "can't name a session"),
        (["--desktop", "mine", "1"], "Use current, private or private:NAME"),
        (["--timeout", "0", "1"], "Give one above 0"),
        (["--timeout", "nan", "1"], "Give one above 0"),
        (["--timeout", "soon", "1"], "invalid float value"),
        (["--sesion", "a", "1"], "unrecognized arguments"),
    ]:
        done = cli("run", *arguments, status=2, cwd=tmp_path)
        assert cause in done.stderr
        assert done.stdout == ""
    assert cli.value("kept") == 7


def test_json_holds_text_value_and_error(cli):
    assert json.loads(cli.run("console.log('hi'); ({a: [1, null]})", "--json")) | {"text": ""} == {
        "text": "",
        "images": [],
        "value": {"a": [1, None]},
        "error": None,
        "actions": 0,
    }
    failed = json.loads(cli.run("console.log('hi')\nthrow new Error('no')", "--json", status=1))
    assert failed["text"].startswith("hi\n")
    assert (failed["error"]["kind"], failed["error"]["line"]) == ("script", 2)


def test_a_very_deep_value_is_still_printed(cli):
    code = "let list = null; for (let n = 0; n < 2000; n++) list = {next: list}; list"
    assert "nested deeper" in json.loads(cli.run(code, "--json"))["text"]


@pytest.mark.linux
def test_a_missing_desktop_is_status_3(cli):
    assert "DISPLAY is not set" in cli.run("await gb.listApps()", "--desktop", "current", status=3)


def test_output_can_not_steer_the_terminal(cli):
    code = r"console.log('\x1b[2J\r\u202eé')"
    assert cli.run(code) == "\\u001b[2J\\u000d\\u202eé\n"
    printed = cli.run(r"'\x1b[2J\r\u202eé'", "--json")
    assert printed.rstrip().isprintable()
    assert json.loads(printed)["value"] == "\x1b[2J\r\u202eé"


def test_named_sessions_are_apart_and_reset_ends_one(cli):
    cli.run("const who = 'a'", "--session", "a")
    cli.run("const who = 'b'", "--session", "b")
    assert re.search(r"^a +shell +\S+ +1 +idle", cli("sessions").stdout, re.MULTILINE)
    assert cli("reset", "a").stdout == "Session a was reset.\n"
    assert [found["name"] for found in cli.sessions()] == ["b"]
    assert cli.run("typeof who === 'undefined'", "--session", "a") == "true\n"
    assert cli.value("who", "--session", "b") == "b"


def test_an_empty_name_does_not_reset_the_default_session(cli):
    cli.run("const kept = 7")
    assert "can't name a session" in cli("reset", "", status=2).stderr
    assert cli.value("kept") == 7


def test_ctrl_c_stops_the_script_and_keeps_its_bindings(cli):
    cli.run("let n = 0")
    running = cli.start("run", COUNT_FOREVER)
    cli.wait_for_call(2)
    running.send_signal(signal.SIGINT)
    output, errors = running.communicate(timeout=30)
    assert (running.returncode, errors) == (130, "")
    assert "The command was interrupted" in output
    assert cli.run(STANDS_STILL) == "true\n"


def test_a_killed_command_stops_its_script_and_the_next_gets_its_output(cli):
    cli.run("let n = 0")
    with cli.start("run", COUNT_FOREVER) as running:
        cli.wait_for_call(2)
        running.kill()
    output = cli.run(STANDS_STILL)
    assert output.startswith("Output of an earlier call that was cut off:\ncounting\n")
    assert output.endswith("true\n")


def test_stop_ends_running_and_waiting_scripts(cli):
    cli.run("let n = 0")
    running = cli.start("run", "while (true) {}")
    cli.wait_for_call(2)
    assert "busy with another script" in cli.run("n = 1", "--timeout", "0.2", status=1)
    assert cli("stop").stdout == "Stopped 1 script.\n"
    assert "glovebox stop" in running.communicate(timeout=30)[0]
    assert running.returncode == 1
    assert cli.value("n") == 0
    assert cli("stop").stdout == "No script was running.\n"


def test_a_warm_call_imports_next_to_nothing(cli):
    """Imports are nearly all of the time that it takes."""

    def imported(*arguments):
        command = [sys.executable, "-X", "importtime", *arguments]
        log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        return {line.rpartition("|")[2].strip() for line in log.splitlines()}

    cli.run("1")
    extra = imported(*cli.command, "run", "1") - imported("-c", "pass")
    assert {name for name in extra if not name.startswith("glovebox")} <= {
        "__future__",
        "_socket",
        "zlib",
    }
    assert "glovebox._core" not in extra


@pytest.mark.linux
def test_a_profile_tells_where_the_time_went_and_holds_no_text(cli, home, tmp_path, monkeypatch):
    monkeypatch.setenv("GLOVEBOX_DEBUG_LOG", str(log := tmp_path / "debug.log"))
    cli("trace", "start")
    cli.run("const calc = await gb.getApp('org.gnome.Calculator')")
    diff, _, profile = cli.run("await calc.typeText('4711')", "--profile").partition(" the call\n")
    assert "4711" in diff
    for text in profile, log.read_text():
        assert all(name in text for name in ["typeText", "settling", "waiting for the helper"])
        assert '"4711' not in text
    assert "waiting for" not in cli.run("await calc.typeText('2')")
    assert "Where the time went" in cli("trace", "-o", "-").stdout
