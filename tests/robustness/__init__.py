"""Failing scripts, killed or frozen processes, and long runs."""
