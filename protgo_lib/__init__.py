"""Predict Gene Ontology terms from protein structure and sequence."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from protgo_lib.errors import ProtgoError

if TYPE_CHECKING:
    from protgo_lib.prediction.api import Predictor, load_model, predict

__all__ = ["Predictor", "ProtgoError", "load_model", "predict"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command line and short jobs start without torch.
    if name in __all__:
        return getattr(import_module("protgo_lib.prediction.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
