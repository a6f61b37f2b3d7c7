"""One module per model, shared layers and the registry."""
