"""A Windows program under Wine, which has no tree and sets its own focus. Its file is the judge."""

import time

import pytest

from testbed import wait_until
from testbed.stage import Stage

pytestmark = [pytest.mark.linux, pytest.mark.wide]


def test_notepad_takes_keys_behind_the_person_and_then_from_them(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("end")
    # The overrides keep Wine from offering to fetch .NET and a browser engine.
    wine = ["env", f"WINEPREFIX={tmp_path}/wine", "WINEDLLOVERRIDES=mscoree,mshtml=", "wine"]
    with Stage("tk", tmp_path) as stage:
        stage.desktop.spawn(*wine, "notepad", notes)
        window = stage.desktop.wait_for_window("notes.txt - Notepad")
        wait_until(lambda: stage.person.active_window() == window, "Notepad to come up")
        stage.person.switch_to(stage.cover_window)
        pid = int(stage.person.xdotool("getwindowpid", window))
        app_id = stage.run(f"(await gb.listApps()).find((it) => it.pid == {pid}).id").value
        assert app_id.lower().endswith("/notepad.exe")
        stage.allow(app_id)
        before = stage.persons_view()

        stage.run(f"""
            const notepad = await gb.getApp({pid});
            await notepad.typeText("OUrs_1! ");
            await notepad.pressKey("ctrl+s");
        """)
        wait_until(lambda: notes.read_text() == "OUrs_1! end", "the saved text")
        assert stage.persons_view() == before

        time.sleep(2)  # The app keeps glovebox's seat for a second.
        stage.person.switch_to(window)
        stage.person.type("theirs ")
        stage.person.press("ctrl+s")
        wait_until(lambda: notes.read_text() == "OUrs_1! theirs end", "the person's text")

        stage.desktop.spawn(*wine, "winemine")
        other = int(stage.person.xdotool("getwindowpid", stage.desktop.wait_for_window("WineMine")))
        (stage.home / "config.toml").write_text("approval_timeout = 1")
        assert "needs approval" in stage.session.run(f"await gb.getApp({other})").text
