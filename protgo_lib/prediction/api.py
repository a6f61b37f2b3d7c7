"""The Python interface."""

import os
from collections.abc import Sequence

import pandas as pd
import pyarrow as pa

from protgo_lib.files import StrPath
from protgo_lib.hardware import choose_hardware
from protgo_lib.prediction import MIN_LENGTH
from protgo_lib.prediction.predictor import Predictor
from protgo_lib.prediction.rows import Selection
from protgo_lib.prediction.stream import annotate_chunks
from protgo_lib.proteins.inputs import read_inputs
from protgo_lib.proteins.tally import Tally


def load_model(
    folder: StrPath, *, device: str = "auto", precision: str = "auto", esm: StrPath | None = None
) -> Predictor:
    """Open a model folder. `esm` tells where its ESM weights are, if not where they were in training."""
    return Predictor(folder, choose_hardware(device, precision), esm)


def predict(
    model: Predictor | StrPath,
    inputs: StrPath | Sequence[StrPath],
    *,
    min_score: float | None = None,
    most_specific: bool = False,
    min_length: int = MIN_LENGTH,
) -> pd.DataFrame:
    """Annotate structures, sequences, folders and archives, with the rows of `protgo predict`.

    `attrs["skipped"]` of the result lists the inputs that were left out, as (input, reason).
    """
    tally, selection = Tally(), Selection(min_score, most_specific)
    items = read_inputs([inputs] if isinstance(inputs, str | os.PathLike) else inputs, min_length=min_length)
    predictor = model if isinstance(model, Predictor) else load_model(model)
    rows = pa.concat_tables(annotate_chunks(predictor, tally.readable(items), selection)).to_pandas()
    rows.attrs["skipped"] = tally.skipped
    return rows
