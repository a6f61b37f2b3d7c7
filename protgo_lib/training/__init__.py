"""Batches, the training loop, checkpoints and the saved model."""
