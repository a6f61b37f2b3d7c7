"""The embedding store: Parquet shards addressed by ESM weights, precision and sequence hash."""

import hashlib
import logging
import os
import uuid
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from tqdm import tqdm

from protgo_lib.embedding.identity import EsmIdentity
from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath
from protgo_lib.grouping import groups_of_size
from protgo_lib.shards import DamagedShardError, Shard, write_shard

logger = logging.getLogger(__name__)
Embedding = NDArray[np.float16]  # (residues, width)
FORMAT_VERSION = 1
EMBEDDINGS = pa.schema([("key", pa.string()), ("length", pa.int32()), ("embedding", pa.binary())])
SHARD_BYTES = 2**27  # also the most work that a killed job loses


def sequence_key(sequence: str) -> str:
    return hashlib.sha256(sequence.encode()).hexdigest()[:32]


def shard_of(sequences: Mapping[str, str], shard: int, shards: int) -> dict[str, str]:
    """Deal by content, so that two jobs never embed the same sequence."""
    return {name: s for name, s in sequences.items() if int(sequence_key(s), 16) % shards == shard}


class EmbeddingStore:
    """Shards are only ever added, under unique names, so runs can share a store without locks."""

    def __init__(self, root: StrPath, esm: EsmIdentity, precision: str) -> None:
        self.folder = Path(root, f"v{FORMAT_VERSION}", f"esm-{esm.checksum[:16]}-{precision}")
        self._width = esm.width

    def ensure(
        self, sequences: Mapping[str, str], embed: Callable[[Sequence[str]], list[Embedding]]
    ) -> pd.DataFrame:
        """Embed the sequences that the store lacks. Return `protein`, `key`, `shard` for all of them."""
        keys = {name: sequence_key(sequence) for name, sequence in sequences.items()}
        shards = self._intact(set(keys.values()))
        missing = sorted(
            {s for name, s in sequences.items() if keys[name] not in shards}, key=lambda s: (len(s), s)
        )
        logger.info("%d sequences are stored already, %d are new", len(shards), len(missing))
        with tqdm(
            total=sum(map(len, missing)), desc="Embedding", unit="aa", unit_scale=True, disable=None
        ) as bar:
            for group in groups_of_size(missing, len, SHARD_BYTES // (2 * self._width)):
                path = self.folder / f"{uuid.uuid4().hex}.parquet"
                rows = (
                    (sequence_key(s), len(s), e.tobytes()) for s, e in zip(group, embed(group), strict=True)
                )
                write_shard(path, EMBEDDINGS, rows)
                shards.update(dict.fromkeys(map(sequence_key, group), path))
                bar.update(sum(map(len, group)))
        places = [(name, key, shards[key]) for name, key in keys.items()]
        return pd.DataFrame(places, columns=["protein", "key", "shard"])

    def _intact(self, keys: set[str]) -> dict[str, Path]:
        """Find a shard for each stored key, reading the row back so that damage is mended now."""
        found: dict[str, Path] = {}
        for path in sorted(self.folder.glob("*.parquet")):
            try:
                shard = Shard(path)
                for key in sorted(shard.rows.keys() & keys - found.keys(), key=shard.rows.__getitem__):
                    shard.read(key, ["length", "embedding"])
                    found[key] = path
            except DamagedShardError as error:
                logger.warning("%s; its sequences will be embedded again", error)
        return found


def relative_to_index(index: pd.DataFrame, index_folder: StrPath) -> pd.DataFrame:
    """Spell shard paths from the index's folder, so that the results can move as a whole."""
    folder = Path(index_folder).resolve()
    relative = {path: os.path.relpath(path.resolve(), folder) for path in index["shard"].unique()}
    return index.assign(shard=index["shard"].map(relative))


class StoredEmbeddings:
    """Reads one protein at a time through a dataset's index."""

    def __init__(self, index_path: StrPath) -> None:
        self._folder = Path(index_path).resolve().parent
        index = pd.read_parquet(index_path)
        self._places = dict(
            zip(index["protein"], zip(index["shard"], index["key"], strict=True), strict=True)
        )
        self._shards: dict[str, Shard] = {}

    def __getitem__(self, protein: str) -> Embedding:
        name, key = self._places[protein]
        try:
            if name not in self._shards:
                self._shards[name] = Shard(self._folder / name)
            length, values = self._shards[name].read(key, ["length", "embedding"])
        except DamagedShardError as error:
            raise ProtgoError(f"{error}; run again with `--forcerun embed` to replace it") from error
        return np.frombuffer(values.as_buffer(), np.float16).reshape(length.as_py(), -1)
