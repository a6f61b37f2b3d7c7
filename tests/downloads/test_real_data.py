"""Whole real files, served from the loopback server. PROTGO_TEST_DATA names the folder that holds them."""

import gzip
import json
import os
from pathlib import Path

import pandas as pd
import pytest
from downloads import layouts
from downloads.workflow import preset, run_snakemake

from protgo_lib.tables import read_tsv

DATA = Path(os.environ.get("PROTGO_TEST_DATA", "")).absolute()
pytestmark = pytest.mark.skipif("PROTGO_TEST_DATA" not in os.environ, reason="PROTGO_TEST_DATA is not set")
EXPERIMENTAL = ["EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP"]


def go_basic():
    return gzip.decompress((DATA / "go/go-basic_2021-12-15.obo.gz").read_bytes())


def experimental_pairs(gaf):
    """Return the proteins and aspects with experimental evidence, without the library's reader."""
    with gzip.open(gaf, "rt") as lines:
        rows = [line.split("\t") for line in lines if not line.startswith("!")]
    return {(row[1], row[8]) for row in rows if row[6] in EXPERIMENTAL and "NOT" not in row[3]}


def test_the_whole_ecoli_proteome(services, tmp_path):
    earlier, later = DATA / "ecoli/annotations_2020-03.gaf.gz", DATA / "ecoli/annotations_2022-11.gaf.gz"
    archive = "UP000000625_83333_ECOLI_v4.tar"
    services.files |= {
        f"{layouts.ALPHAFOLD_ARCHIVE}/download_metadata.json": json.dumps(
            [{"archive_name": archive}]
        ).encode(),
        f"{layouts.ALPHAFOLD_ARCHIVE}/v4/{archive}": (DATA / "ecoli/alphafold_ca.tar").read_bytes(),
        f"{layouts.GO_ARCHIVE}/2020-03-23/annotations/ecocyc.gaf.gz": earlier.read_bytes(),
        f"{layouts.GO_ARCHIVE}/2022-11-03/annotations/ecocyc.gaf.gz": later.read_bytes(),
        f"{layouts.GO_ARCHIVE}/2020-03-23/ontology/go-basic.obo": go_basic(),
    }
    services.faults |= {url: ["cut", 429] for url in services.files}
    small = {
        "downloads": services.settings(tmp_path / "cache", alphafold_version=4),
        "embedding": {"model": "facebook/esm2_t6_8M_UR50D"},
        "run": {"models": ["naive", "mlp", "superedgego"]},
        "models": {"superedgego": {"options": {"width": 32}, "training": {"epochs": 2}}},
    }
    finished = run_snakemake(tmp_path, [preset("ecoli"), small])
    assert finished.returncode == 0, finished.stdout

    results = tmp_path / "results/ecoli"
    tested = pd.read_parquet(results / "labels/temporal/test.parquet")
    pairs = set(
        zip(tested["protein"], tested["ontology"].map({"MF": "F", "BP": "P", "CC": "C"}), strict=True)
    )
    assert pairs
    assert pairs <= experimental_pairs(later) - experimental_pairs(earlier)
    metrics = read_tsv(results / "tables/metrics.tsv")
    assert metrics.groupby("split")["model"].agg(set).to_dict() == {
        split: set(small["run"]["models"]) for split in ("id30", "temporal")
    }


def test_sifts_and_gaf_label_pdb_chains(services, tmp_path):
    gafs = {"HUMAN": "sifts/goa_human_2019-01.gaf.gz", "ECOLI": "ecoli/annotations_2022-11.gaf.gz"}
    for species, file in gafs.items():
        services.files[f"{layouts.GO_CURRENT}/annotations/gaf/{species}-uniprot.gaf.gz"] = (
            DATA / file
        ).read_bytes()
    services.files[f"{layouts.SIFTS}/pdb_chain_uniprot.tsv.gz"] = (
        DATA / "sifts/pdb_chain_uniprot.tsv.gz"
    ).read_bytes()
    services.files[f"{layouts.GO_CURRENT}/ontology/go-basic.obo"] = go_basic()
    dataset = {
        "name": "chains",
        "structures": str(DATA / "pdb/structures.tar.xz"),
        "accessions": {"source": "sifts", "table": "uniprot"},
        "labels": [{"source": "gaf", "file": f"gaf/{species}-uniprot.gaf.gz"} for species in gafs],
        "min_length": 5,
    }
    annotations = "results/chains/labels/annotations.parquet"
    config = {"dataset": dataset, "downloads": services.settings(tmp_path / "cache")}
    finished = run_snakemake(tmp_path, [config], [annotations])
    assert finished.returncode == 0, finished.stdout
    chains = pd.read_parquet(tmp_path / annotations).groupby("taxon")["protein"].nunique()
    assert chains.to_dict() == {"9606": 2573, "83333": 708}
