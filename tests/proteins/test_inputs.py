import gzip
import os
import tarfile

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from proteins.contact_oracles import close_pairs
from proteins.structure_text import (
    SEQUENCE,
    WALK,
    mmcif_text,
    pdb_text,
    random_chain,
    read,
    read_text,
    sequences,
    write_tar,
)

from protgo_lib.cli.main import main
from protgo_lib.errors import ProtgoError
from protgo_lib.proteins import entries
from protgo_lib.proteins.inputs import read_inputs
from protgo_lib.proteins.protein import MAX_LENGTH

MODELS = {f"m{index}.pdb": pdb_text(*random_chain(20, index)) for index in range(40)}
DISTANCES = np.linalg.norm(WALK[:, None] - WALK[None], axis=2)


def test_a_missing_path_is_named_before_anything_is_read(tmp_path):
    with pytest.raises(ProtgoError, match=r"No such file or folder: .*typo"):
        read_inputs([tmp_path, tmp_path / "typo"], min_length=1)


def test_a_folder_may_mix_formats_and_bad_files(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    (tmp_path / "deep" / "a.pdb").write_text(pdb_text())
    (tmp_path / "._a.pdb").write_bytes(b"\0\5")
    (tmp_path / "b.fa").write_text(f">b\n{SEQUENCE}\n>short\nMK\n")
    (tmp_path / "cut.pdb.gz").write_bytes(gzip.compress(pdb_text().encode())[:-30])
    (tmp_path / "plot.png").touch()
    write_tar(tmp_path / "more.tgz", {"x/c.cif": mmcif_text({"A": (SEQUENCE, WALK)})}, "w:gz")
    proteins, skipped = read(tmp_path, min_length=5)
    assert sequences(proteins) == dict.fromkeys("abc", SEQUENCE)
    causes = ["short: 2 residues, below the minimum of 5", "cut off or damaged", "such as plot.png"]
    assert all(cause in line for cause, line in zip(causes, skipped.splitlines(), strict=True))


def test_workers_change_neither_order_nor_content(tmp_path):
    archive = write_tar(tmp_path / "a.tar", {"bad.pdb": "", "s.fa": f">s\n{SEQUENCE}", **MODELS})
    (alone, skipped_alone), (shared, skipped_shared) = read(archive), read(archive, workers=2)
    assert len(alone) == 41
    assert (list(sequences(alone).items()), skipped_alone) == (
        list(sequences(shared).items()),
        skipped_shared,
    )


def test_alphafolds_two_formats_are_one_protein(tmp_path):
    stem = "AF-P69905-F1-model_v4"
    files = {f"{stem}.cif": mmcif_text({"A": (SEQUENCE, WALK)}), f"{stem}.pdb": pdb_text()}
    proteins, skipped = read(write_tar(tmp_path / "a.tar", files))
    assert (list(proteins), proteins["P69905"].accession, skipped) == (["P69905"], "P69905", "")


@pytest.mark.parametrize(
    ("mode", "kept"), [("w", 2560 * 20), ("w", 2560 * 20 + 700), ("w:gz", -9), ("w:xz", -99)]
)
def test_a_cut_off_archive_is_reported(tmp_path, mode, kept):
    archive = write_tar(tmp_path / "a.tar", MODELS, mode)
    archive.write_bytes(archive.read_bytes()[:kept])
    assert "the archive is cut off or damaged" in read(archive)[1]


def test_an_archive_writes_nothing_and_follows_no_link(tmp_path, monkeypatch):
    (tmp_path / "inner").mkdir()
    (tmp_path / "private.pdb").write_text(pdb_text())
    monkeypatch.chdir(tmp_path / "inner")
    members = {"../up.pdb": pdb_text(), str(tmp_path / "absolute.pdb"): pdb_text()}
    archive = write_tar(tmp_path / "inner" / "a.tar", members)
    with tarfile.open(archive, "a") as packed:
        link = tarfile.TarInfo("link.pdb")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "private.pdb")
        packed.addfile(link)
    before = set(tmp_path.rglob("*"))
    proteins, skipped = read(archive)
    assert (list(proteins), set(tmp_path.rglob("*"))) == (["up", "absolute"], before)
    assert "link.pdb: a link" in skipped


def test_a_huge_file_is_refused_by_its_size(tmp_path):
    (tmp_path / "huge.pdb").write_text(pdb_text())
    os.truncate(tmp_path / "huge.pdb", entries.MAX_FILE_BYTES + 1)
    assert "larger than the limit of 1 GiB" in read(tmp_path)[1]


def test_the_size_limit_holds_in_gzip_and_tar(tmp_path, monkeypatch):
    monkeypatch.setattr(entries, "MAX_FILE_BYTES", 5000)
    padded = "REMARK\n" * 1000 + pdb_text()
    (tmp_path / "a.pdb.gz").write_bytes(gzip.compress(padded.encode()))
    write_tar(tmp_path / "b.tar", {"b.pdb": padded, "fits.pdb": pdb_text()})
    proteins, skipped = read(tmp_path)
    assert (list(proteins), skipped.count("larger than the limit")) == (["fits"], 2)


def test_the_length_limit(tmp_path):
    proteins, skipped = read_text(tmp_path, f">a\n{'K' * MAX_LENGTH}\n>b\nM{'K' * MAX_LENGTH}", "x.fasta")
    assert list(proteins) == ["a"]
    assert "b: 50,001 residues, above the limit" in skipped


def test_fasta_as_people_have_it(tmp_path):
    text = (
        "\ufeff\r\n>sp|P69905|HBA_HUMAN Hemoglobin OS=Homo sapiens\r\nmvls-pad\r\n\r\nKT.NV*\r\n"
        "; a comment\r\n> rare letters\r\n1 MUOBZJX 8\r\n>4HHB_1|Chains A, C|Hemoglobin\r\nVLSPAD"
    )
    proteins, skipped = read_text(tmp_path, text, "typed.txt")
    assert sequences(proteins) == {"P69905": "MVLSPADKTNV", "rare": "MUOBZXX", "4HHB_1": "VLSPAD"}
    assert (skipped, proteins["P69905"].accession) == ("", "P69905")


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (">good\nMKW", "duplicate id"),
        (">dna\natggccattgtaatgggccgc", "nucleotide"),
        (">stop\nMK*W", "stop (*) inside the sequence, at residue 3"),
        (">odd\nMK?W", "'?' at residue 3"),
        (">empty", "empty"),
        (">\nMKW", "no id"),
    ],
)
def test_one_bad_record_leaves_the_others(tmp_path, record, cause):
    proteins, skipped = read_text(tmp_path, f">good\n{SEQUENCE}\n{record}\n>last\nMKW\n", "x.fasta")
    assert sequences(proteins) == {"good": SEQUENCE, "last": "MKW"}
    assert cause in skipped


@pytest.mark.parametrize("matrix", [DISTANCES, DISTANCES < 10], ids=["distances", "flags"])
def test_deepfri_contact_maps(tmp_path, matrix):
    np.savez_compressed(tmp_path / "1S3P-A.npz", C_alpha=matrix, seqres=SEQUENCE)
    protein = read(tmp_path)[0]["1S3P-A"]
    assert (protein.sequence, protein.contact_source) == (SEQUENCE, "contact_map")
    np.testing.assert_array_equal(protein.contacts, close_pairs(WALK))


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"C_alpha": DISTANCES, "seqres": "MKW"}, "seqres has 3 residues"),
        ({"C_alpha": DISTANCES / 100, "seqres": SEQUENCE}, "fractions"),
        ({"C_alpha": DISTANCES.astype(object), "seqres": SEQUENCE}, "allow_pickle"),
        ({"weights": DISTANCES}, "this holds weights"),
    ],
)
def test_bad_contact_maps_are_skipped(tmp_path, arrays, cause):
    np.savez(tmp_path / "x.npz", **arrays)
    assert cause in read(tmp_path)[1]


def test_parquet_contacts_are_sorted_and_checked(tmp_path):
    rows = [
        ("good", "MKWH", [3, 0, 1, 2], [1, 2, 3, 2]),
        ("from_one", "MKWH", [1], [4]),
        ("gap", None, [], []),
    ]
    table = pd.DataFrame(rows, columns=["protein", "sequence", "contact_i", "contact_j"])
    table.to_parquet(tmp_path / "maps.parquet")
    proteins, skipped = read(tmp_path)
    assert {name: protein.contacts.tolist() for name, protein in proteins.items()} == {
        "good": [[0, 1], [2, 3]]
    }
    assert "from_one: a contact lies outside" in skipped
    assert "gap: its row has an empty cell" in skipped


def test_inspect_prints_a_table_and_reports_the_rest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_tar("in.tar", {"1abc.pdb": pdb_text(), "bad.pdb": "", "s.fa": ">s\nMKW"})
    result = CliRunner().invoke(main, ["inspect", "in.tar", "--cutoff", "6"])
    assert [line.split("\t") for line in result.stdout.splitlines()] == [
        ["protein", "file", "chain", "length", "contacts", "sequence"],
        ["1ABC-A", "in.tar/1abc.pdb", "A", "12", str(close_pairs(WALK, 6).shape[1]), SEQUENCE],
        ["s", "in.tar/s.fa", "", "3", "", "MKW"],
    ]
    assert (result.exit_code, result.stderr.startswith("Skipped in.tar/bad.pdb: no atoms")) == (0, True)


def test_inspect_fails_when_nothing_is_read(tmp_path):
    result = CliRunner().invoke(main, ["inspect", str(tmp_path)])
    assert result.exit_code == 1
    assert "holds no files" in result.stderr
