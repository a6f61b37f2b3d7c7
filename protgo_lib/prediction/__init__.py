"""Annotating and explaining new proteins."""
