"""Helpers that only tests use. Those that the benchmarks use too are in `testbed`."""
