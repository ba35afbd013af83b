"""Apps of several processes, and processes of several apps."""

import http.server
import json
import os
import re
import tempfile
import threading
import time
import zipfile
from pathlib import Path

import pytest
from PIL import Image

import glovebox
from glovebox._desktop.private import PrivateDesktop
from glovebox._process import python_command
from testbed import Cli, wait_until
from testbed.apps import Probe
from testbed.apps.buggy import CHROMIUM_FLAGS, GTK4, Project
from testbed.calc import turn_tips_off
from tests.support.helper import install

pytestmark = [pytest.mark.linux, pytest.mark.wide]


@pytest.fixture
def glovebox_desktop_options(home):
    return {}


def test_the_dialog_of_a_child_process_is_part_of_the_app(glovebox_desktop, tmp_path):
    project = Project(tmp_path)
    app = glovebox_desktop.launch(GTK4, cwd=project.folder)
    app.click("Plug-in")
    app.wait_for({"role": "button", "name": "Export"}, timeout=60)
    assert [(it.title, it.active) for it in app.windows()] == [
        ("Counter", False),
        ("Options", True),
    ]
    app.click("Export")
    wait_until(lambda: project.read("response.txt") == "7", "the dialog's answer")
    app.wait_for({"name": "Total: 0"})


def test_gimp_opens_a_file_and_exports_it_past_its_plug_ins_options(glovebox_desktop, tmp_path):
    Image.new("RGB", (80, 60), "red").save(tmp_path / "red.png")
    gimp = glovebox_desktop.get_app("gimp", open=tmp_path / "red.png")
    assert "80x60" in gimp.windows()[0].title
    gimp.menu("View", "Zoom", "4:1")
    gimp.wait_for({"role": "text field", "value": re.compile("^400")})
    gimp.press_key("ctrl+shift+e")
    gimp.choose_file(tmp_path / "red.jpg", timeout=60)
    gimp.wait_for({"name": "Save Exif data"}, timeout=60)
    gimp.click({"role": "button", "name": "Export"})
    wait_until(lambda: b"".join(map(Path.read_bytes, tmp_path.glob("*.jpg"))).endswith(b"\xff\xd9"))
    assert Image.open(tmp_path / "red.jpg").size == (80, 60)


def test_a_childs_main_window_is_another_app(glovebox_desktop, tmp_path):
    project = Project(tmp_path)
    (project.folder / "plug_in.py").write_text(project.read("gtk4.py"))
    app = glovebox_desktop.launch(GTK4, cwd=project.folder)
    app.click("Plug-in")
    search = ["xdotool", "search", "--onlyvisible", "--name", "^Counter$"]
    windows = lambda: Cli(*search)(env=glovebox_desktop.env).stdout.split()  # noqa: E731
    wait_until(lambda: len(windows()) == 2, "the child's window", 60)
    assert len(app.windows()) == 1


def test_each_app_of_a_suite_keeps_to_its_own_windows(js, private_desktop, tmp_path):
    turn_tips_off(private_desktop)
    js('const writer = await gb.getApp("LibreOffice Writer")', timeout=180)
    js(
        'const calc = await gb.getApp("LibreOffice Calc"); await calc.typeText("cell\\n")',
        timeout=120,
    )
    again = js('const again = await gb.getApp("LibreOffice Writer"); await again.typeText("prose")')
    assert again.text.startswith("LibreOffice Writer — ")
    for name, title in [("writer", "Writer"), ("calc", "Calc")]:
        (window,) = js(f"await {name}.windows()").value
        assert window["title"].endswith(title)

    path = tmp_path / "letter.odt"
    js(f"""
        await writer.pressKey("ctrl+s");
        await writer.setValue({{role: "text field", name: "Name"}}, {json.dumps(str(path))});
        await writer.pressKey("Return");
    """)
    wait_until(lambda: zipfile.is_zipfile(path), "the saved letter")
    assert b"rose</text:p>" in zipfile.ZipFile(path).read("content.xml")
    js("await writer.quit()")
    wait_until(lambda: js("await writer.windows()").value == [], "Writer's window to close")
    assert len(js("await calc.windows()").value) == 1


def test_an_app_behind_a_bus_proxy_has_its_tree(js, private_desktop, tmp_path):
    """Flatpak puts this proxy between each app and the accessibility bus."""
    env = private_desktop.env()
    ask = ["--session", "--print-reply=literal", "--dest=org.a11y.Bus", "/org/a11y/bus"]
    bus = Cli("dbus-send")(*ask, "org.a11y.Bus.GetAddress", env=env).stdout.strip()
    socket = tmp_path / "bus"
    with Cli("xdg-dbus-proxy").start(bus, socket) as proxy:
        try:
            wait_until(socket.exists, "the proxy")
            with Probe(
                "qt6", tmp_path, env | {"AT_SPI_BUS_ADDRESS": f"unix:path={socket}"}
            ) as probe:
                js(f'const app = await gb.getApp({probe.pid}); await app.click("Press")')
                probe.wait("button", "click")
                assert [app["pid"] for app in js("await gb.listApps()").value] == [probe.pid]
        finally:
            proxy.kill()


def test_open_waits_for_that_page(js, private_desktop, tmp_path):
    class Slow(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            time.sleep(4)
            self.send_response(302 if self.path == "/moved" else 200)
            self.send_header("Location", "/target")
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(
                f"<title>Slow</title><link rel=icon href=data:,><h1>{self.path}".encode()
            )

    flags = " ".join(f'"{flag}"' for flag in [*CHROMIUM_FLAGS, f"--user-data-dir={tmp_path}"])
    install(private_desktop.env(), "chromium", f"chromium {flags} %U")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Slow) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for path, shown in [("first", "first"), ("second", "second"), ("moved", "target")]:
            url = f"http://127.0.0.1:{server.server_port}/{path}"
            read = js('await gb.getApp("chromium", {open: args})', args=url, timeout=120)
            assert f'heading "/{shown}"' in read.text
        server.shutdown()


def test_with_snapd_the_cookie_and_the_bus_are_where_a_snap_may_reach_them(
    home, tmp_path, monkeypatch
):
    with tempfile.TemporaryDirectory(dir="/tmp") as runtime:
        patch = "from glovebox._desktop import snaps as s; s.SNAPD_SOCKET = s.USER_RUNTIME = "
        command = python_command("glovebox._desktop.keeper", str(home), "snaps")
        command[-3] = command[-3].replace(
            "import glove", f"{patch}s.Path({runtime!r}); import glove"
        )
        monkeypatch.setattr("glovebox._desktop.private.python_command", lambda *_: command)
        desktop = PrivateDesktop(str(home), "snaps", os.environ)
        try:
            env = desktop.app_env()
            authority, bus = Path(env["XAUTHORITY"]), env["AT_SPI_BUS_ADDRESS"]
            assert authority.parent.parent == Path("/tmp")
            assert re.fullmatch(rf"unix:path={runtime}/at-spi/bus[^/]*", bus)
            with (
                glovebox.Session(desktop="private:snaps") as session,
                Probe("gtk3", tmp_path, env) as probe,
            ):
                session.run(f'await (await gb.getApp({probe.pid}, {{ocr: false}})).click("Press")')
                probe.wait("button", "click")
        finally:
            desktop.release()
        assert not authority.parent.exists()
        assert [path.name for path in Path(runtime).rglob("*")] == ["at-spi"]
