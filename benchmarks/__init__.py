"""Measurements behind the figures in docs/. Run `python -m benchmarks --help` in a checkout."""
