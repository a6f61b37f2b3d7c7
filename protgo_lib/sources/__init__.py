"""Downloads and readers of outside formats."""
