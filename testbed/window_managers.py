"""X desktops under the window managers that people use, with either way of giving the focus."""

import os
import signal
from pathlib import Path

from glovebox._desktop.settings import GSETTINGS_FILE, write_config
from testbed.desktop import Desktop
from testbed.waiting import wait_until


def _openbox(desktop, follows_mouse):
    stock = Path("/etc/xdg/openbox/rc.xml").read_text()
    setting = f"<followMouse>{'yes' if follows_mouse else 'no'}<"
    write_config(desktop.env, "openbox/rc.xml", stock.replace("<followMouse>no<", setting))
    return ["openbox", "--sm-disable"]


def _xfwm4(desktop, follows_mouse):
    settings = f"""<channel name="xfwm4" version="1.0"><property name="general" type="empty">
        <property name="click_to_focus" type="bool" value="{str(not follows_mouse).lower()}"/>
    </property></channel>"""
    write_config(desktop.env, "xfce4/xfconf/xfce-perchannel-xml/xfwm4.xml", settings)
    return ["xfwm4", "--sm-client-disable", "--compositor=off"]


def _metacity(desktop, follows_mouse):
    mode = "sloppy" if follows_mouse else "click"
    with Path(desktop.env["XDG_CONFIG_HOME"], GSETTINGS_FILE).open("a") as settings:
        settings.write(f"\n[org/gnome/desktop/wm/preferences]\nfocus-mode='{mode}'\n")
    return ["metacity", "--sm-disable", "--compositor=none"]


def _i3(desktop, follows_mouse):
    setting = f"focus_follows_mouse {'yes' if follows_mouse else 'no'}"
    write_config(desktop.env, "i3/config", f"# i3 config file (v4)\nfont fixed\n{setting}\n")
    return ["i3"]


WINDOW_MANAGERS = {"openbox": _openbox, "xfwm4": _xfwm4, "metacity": _metacity, "i3": _i3}


def managed_desktop(name, *, follows_mouse):
    """A `Desktop` whose openbox has made way for that window manager."""
    desktop = Desktop()

    def is_managed():
        return desktop.run("wmctrl", "-m", check=False)

    try:
        os.kill(desktop.pids["openbox"], signal.SIGTERM)
        wait_until(lambda: not is_managed(), "openbox to leave")
        desktop.spawn(*WINDOW_MANAGERS[name](desktop, follows_mouse))
        wait_until(is_managed, f"{name} to start", 60)
    except BaseException:
        desktop.close()
        raise
    desktop.tiles = name == "i3"
    return desktop
