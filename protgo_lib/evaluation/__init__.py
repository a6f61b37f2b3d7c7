"""Metrics, subsets and tables."""
