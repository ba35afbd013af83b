"""What is special about macOS, Wayland, the desktop portal, Swing and Wine."""
