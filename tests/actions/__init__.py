"""Clicks, keys and values: each reaches its target by the right route, or refuses."""
