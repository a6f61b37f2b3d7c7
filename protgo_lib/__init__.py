"""Predict Gene Ontology terms from protein structure and sequence."""
