import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from toys import mutated, random_annotations, random_sequence, write_random_obo

from protgo_lib.errors import ProtgoError
from protgo_lib.ontology.graph import GeneOntology
from protgo_lib.splits.audit import audit_split
from protgo_lib.splits.dataset import Dataset
from protgo_lib.splits.methods import make_split
from protgo_lib.splits.similarity import search

COMMON = {"identity": 0.3, "valid_share": 0.1, "seed": 0}
BY_IDENTITY = {"method": "identity", "redundancy": 0.95, "test_share": 0.1, **COMMON}


def family(protein):
    return protein.split("_")[0]


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    """Families that drift in a chain, so that their ends are related only through their middles."""
    rng = np.random.default_rng(0)
    path = tmp_path_factory.mktemp("go") / "go.obo"
    terms = write_random_obo(path, rng, ontologies=("MF", "BP"))
    sequences = {}
    for number in range(90):
        sequence = random_sequence(rng, 90)
        for member in range(40 if number == 0 else rng.integers(1, 5)):
            sequences[f"f{number}_{member}"] = sequence = mutated(rng, sequence, 0.35)
    sequences["f1_twin"] = sequences["f1_0"][:-2]
    return Dataset(
        sequences,
        pd.DataFrame({"protein": ["f2_0", "f3_0"], "accession": "P12345"}),
        search(sequences, sequences, aligner="pyopal", threads=1),
        random_annotations(rng, list(sequences), terms["MF"][1:]),
        GeneOntology.from_obo(path),
    )


def audit(parts, dataset, aligner="pyopal"):
    return audit_split(
        parts, dataset.sequences, dataset.accessions, identity=0.3, promised=True, aligner=aligner, threads=1
    )


@pytest.mark.parametrize("seed", range(8))
def test_families_and_uniprot_entries_stay_together(dataset, seed):
    split = make_split(dataset, BY_IDENTITY | {"seed": seed})
    assert (split.parts.groupby(family).nunique() == 1).all()
    assert split.clusters["f2_0"] == split.clusters["f3_0"]
    assert split.parts["f0_0"] == "train"  # the giant
    shares = split.parts.value_counts(normalize=True).to_dict()
    assert shares == pytest.approx({"train": 0.8, "valid": 0.1, "test": 0.1}, abs=0.01)
    assert split.table(dataset)["max_identity_to_train"].max() < 0.3
    assert audit(split.parts, dataset)["aligned_to_train"].sum() == 0


def test_the_shorter_of_two_twins_is_dropped(dataset):
    assert make_split(dataset, BY_IDENTITY).skipped == {"f1_twin": "redundant with f1_0 at 95% identity"}


def test_a_loose_split_lets_relatives_apart_and_says_how_close(dataset):
    table = make_split(dataset, BY_IDENTITY | {"identity": 0.95}).table(dataset)
    assert 0.6 < table["max_identity_to_train"].max() < 0.95


@pytest.mark.parametrize("aligner", ["pyopal", "mmseqs2"])
@pytest.mark.parametrize(("held_out", "message"), [("f0_5", "f0_5 aligns to"), ("f2", "shares P12345")])
def test_the_audit_finds_a_leak(dataset, aligner, held_out, message):
    if aligner == "mmseqs2" and not shutil.which("mmseqs"):
        pytest.skip("MMseqs2 is not installed")
    parts = pd.Series(
        {name: "test" if held_out in (name, family(name)) else "train" for name in dataset.sequences}
    )
    with pytest.raises(ProtgoError, match=message):
        audit(parts, dataset, aligner)


def test_folds_test_each_family_once(dataset):
    settings = {"method": "kfold", "folds": 3, "redundancy": None, **COMMON}
    folds = [make_split(dataset, settings | {"fold": fold}).parts for fold in (1, 2, 3)]
    assert all((parts.groupby(family).nunique() == 1).all() for parts in folds)
    times_tested = sum(parts == "test" for parts in folds)
    assert times_tested.to_dict() == {name: int(family(name) != "f0") for name in dataset.sequences}


def test_split_by_species(dataset):
    taxa = np.where(dataset.annotations["protein"].str.endswith("_1"), "562", "9606")
    dataset = replace(dataset, annotations=dataset.annotations.assign(taxon=taxa))
    settings = {"method": "species", "species": [], **COMMON}
    parts = make_split(dataset, settings | {"test_taxa": [562]}).parts
    assert set(parts.index[parts == "test"]) == {name for name in dataset.sequences if name.endswith("_1")}
    with pytest.raises(ProtgoError, match="taxon 4932"):
        make_split(dataset, settings | {"test_taxa": [4932]})


def test_temporal_split_tests_only_first_experimental_annotations(dataset, tmp_path):
    earlier = dataset.annotations.copy()
    earlier.loc[earlier["protein"].isin(["f4_0", "f5_0"]), "evidence"] = "IEA"
    later = [
        ("f4_0", "GO:1000001", "IDA"),  # had only an electronic label
        ("f5_0", "GO:1000001", "IEA"),  # still has
        ("f6_0", "GO:1000029", "IDA"),  # had an experimental one in this ontology
        ("f7_0", "GO:1000029", "IDA"),
        ("f7_0", "GO:2000001", "IMP"),  # but not in this one
    ]
    pd.DataFrame(later, columns=["protein", "term", "evidence"]).to_csv(tmp_path / "later.csv", index=False)
    settings = {"method": "temporal", "later_labels": [tmp_path / "later.csv"], "redundancy": None, **COMMON}
    split = make_split(replace(dataset, annotations=earlier), settings)
    assert split.labels_of("test")[["protein", "term"]].to_numpy().tolist() == [
        ["f4_0", "GO:1000001"],
        ["f7_0", "GO:2000001"],
    ]
    known = pd.concat([split.labels_of("train"), split.labels_of("valid")])
    assert len(known.merge(dataset.labels())) == len(known)


def test_a_listed_split_admits_no_extra_protein_related_to_a_held_out_one(dataset, tmp_path):
    (tmp_path / "split.csv").write_text("protein,part\nf4_0,train\nf5_0,valid\nf0_0,test\nabsent,test\n")
    (tmp_path / "extra.txt").write_text("f0_0\nf0_1\nf6_0\n")
    files = {"table": [tmp_path / "split.csv"], "extra_train": [tmp_path / "extra.txt"]}
    split = make_split(dataset, {"method": "file", "identity": 0.3, "extra_identity": 0.3, **files})
    assert split.parts.to_dict() == {"f4_0": "train", "f5_0": "valid", "f0_0": "test", "f6_0": "train"}
    assert "related to held-out f0_0" in split.skipped["f0_1"]
    assert "no structure" in split.skipped["absent"]


def test_too_few_families_get_a_clear_error(dataset):
    one_family = dataset.only([name for name in dataset.sequences if family(name) == "f0"])
    with pytest.raises(ProtgoError, match="no valid and no test proteins"):
        make_split(one_family, BY_IDENTITY).table(one_family)
