"""Shows a page in WebKitGTK, as a Tauri app does."""

import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("WebKit2", "4.1")
from gi.repository import Gtk, WebKit2  # noqa: E402

view = WebKit2.WebView()
view.get_settings().set_enable_write_console_messages_to_stdout(True)
view.load_uri(sys.argv[1])
window = Gtk.Window(title="Counter", default_width=400, default_height=300, child=view)
window.show_all()
Gtk.main()
