"""The `glovebox` command and its daemon."""
