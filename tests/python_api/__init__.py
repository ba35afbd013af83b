"""`import glovebox`: sessions, `Desktop`, the pytest plugin and pools."""
