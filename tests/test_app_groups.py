"""Apps of several processes, and processes of several apps."""

import json
import zipfile

import pytest

from apps import Probe
from apps.buggy import GTK4, Project
from support import Cli, wait_until
from support.calc import turn_tips_off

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
