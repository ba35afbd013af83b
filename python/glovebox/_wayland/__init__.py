"""What a Wayland compositor needs before it lets glovebox reach native windows."""

from collections.abc import Mapping

from glovebox._wayland.addition import Addition
from glovebox._wayland.gnome import ShellExtension
from glovebox._wayland.kwin import DesktopEntry


def all_additions(env: Mapping[str, str]) -> dict[str, Addition]:
    """By the desktop's name in XDG_CURRENT_DESKTOP."""
    return {"GNOME": ShellExtension(env), "KDE": DesktopEntry(env)}


def addition_for(env: Mapping[str, str]) -> Addition | None:
    """None on X11, and for a compositor that needs none."""
    names = env.get("XDG_CURRENT_DESKTOP", "").upper().split(":")
    wanted = [addition for name, addition in all_additions(env).items() if name in names]
    return wanted[0] if wanted and env.get("WAYLAND_DISPLAY") else None
