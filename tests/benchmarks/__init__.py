"""The benchmarks count and judge correctly, and samples of them pass."""
