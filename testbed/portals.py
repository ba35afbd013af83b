"""The desktop portal. It is unpacked, not installed: every test's desktop would start it."""

import shutil
from pathlib import Path

PORTALS = Path(__file__).parents[1] / ".tools/portals/usr"


def start_portal(desktop, kind, **options):
    """Gives the process that shows the dialogs, that of `xdg-desktop-portal-{kind}`."""
    folder = Path(desktop.env["XDG_RUNTIME_DIR"]) / "portal"
    shutil.copytree(PORTALS / "share/glib-2.0/schemas", folder)
    desktop.run("glib-compile-schemas", folder)
    shutil.copy(PORTALS / f"share/xdg-desktop-portal/portals/{kind}.portal", folder)
    variables = {"XDG_DESKTOP_PORTAL_DIR": str(folder), "GSETTINGS_SCHEMA_DIR": str(folder)}
    backend = desktop.spawn(
        PORTALS / f"libexec/xdg-desktop-portal-{kind}", env=variables, **options
    )
    desktop.run("gdbus", "wait", "--session", f"org.freedesktop.impl.portal.desktop.{kind}")
    desktop.spawn(PORTALS / "libexec/xdg-desktop-portal", env=variables, **options)
    desktop.run("gdbus", "wait", "--session", "org.freedesktop.portal.Desktop")
    return backend
