"""A process whose only window is a dialog, as a plug-in's is."""

from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

dialog = Gtk.Dialog(title="Options")
dialog.add_button("Export", 7)
Path("response.txt").write_text(str(dialog.run()))
