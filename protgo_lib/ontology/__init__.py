"""The GO graph, labels and information content."""
