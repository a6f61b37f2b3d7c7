"""Similarity, redundancy removal, splits and length resampling."""
