"""Where the embedded example lies."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "resources/example"
ESM = "facebook/esm2_t6_8M_UR50D"
