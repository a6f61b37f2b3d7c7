import errno
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from protgo_lib.embedding.identity import EsmIdentity
from protgo_lib.embedding.store import EmbeddingStore, StoredEmbeddings, relative_to_index
from protgo_lib.errors import ProtgoError
from protgo_lib.tables import EMBEDDING_INDEX, write_parquet

SEQUENCES = {"a": "ACDE" * 50, "b": "MKV" * 40, "twin": "MKV" * 40}


class FakeEsm:
    def __init__(self):
        self.seen = []

    def __call__(self, sequences):
        self.seen += sequences
        return [np.outer(list(s.encode()), [1, 2, 3, 4]).astype(np.float16) for s in sequences]


def fill(folder, sequences, embed, checksum="abc", precision="bf16", name="index.parquet"):
    index = EmbeddingStore(folder, EsmIdentity("toy", checksum, 4), precision).ensure(sequences, embed)
    write_parquet(folder / name, relative_to_index(index, folder), EMBEDDING_INDEX)
    return StoredEmbeddings(folder / name)


def assert_whole(stored):
    assert all(np.array_equal(stored[name], FakeEsm()([sequence])[0]) for name, sequence in SEQUENCES.items())


def test_each_sequence_is_embedded_once(tmp_path):
    esm = FakeEsm()
    fill(tmp_path, SEQUENCES, esm)
    assert_whole(fill(tmp_path, SEQUENCES | {"new": "WWW"}, esm))
    assert sorted(esm.seen) == sorted({*SEQUENCES.values(), "WWW"})


@pytest.mark.parametrize("change", [{"checksum": "other"}, {"precision": "fp32"}])
def test_embeddings_of_other_weights_or_precision_are_not_reused(tmp_path, change):
    esm = FakeEsm()
    fill(tmp_path, SEQUENCES, esm)
    fill(tmp_path, SEQUENCES, esm, **change)
    assert len(esm.seen) == 4


def test_shards_are_plain_parquet(tmp_path):
    stored = fill(tmp_path, SEQUENCES, FakeEsm())
    place = pd.read_parquet(tmp_path / "index.parquet").set_index("protein").loc["a"]
    row = pd.read_parquet(tmp_path / place["shard"]).set_index("key").loc[place["key"]]
    assert np.array_equal(np.frombuffer(row["embedding"], "<f2").reshape(row["length"], -1), stored["a"])


@pytest.mark.parametrize("damage", [lambda b: b[:-20], lambda b: b[:600] + bytes(8) + b[608:], lambda b: b""])
def test_a_damaged_shard_is_never_read_and_is_replaced(tmp_path, damage):
    stored = fill(tmp_path, SEQUENCES, FakeEsm())
    (shard,) = tmp_path.glob("v1/*/*.parquet")
    shard.write_bytes(damage(shard.read_bytes()))
    with pytest.raises(ProtgoError, match="damaged"):
        assert_whole(stored)
    assert_whole(fill(tmp_path, SEQUENCES, FakeEsm()))


def test_a_full_disk_leaves_no_half_shard(tmp_path):
    def filling_up(sequences):
        yield FakeEsm()(sequences)[0]
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        fill(tmp_path, SEQUENCES, filling_up)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_runs_can_share_a_store(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        for stored in list(
            pool.map(lambda n: fill(tmp_path, SEQUENCES, FakeEsm(), name=f"{n}.parquet"), range(4))
        ):
            assert_whole(stored)
