"""The readers on real files, which are too large for the repository."""

import gzip
import os
import tarfile
from pathlib import Path

import mdtraj
import numpy as np
import pandas as pd
import pytest
from proteins.contact_oracles import contacts, mdtraj_contacts
from proteins.structure_text import read, sequences

from protgo_lib.proteins.inputs import read_inputs
from protgo_lib.sources.labels import read_labels
from protgo_lib.sources.protein_tables import read_accessions, read_ids, read_split, read_subsets, read_terms

DATA = Path(os.environ.get("PROTGO_TEST_DATA", ""))
pytestmark = pytest.mark.skipif(
    not os.environ.get("PROTGO_TEST_DATA"), reason="PROTGO_TEST_DATA does not name a folder of real data"
)
CHAIN_LENGTHS = {
    "1A8O.pdb": {"A": 70},
    "1A8O.cif": {"A": 70},
    "1GBT.cif": {"A": 223},
    "1dix.pdb": {"A": 208},
    "1orc.pdb": {"A": 64},
    "1k6p.pdb": {"A": 99, "B": 99},
    "3JQH.cif": {"A": 23},
    "pdb1ejg.pdb": {"A": 46},
    "1LCD.pdb": {"A": 51},
    "pdb2k39_*": {"A": 10},
    "1lzh.pdb.gz": {"A": 129, "B": 129},
    "pdb1ubi_ca.pdb": {"A": 76},
    "pdb1gdr.ent": {"A": 105},
    "pdb1tw7_*": dict.fromkeys(["PROA", "PROB", "PROA.2", "PROB.2"], 99),
    "mmcif_6zu5_*": {"LBB": 63, "LCC": 100},
    "mmcif_1ake_*": {"A": 214, "B": 214},
    "beta_amyloid_*": {"A": 42, "B": 42},
    "prot_dna_ligand_*": {"A": 586},
    "1APS-*": {"A": 98},
    "ste12.pdb": {"A": 41},
    "AF-*": {"A": 120},
    "2n0n_M1.pdb": {"A": 11},
    "1pfe.cif.gz": {"B": 8},
    "4oz7.pdb": {"A": 10, "B": 10},
    "6zu5_sel_*": {"Z": 11, "B": 11},
}
WITH_PLDDT = {"beta_amyloid_*", "1APS-*", "ste12.pdb", "AF-*"}


def read_sample(pattern):
    (path,) = (DATA / "structure_files").glob(pattern)
    return read(path)


@pytest.mark.parametrize("pattern", CHAIN_LENGTHS)
def test_irregular_structures(pattern):
    proteins, skipped = read_sample(pattern)
    assert {protein.chain: len(protein.sequence) for protein in proteins.values()} == CHAIN_LENGTHS[pattern]
    assert {protein.plddt is not None for protein in proteins.values()} == {pattern in WITH_PLDDT}
    assert not skipped


def test_both_formats_read_selenomethionine_as_m():
    from_pdb, from_mmcif = (sequences(read_sample(f"1A8O.{suffix}")[0]) for suffix in ("pdb", "cif"))
    assert from_pdb == from_mmcif
    assert from_pdb["1A8O-A"].startswith("MDIRQ")


@pytest.mark.parametrize(("name", "cause"), [("1bna.pdb", "only DNA"), ("5moo_header.pdb", "no atoms")])
def test_files_without_protein(name, cause):
    assert cause in read_sample(name)[1]


@pytest.mark.filterwarnings("ignore:Unlikely unit cell")
def test_contacts_of_full_atom_models_match_mdtraj(tmp_path):
    archive = DATA / "ecoli" / "alphafold_full_atom_sample.tar"
    proteins, skipped = read(archive)
    assert (len(proteins), skipped) == (151, "")
    with tarfile.open(archive) as packed:
        for member in packed.getmembers()[:3]:
            (tmp_path / "model.pdb").write_bytes(gzip.decompress(packed.extractfile(member).read()))
            expected = mdtraj_contacts(mdtraj.load(tmp_path / "model.pdb"))
            np.testing.assert_array_equal(contacts(proteins[member.name.split("-")[1]]), expected)


@pytest.mark.filterwarnings("ignore:Unlikely unit cell")
def test_an_nmr_ensemble_matches_mdtraj():
    (protein,) = read_sample("pdb2k39_*")[0].values()
    oracle = mdtraj.load(protein.file)
    np.testing.assert_array_equal(contacts(protein, 8, 1), mdtraj_contacts(oracle, 8, 1))


def test_parquet_contact_maps():
    path = DATA / "human_mf" / "contacts.parquet"
    protein, row = next(read_inputs([path], min_length=1)), pd.read_parquet(path).iloc[0]
    assert (protein.id, protein.sequence) == (row["protein"], row["sequence"])
    assert set(zip(*protein.contacts, strict=True)) == set(
        zip(row["contact_i"], row["contact_j"], strict=True)
    )


def test_gaf_matches_a_plain_split():
    path = DATA / "ecoli" / "annotations_2022-11.gaf.gz"
    with gzip.open(path, "rt") as stream:
        rows = [line.split("\t") for line in stream if line.startswith("UniProtKB")]
    positives = {(row[1], row[4], row[6], "83333") for row in rows if not row[3].startswith("NOT")}
    assert set(map(tuple, read_labels(path).to_numpy())) == positives


def test_deepfris_files_agree_with_each_other():
    folder = DATA / "pdbch"
    chains = set(read_ids(folder / "nrPDB-GO_2019.06.18_test.txt"))
    labels = read_labels(folder / "test_annot.tsv.gz")
    bins = read_subsets(folder / "nrPDB-GO_2019.06.18_test.csv")
    assert len(chains) == 3416
    assert set(labels["protein"]) == set(bins["protein"]) == chains
    assert set(labels["term"]) <= set(read_terms(folder / "test_annot.tsv.gz"))


def test_superedgegos_split():
    sizes = read_split(DATA / "human_mf" / "split.tsv")["part"].value_counts().to_dict()
    assert sizes == {"train": 11_737, "valid": 1498, "test": 1458}


def test_sifts_matches_a_plain_read():
    path = DATA / "sifts" / "pdb_chain_uniprot.tsv.gz"
    table = pd.read_csv(path, sep="\t", skiprows=1, dtype=str, keep_default_na=False)
    expected = zip(table["PDB"].str.upper() + "-" + table["CHAIN"], table["SP_PRIMARY"], strict=True)
    assert set(map(tuple, read_accessions(path).to_numpy())) == set(expected)
