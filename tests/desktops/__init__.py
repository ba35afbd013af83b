"""Private desktops, and finding, starting and ending the apps on them."""
