"""Benchmarks. Run them from the top of a checkout; docs/benchmarks.md has the commands."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
