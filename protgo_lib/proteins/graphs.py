"""Each protein's contact graph, whatever it came as, and the shards that hold a dataset's graphs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from protgo_lib.files import StrPath
from protgo_lib.proteins.contacts import contact_pairs
from protgo_lib.proteins.protein import Protein
from protgo_lib.shards import Shard, write_shard

Contacts = NDArray[np.int32]  # (2, pairs), 0-based, i < j
GRAPHS = pa.schema(
    [
        ("protein", pa.string()),
        ("i", pa.list_(pa.uint16())),
        ("j", pa.list_(pa.uint16())),
    ]
)


@dataclass(frozen=True)
class ContactRule:
    cutoff: float
    frame_share: float

    def contacts(self, protein: Protein) -> Contacts | None:
        """Take contacts from coordinates, else from a ready-made map. A bare sequence has none yet."""
        if protein.coordinates is not None:
            return contact_pairs(protein.coordinates, cutoff=self.cutoff, frame_share=self.frame_share)
        return protein.contacts


def write_graphs(path: StrPath, graphs: Iterable[tuple[str, Contacts | None]]) -> None:
    write_shard(
        path, GRAPHS, ((name, *pairs.astype(np.uint16)) for name, pairs in graphs if pairs is not None)
    )


class StoredGraphs:
    def __init__(self, paths: Sequence[StrPath]) -> None:
        self._shards = {protein: shard for shard in map(Shard, paths) for protein in shard.rows}

    def __getitem__(self, protein: str) -> Contacts:
        ends = self._shards[protein].read(protein, ["i", "j"])
        return np.array([end.values.to_numpy() for end in ends], np.int32)
