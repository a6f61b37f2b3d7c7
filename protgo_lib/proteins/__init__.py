"""Structures, sequences and contact graphs."""
