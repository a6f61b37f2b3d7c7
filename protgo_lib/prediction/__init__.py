"""Annotating and explaining new proteins."""

MIN_LENGTH = 10  # shorter chains are skipped by default: in structure files they are mostly bound peptides
