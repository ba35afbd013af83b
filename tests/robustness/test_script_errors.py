"""What goes wrong in a script gives a short error with a next step, and the next call works."""

import os
import subprocess
import sys

import pytest

FAULTS = [
    ("await app.click(", "script", "at the end of the script. Nothing ran."),
    ("\nthrow new Error('mine')", "script", "Error on line 2 (no actions done): mine"),
    ("const down = () => down() + 1; down()", "script", "calls itself without end"),
    ("const big = []; for (;;) big.push(Array(1e6).fill(0))", "limit", "Hold less data"),
    ("await gb.getApp('Calculater')", "not_found", "Calculator"),
    ("await app.click(answer)", "stale", 'text field "Answer" is gone: its window closed'),
    ("await app.setValue('Name', [])", "invalid", "must be a string, number or boolean"),
]


@pytest.mark.linux
def test_a_session_outlives_each_fault(session, js, open_probe):
    probe = open_probe("gtk3")
    js("await app.click('Ask'); const answer = await app.waitFor('Answer')")
    js("await app.click('Cancel')")
    runs = [(*fault, 60) for fault in FAULTS] + [
        ("while (true) {}", "timeout", "longer timeout", 1)
    ]
    for code, kind, advice, timeout in runs:
        result = session.run(code, timeout=timeout)
        assert result.error.kind == kind, result.text
        assert advice in result.text
        assert len(result.text) < 300
        js(f"await app.setValue('Name', {advice!r})")
        probe.wait("entry", "change", value=advice)


def test_the_engine_keeps_no_script_on_disk(home, tmp_path):
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "TMPDIR"], str(tmp_path))
    program = "import glovebox; print(list(glovebox.Session().run('6 * 7').parts))"
    command = ["env", "-u", "V82JSC_NO_BC_CACHE", sys.executable, "-B", "-c", program]
    assert subprocess.check_output(command, env=os.environ | folders, text=True) == "['42']\n"
    assert list(tmp_path.iterdir()) == []
