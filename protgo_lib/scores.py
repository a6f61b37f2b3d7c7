"""A matrix of scores with its proteins and terms, and its Parquet file."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from protgo_lib.files import StrPath, atomic_path

FIELD = b"protgo.scores"


@dataclass(frozen=True)
class Scores:
    proteins: list[str]
    terms: list[str]
    values: NDArray[np.float32]  # (proteins, terms)
    thresholds: dict[str, float]  # by ontology, chosen on validation

    def select(self, proteins: Sequence[str], terms: Sequence[str]) -> NDArray[np.float32]:
        return (
            pd.DataFrame(self.values, self.proteins, self.terms).loc[list(proteins), list(terms)].to_numpy()
        )

    def write(self, path: StrPath) -> None:
        rows = pa.FixedSizeListArray.from_arrays(pa.array(self.values.ravel(), pa.float32()), len(self.terms))
        metadata = {FIELD: json.dumps({"terms": self.terms, "thresholds": self.thresholds})}
        with atomic_path(path) as temporary:
            pq.write_table(pa.table({"protein": self.proteins, "scores": rows}, metadata=metadata), temporary)

    @classmethod
    def read(cls, path: StrPath) -> "Scores":
        table = pq.read_table(path)
        values = table["scores"].combine_chunks().flatten().to_numpy().reshape(len(table), -1)
        return cls(table["protein"].to_pylist(), values=values, **json.loads(table.schema.metadata[FIELD]))
