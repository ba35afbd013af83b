"""`Session` and `AsyncSession`, with scripts that need no desktop."""

import asyncio
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import glovebox
from tests.support.scripts import COUNT_FOREVER, STANDS_STILL

INTERRUPTED_PROGRAM = """
import glovebox
with glovebox.Session() as session:
    session.run("const kept = 7")
    try:
        session.run("while (true) {}")
    except KeyboardInterrupt:
        print(session.run("kept").value)
"""


def test_a_result_has_text_value_and_error(session):
    result = session.run("console.log('hi'); [1, 'é', {a: null}]")
    assert (result.value, result.images, result.error) == ([1, "é", {"a": None}], [], None)
    assert result.text.startswith("hi\n")
    error = session.run("\nthrow new Error('no')").error
    assert (error.kind, error.line) == ("script", 2)
    assert session.run("while (true) {}", timeout=0.1).error.kind == "timeout"


def test_reset_forgets_bindings_and_close_is_final(session):
    session.run("const n = 1")
    session.reset()
    assert session.run("typeof n").value == "undefined"
    session.close()
    session.close()
    with pytest.raises(glovebox.UsageError, match="closed"):
        session.run("1")


def test_bad_arguments_raise(session):
    with pytest.raises(glovebox.UsageError, match="not a desktop"):
        glovebox.Session(desktop="mine")
    with pytest.raises(glovebox.UsageError, match="time limit"):
        session.run("1", timeout=-1)
    with pytest.raises(glovebox.UsageError, match="half of a surrogate pair"):
        session.run("'\ud83d'")
    assert session.run("1").value == 1


@pytest.mark.linux
def test_a_private_desktop_names_a_bad_idle_time(home):
    with glovebox.Session(env=os.environ | {"GLOVEBOX_IDLE_SECONDS": "soon"}) as session:
        error = session.run("await gb.listApps()").error
    assert error.message.startswith("GLOVEBOX_IDLE_SECONDS is 'soon'")


def test_other_threads_go_on_and_can_stop_a_script(session, cli):
    assert not session.stop()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(session.run, "while (true) {}")
        cli.wait_for_call(1)
        assert session.stop()
        assert running.result().error.kind == "stopped"
        running = pool.submit(session.run, "while (true) {}")
        cli.wait_for_call(2)
        assert cli("stop").stdout == "Stopped 1 script.\n"
        assert "glovebox stop" in running.result().error.message


def test_ctrl_c_stops_the_script_and_raises(cli):
    command = [sys.executable, "-c", INTERRUPTED_PROGRAM]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as program:
        cli.wait_for_call(2)
        program.send_signal(signal.SIGINT)
        assert program.communicate(timeout=30)[0] == "7\n"


def test_cancelling_a_task_stops_its_script_alone(cli):
    async def cancel_one():
        async with glovebox.AsyncSession() as session:
            await session.run("let n = 0")
            counting = asyncio.create_task(session.run(COUNT_FOREVER))
            queued = asyncio.create_task(session.run(STANDS_STILL))
            await asyncio.to_thread(cli.wait_for_call, 2)
            counting.cancel()
            with pytest.raises(asyncio.CancelledError):
                await counting
            return await queued

    result = asyncio.run(cancel_one())
    assert result.value is True
    assert "counting" in result.text
