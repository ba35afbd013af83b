"""A browser that glovebox has launched, and so reads through its DevTools pipe."""

import json
import os
import shutil
from pathlib import Path

import psutil
import pytest

import glovebox
from glovebox._home import run_folder
from testbed import wait_until
from testbed.apps import web_probe
from testbed.processes import HELPER, kill, the_process

pytestmark = [pytest.mark.linux, pytest.mark.wide]


class Browser:
    """With its toolbar, on the page `browsing`. In scripts it is `app`."""

    def __init__(self, desktop, url, folder, *flags):
        self.log, self.session = folder / "log", desktop.session
        command = [
            it.removeprefix("--app=") for it in web_probe.command(url, folder / "profile", 1)
        ]
        command += ["--window-size=1000,700", *flags]
        self.app = desktop.launch(command, env={"HOME": str(folder)})
        self.run(f"const app = await gb.getApp({self.app.pid}); await app.waitFor('In nested')")

    def run(self, code):
        result = self.session.run(code)
        assert result.error is None, result.text
        return result

    def wait(self, widget, event, **fields):
        wanted = {"widget": widget, "event": event, **fields}
        wait_until(lambda: wanted in map(json.loads, self.log.read_text().splitlines()), wanted)

    def click(self, name):
        told = self.run(f"await app.click('{name}')").text
        self.wait(name, "click")
        return told


@pytest.fixture
def start(home, tmp_path):
    (tmp_path / "log").touch()
    with web_probe.serve(tmp_path / "log", "", "browsing") as url, glovebox.Desktop() as desktop:
        yield lambda *flags: Browser(desktop, url, tmp_path, *flags)


@pytest.fixture
def browser(start):
    return start()


def test_frames_of_any_site_and_shadow_trees_are_worked(browser):
    for part in ["same", "foreign", "nested", "open shadow", "closed shadow"]:
        browser.click(f"In {part}")
    for part in ["same", "foreign", "nested"]:
        browser.run(f"await app.setValue('Field of {part}', 'Zoë')")
        browser.wait(part, "change", value="Zoë")


def test_popups_tabs_and_other_pages_are_followed(browser):
    assert '"In popup"' in browser.run("await app.click('Popup')").text
    browser.click("In popup")
    browser.run("await app.click('Done')")
    assert '"In tab"' in browser.run("await app.click({role: 'link', name: 'Tab'})").text
    browser.click("In tab")
    browser.run("await app.pressKey('ctrl+w')")
    assert '"In next"' in browser.run("await app.click('Next')").text
    browser.click("In next")
    browser.run("await app.pressKey('alt+Left')")
    browser.click("In nested")


def test_the_pages_dialog_is_answered_at_once_and_its_download_is_told(browser):
    browser.run("await app.click('Load')")
    assert "Cast off?" in browser.run("await app.click('Confirm')").text
    browser.run("await app.click('OK')")
    browser.wait("confirm", "answer", value=True)
    told = browser.run("await app.click('Export')").text
    assert Path(json.loads(told.partition("downloaded: ")[2].splitlines()[0])).read_text() == "tide"


def test_a_request_is_waited_for_and_failures_count_as_errors(browser):
    assert '"Loaded with 200"' in browser.run("await app.click('Load')").text
    glovebox.expect(browser.app).to_have_no_errors()
    told = browser.run("await app.click('Fail')").text
    errors = browser.run("await app.logs({errors: true})").value
    for part in ['console.error: "No berth B7"', "at HTMLButtonElement.moor", "/missing 501"]:
        assert part in told and part in errors
    listed = {it["url"].rpartition("/")[2]: it for it in browser.run("await app.requests()").value}
    assert (listed["missing"]["method"], listed["missing"]["status"]) == ("PUT", 501)
    assert listed["slow"]["ms"] >= web_probe.SLOW_SECONDS * 1000


def test_no_port_is_opened_and_only_the_user_reaches_the_pipe(browser, home):
    process = psutil.Process(browser.app.pid)
    assert [it for it in process.net_connections() if it.status == psutil.CONN_LISTEN] == []
    for descriptor in (3, 4):
        pipe = Path(os.readlink(f"/proc/{process.pid}/fd/{descriptor}"))
        assert pipe.is_fifo() and pipe.stat().st_mode & 0o077 == 0


def test_a_new_helper_takes_the_browser_up_and_accessibility_does_without_the_pipe(browser, home):
    kill(home, the_process(home, HELPER))
    browser.session.run("await app.getAXState()")
    browser.run("await app.click('Load')")
    assert any(it["url"].endswith("/slow") for it in browser.run("await app.requests()").value)
    assert '"In popup"' in browser.run("await app.click('Popup')").text
    browser.run("await app.click('Done')")

    shutil.rmtree(next(Path(run_folder(str(home))).rglob("commands")).parent)
    kill(home, the_process(home, HELPER))
    told = [browser.session.run("await app.getAXState()").text for _ in range(2)]
    assert "DevTools was lost, so accessibility has taken over" in "".join(told)
    browser.click("In same")


def test_a_browser_that_takes_no_pipe_starts_as_it_is(start):
    browser = start("--")
    browser.click("In same")
    assert "Requests are known only" in browser.session.run("await app.requests()").text
    assert "remote-debugging" not in " ".join(psutil.Process(browser.app.pid).cmdline())
