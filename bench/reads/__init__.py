"""How much glovebox prints: for a small change, for a web page, and for a large window."""
