"""getApp and listApps, on real apps."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import glovebox
from testbed import wait_until
from tests.support.helper import install, logged

pytestmark = pytest.mark.linux


def get(name, **options):
    return f"await gb.getApp({json.dumps(name)}, {json.dumps({'emit': False, **options})})"


def titles(js, name, **options):
    return js(f"(await ({get(name, **options)}).windows()).map(w => w.title)", timeout=120).value


def test_every_name_finds_the_one_running_app(js, home):
    js(get("Calculator"))
    (app,) = js("await gb.listApps()").value
    assert (app["name"], app["id"]) == ("Calculator", "org.gnome.Calculator")
    assert Path(f"/proc/{app['pid']}/exe").resolve().name == "gnome-calculator"
    for name in ["CALCULATOR", "org.gnome.calculator.desktop", "/usr/bin/gnome-calculator"]:
        assert js(f"({get(name)}).pid").value == app["pid"]
    assert js(f"({get(app['pid'])}).id").value == app["id"]
    assert [line["action"] for line in logged(home)] == ["launch"]

    installed = js("await gb.listApps({installed: true})").value
    assert installed[0] == app
    assert [other["pid"] for other in installed if other["name"] == "Mousepad"] == [None]


def test_an_unknown_name_lists_the_nearest(session):
    error = session.run(get("mouspad")).error
    assert error.kind == "not_found"
    assert 'Nearest: "Mousepad" (org.xfce.mousepad)' in error.message


def test_sessions_that_ask_at_once_share_one_launch(home):
    def pid(_):
        with glovebox.Session() as session:
            return session.run(f"({get('galculator')}).pid").value

    with glovebox.Session() as holder, ThreadPoolExecutor() as pool:
        holder.run("await gb.listApps()")
        pids = set(pool.map(pid, range(4)))
        assert pids == {app["pid"] for app in holder.run("await gb.listApps()").value}
    assert len(pids) == [line["action"] for line in logged(home)].count("launch") == 1


def test_open_reaches_an_app_that_is_already_running(js, tmp_path):
    for name in ["first.txt", "-a b;$(c).txt"]:
        (tmp_path / name).write_text("text")
        assert any(name in title for title in titles(js, "mousepad", open=str(tmp_path / name)))
    assert len(js("await gb.listApps()").value) == 1


def test_an_app_behind_wrappers_is_found_as_itself(js, home):
    titles(js, "LibreOffice Calc")
    wait_until(lambda: any("Untitled 1" in title for title in titles(js, "libreoffice calc")))
    (app,) = js("await gb.listApps()").value
    assert app["id"] == "libreoffice-calc"
    assert js(f"({get('soffice')}).pid").value == app["pid"]


def test_a_launched_chromium_has_a_tree(js, private_desktop, tmp_path):
    flags = "--no-sandbox --disable-gpu --no-first-run --disable-background-networking"
    flags += f" --disable-component-update --disable-sync --user-data-dir={tmp_path}/profile"
    install(private_desktop.env(), "chromium", f"chromium {flags} %U")
    (tmp_path / "page.html").write_text("<button>Inside</button>")
    app = get("chromium", open=str(tmp_path / "page.html"))
    found = js(f"await ({app}).waitFor({{name: 'Inside'}}, {{timeout: 40000}})", timeout=120)
    assert found.value["role"] == "button"


def test_an_app_that_quits_at_once_is_reported_with_its_last_words(session, private_desktop):
    install(private_desktop.env(), "broken", "ls /no/such/folder")
    error = session.run(get("broken")).error
    assert error.kind == "failed"
    assert "exit status: 2" in error.message
    assert "No such file or directory" in error.message


@pytest.mark.parametrize("command", ["touch", "/bin/sh", "python3", "xdg-open"])
def test_get_app_runs_no_commands(session, tmp_path, command):
    (tmp_path / "script").write_text(f"> {tmp_path}/made")
    target = tmp_path / ("made" if command == "touch" else "script")
    assert session.run(get(command, open=str(target))).error.kind == "not_found"
    assert not (tmp_path / "made").exists()
