"""The commands and scripts in the docs work."""
