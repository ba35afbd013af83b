"""A page in a WebKitGTK view, on the first of two tabs. Usage: webkit_view.py URL"""

import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("WebKit2", "4.1")
from gi.repository import Gtk, WebKit2  # noqa: E402

view, tabs = WebKit2.WebView(), Gtk.Notebook()
view.get_settings().set_enable_write_console_messages_to_stdout(True)
view.load_uri(sys.argv[1])
tabs.append_page(view, Gtk.Label(label="Page"))
tabs.append_page(Gtk.Label(label="Nothing here"), Gtk.Label(label="Other"))
window = Gtk.Window(title="View", default_width=700, default_height=500)
window.add(tabs)
window.show_all()
Gtk.main()
