import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.transform import Rotation
from toys import mutated, random_sequence

from protgo_lib.errors import ProtgoError
from protgo_lib.proteins.protein import Protein
from protgo_lib.proteins.table import write_proteins
from protgo_lib.splits.alignment import align_pair
from protgo_lib.splits.resampling import draw_epoch, length_class
from protgo_lib.splits.similarity import related_pairs, search
from protgo_lib.splits.structural import similar_folds


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def test_identity_counts_gaps_and_coverage_is_per_sequence():
    left, right = "MWHCYFDEKWPRNQ", "CWYHMFKDWEPNRC"
    identity, query, target, _ = align_pair(left + "GGGG" + right, "AAAAAAA" + left + right)
    assert (identity, query, target) == pytest.approx((28 / 32, 1, 28 / 35))


def test_a_shared_stretch_counts_only_if_it_covers_half_of_the_shorter_protein():
    rng = np.random.default_rng(0)
    domain = random_sequence(rng, 60)
    sequences = {"a": domain + "P" * 200, "b": "D" * 200 + domain, "alone": domain}
    pairs = related_pairs(search(sequences, sequences, aligner="pyopal", threads=1), sequences, 0.3)
    assert set(map(frozenset, zip(pairs["query"], pairs["target"], strict=True))) == {
        frozenset(["a", "alone"]),
        frozenset(["b", "alone"]),
    }


@pytest.mark.parametrize(
    ("change", "related", "borderline"),
    [
        ({}, True, True),
        ({"identity": 0.285}, False, True),
        ({"query_coverage": 0.46}, False, True),
        ({"bits": 34}, False, True),  # an E-value of 0.006
        ({"identity": 0.27}, False, False),
    ],
)
def test_pairs_just_short_of_a_limit_are_borderline(change, related, borderline):
    pair = {
        "query": "a",
        "target": "b",
        "identity": 0.3,
        "query_coverage": 0.5,
        "target_coverage": 0.2,
        "bits": 37,
    }
    pairs, sequences = pd.DataFrame([pair | change]), {"a": "A" * 100, "b": "C" * 300}
    found = [len(related_pairs(pairs, sequences, 0.3, borderline=wide)) > 0 for wide in (False, True)]
    assert found == [related, borderline]


@needs("mmseqs")
def test_both_aligners_give_the_same_pairs(example_proteins):
    rng = np.random.default_rng(0)
    sequences = {}
    for protein in example_proteins[:20]:
        relative = mutated(rng, protein.sequence, 0.3)
        sequences |= {protein.id: protein.sequence, f"sp|{protein.id}|NA": relative[:20] + relative[23:]}
    exact, fast = (
        search(sequences, sequences, aligner=aligner, threads=1).set_index(["query", "target"]).sort_index()
        for aligner in ("pyopal", "mmseqs2")
    )
    assert len(exact) >= 30
    pd.testing.assert_frame_equal(exact, fast, atol=0.03, rtol=0.01, check_index_type=False)


def test_exact_search_refuses_a_large_set():
    with pytest.raises(ProtgoError, match="MMseqs2"):
        search({"a": "MKV"}, {str(n): "A" * 1000 for n in range(5000)}, aligner="pyopal", threads=1)


@needs("TMalign")
def test_a_training_fold_is_recognised_under_another_sequence(example_proteins, tmp_path):
    rng = np.random.default_rng(0)
    training = [protein for protein in example_proteins if 100 < len(protein.sequence) < 200][:20]
    trace = training[7].coordinates[0]
    moved = Rotation.random(random_state=0).apply(trace) + rng.normal(0, 0.3, trace.shape)
    coil = rng.normal(0, 2.2, trace.shape).cumsum(axis=0)
    held_out = [
        Protein(name, random_sequence(rng, len(trace)), "", coordinates=points[None].astype(np.float32))
        for name, points in (("copy", moved), ("coil", coil))
    ]
    write_proteins(tmp_path / "proteins.parquet", training + held_out)
    parts = pd.Series({protein.id: "train" for protein in training} | {"copy": "test", "coil": "test"})
    found = similar_folds(tmp_path / "proteins.parquet", parts, tm_score=0.5, candidates=3, threads=1)
    assert list(found) == ["copy"]
    assert training[7].id in found["copy"]


def test_length_classes():
    assert length_class([99, 100, 500, 501]).tolist() == ["short", "normal", "normal", "long"]


@pytest.mark.parametrize(
    ("method", "counts", "fresh"),
    [("balanced", [40] * 3, True), ("downsample", [10] * 3, False), ("none", [20, 90, 10], False)],
)
def test_resampling(method, counts, fresh):
    lengths = np.repeat([50, 300, 900], [20, 90, 10])
    first, second = (draw_epoch(lengths, method, seed=0, epoch=epoch) for epoch in (0, 1))
    assert np.unique(lengths[first], return_counts=True)[1].tolist() == counts
    assert (set(first) != set(second)) == fresh
