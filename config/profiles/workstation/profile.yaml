# One machine with GPUs. Each GPU job takes a card that no other holds.
# For more cards than one, add `--resources gpu=4`.
cores: all
resources:
  gpu: 1
rerun-incomplete: true
