"""Turns the steps of a trace into a test."""
