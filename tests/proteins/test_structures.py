import gzip
import tarfile
from pathlib import Path

import gemmi
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from proteins.structure_text import (
    NAMES,
    SEQUENCE,
    WALK,
    atom,
    mmcif_text,
    models_text,
    pdb_text,
    random_chain,
    read,
    read_text,
    sequences,
    write_tar,
)

from protgo_lib.errors import ProtgoError
from protgo_lib.proteins.structures import write_structure

EXAMPLE = Path(__file__).parents[2] / "resources" / "example"
FAR = (40.0, 40.0, 40.0)
OTHER, OTHER_WALK = random_chain(9, seed=1)
OTHER_WALK = OTHER_WALK + 60
RESIDUES = [NAMES[letter] for letter in SEQUENCE]
SCORES = np.linspace(40, 95, len(SEQUENCE))
LINES = pdb_text().splitlines(keepends=True)


def test_the_example_holds_the_chains_that_it_lists():
    proteins, skipped = read(EXAMPLE / "structures.tar.xz")
    listed = pd.read_csv(EXAMPLE / "chains.tsv", sep="\t")
    assert not skipped
    assert {name: len(protein.sequence) for name, protein in proteins.items()} == dict(
        zip(listed["protein"], listed["length"], strict=True)
    )


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(pdb_text().replace("\n", "\r\n"), id="CRLF"),
        pytest.param("\ufeff" + pdb_text(), id="byte-order mark"),
        pytest.param("".join(line[:54] + "\n" for line in LINES), id="coordinates only"),
        pytest.param("".join(line[:72] + "1GDR 123\n" for line in LINES), id="old serial columns"),
        pytest.param(pdb_text(chain=" "), id="no chain id"),
        pytest.param(pdb_text(name="CA  ", element=""), id="left-aligned atom name"),
        pytest.param(pdb_text(start=-3), id="negative numbers"),
        pytest.param(
            pdb_text() + atom("CA", 90, FAR, record="HETATM", name="CA  ", element="CA"), id="calcium"
        ),
        pytest.param(pdb_text() + atom("CAL", 13, WALK[-1] + 2, element=""), id="CHARMM calcium"),
        pytest.param(pdb_text() + atom("SAM", 90, FAR, record="HETATM"), id="ligand with a CA"),
        pytest.param(pdb_text() + atom("GLU", 90, FAR, record="HETATM"), id="free amino acid"),
        pytest.param(pdb_text() + "TER\n" + atom("GLU", 90, FAR), id="free amino acid after TER"),
        pytest.param(pdb_text() + atom("HOH", 90, FAR, record="HETATM", name=" O  "), id="water"),
        pytest.param(pdb_text() + atom("DA", 1, FAR, chain="B", name=" P  "), id="DNA"),
        pytest.param(pdb_text(["MSE", *RESIDUES[1:]]).replace("ATOM  ", "HETATM", 1), id="selenomethionine"),
        pytest.param(pdb_text(["NMET", "LYN", "HSD", *RESIDUES[3:10], "ASPP", "CTRP"]), id="force field"),
        pytest.param("MODRES 1ABC ZZZ A    1  MET\n" + pdb_text(["ZZZ", *RESIDUES[1:]]), id="MODRES"),
        pytest.param(pdb_text(alt="A") + pdb_text("G" * 12, WALK + 0.3, alt="B"), id="alternates in a block"),
        pytest.param(
            atom("MET", 1, WALK[0], alt="A") + atom("SER", 1, WALK[0] + 0.2, alt="B") + "".join(LINES[1:]),
            id="two residue types",
        ),
    ],
)
def test_quirks_of_pdb_files_change_nothing(tmp_path, text):
    proteins, skipped = read_text(tmp_path, text)
    assert (sequences(proteins), skipped) == ({"model": SEQUENCE}, "")
    np.testing.assert_allclose(proteins["model"].coordinates, [WALK], atol=1e-4)


def test_insertion_codes_are_residues_of_their_own(tmp_path):
    numbers = ("1", "2", "2A", "2B", "3")
    text = "".join(map(atom, RESIDUES, numbers, WALK))
    protein = read_text(tmp_path, text)[0]["model"]
    assert (protein.sequence, protein.numbering) == (SEQUENCE[:5], numbers)


def test_an_unknown_residue_within_a_chain_is_x(tmp_path):
    text = pdb_text([*RESIDUES[:3], "Z9Z", *RESIDUES[4:]])
    assert sequences(read_text(tmp_path, text)[0]) == {"model": SEQUENCE[:3] + "X" + SEQUENCE[4:]}


@pytest.mark.parametrize(
    ("first", "between", "second", "names"),
    [
        ({}, "", {"chain": "a"}, ["A", "a"]),
        ({"chain": " ", "segment": "PROA"}, "", {"chain": " ", "segment": "PROB"}, ["PROA", "PROB"]),
        ({"chain": " "}, "TER\n", {"chain": " ", "start": 13}, ["A", "B"]),
        ({"chain": " "}, "", {"chain": " "}, ["A", "B"]),
        ({}, "", {}, ["A", "A.2"]),
        ({}, "TER\n", {}, ["A", "A.2"]),
    ],
)
def test_chains_are_told_apart(tmp_path, first, between, second, names):
    text = pdb_text(**first) + between + pdb_text(OTHER, OTHER_WALK, **second)
    assert sequences(read_text(tmp_path, text)[0]) == {
        f"model-{names[0]}": SEQUENCE,
        f"model-{names[1]}": OTHER,
    }


@pytest.mark.parametrize("between", ["", "TER\n"])
def test_a_missing_loop_does_not_split_a_chain(tmp_path, between):
    text = pdb_text() + between + pdb_text(OTHER, OTHER_WALK, start=30)
    assert sequences(read_text(tmp_path, text)[0]) == {"model": SEQUENCE + OTHER}


def test_mmcif_chains_have_their_authors_ids(tmp_path):
    text = mmcif_text({"NA": (SEQUENCE, WALK), "LBB": (OTHER, OTHER_WALK)})
    assert sequences(read_text(tmp_path, text, "4v8m.cif")[0]) == {"4V8M-NA": SEQUENCE, "4V8M-LBB": OTHER}


@pytest.mark.parametrize("before_x", [" ", "\n"], ids=["a row a line", "wrapped rows"])
def test_other_atoms_in_mmcif_are_passed_over(tmp_path, before_x):
    header, *rows = mmcif_text({"A": (SEQUENCE, WALK)}).split("\nATOM ")
    atoms = [row.strip().replace(" CA ", f" {name} ") for row in rows for name in ("N", "CA", "CB")]
    atoms.append("99 CA CA . CA LB . 40 40 40 1 20 99 A")
    text = header + "".join(
        "\nATOM " + " ".join(row.split()[:7]) + before_x + " ".join(row.split()[7:]) for row in atoms
    )
    proteins, skipped = read_text(tmp_path, text, "model.cif")
    assert (sequences(proteins), skipped) == ({"model": SEQUENCE}, "")


@pytest.mark.parametrize(
    ("name", "protein"),
    [
        ("12as.pdb", "12AS-A"),
        ("pdb12as.ent.gz", "12AS-A"),
        ("pdb_000012as.PDB", "12AS-A"),
        ("AF-P69905-F1-model_v4.pdb.gz", "P69905"),
        ("my kinase.v2.pdb.txt", "my kinase.v2"),
        ("1001.pdb", "1001"),
        ("no_suffix", "no_suffix"),
    ],
)
def test_ids_come_from_file_names(tmp_path, name, protein):
    (tmp_path / name).write_bytes(gzip.compress(pdb_text().encode()))
    assert list(read(tmp_path / name)[0]) == [protein]


@pytest.mark.parametrize(
    ("name", "header", "scale", "scored"),
    [
        ("AF-P69905-F1-model_v4.pdb", "", 1, True),
        ("x_unrelaxed_rank_001.pdb", "", 1, True),
        ("x.pdb", "PARENT N/A\n", 0.01, True),
        ("x.pdb", "EXPDTA    THEORETICAL MODEL (SWISS-MODEL SERVER)\n", 0.01, True),
        ("x.pdb", "", 1, False),
        ("alphafold_target.pdb", "EXPDTA    X-RAY DIFFRACTION\n", 1, False),
    ],
)
def test_b_values_are_plddt_only_in_predictions(tmp_path, name, header, scale, scored):
    (protein,) = read_text(tmp_path, header + pdb_text(b_values=SCORES * scale), name)[0].values()
    assert protein.plddt == (pytest.approx(SCORES) if scored else None)


def test_rigid_copies_in_an_assembly_are_one_frame(tmp_path):
    proteins, _ = read_text(tmp_path, models_text([pdb_text(), pdb_text(positions=WALK[:, [1, 2, 0]] + 30)]))
    assert len(proteins["model"].coordinates) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no atoms"),
        ("<html>404 Not Found</html>", "no atoms"),
        ("data_x\n_entry.id x\n", "no atoms"),
        (atom("DA", 1, FAR, name=" P  "), "only DNA"),
        (pdb_text()[:-40], "cut off"),
        (mmcif_text({"A": (SEQUENCE, WALK)})[:-20], "cut off"),
        (pdb_text(positions=WALK / 10), "are they in Å"),
        (pdb_text(positions=WALK * np.nan), "not numbers"),
        (pdb_text(["UNK"] * 12), "none of its residues"),
    ],
    ids=range(9),
)
def test_unusable_structures_are_skipped_with_the_cause(tmp_path, text, cause):
    proteins, skipped = read_text(tmp_path, text)
    assert not proteins
    assert cause in skipped


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from("ABa1"), st.integers(2, 40), min_size=1), st.integers(0, 1000))
def test_both_formats_give_back_what_was_written(tmp_path_factory, lengths, seed):
    folder = tmp_path_factory.mktemp("formats")
    chains = {name: random_chain(length, seed + ord(name)) for name, length in lengths.items()}
    as_pdb = "".join(pdb_text(*chain, chain=name) + "TER\n" for name, chain in chains.items())
    for text, file in [(as_pdb, "1abc.pdb"), (mmcif_text(chains), "1abc.cif")]:
        proteins, _ = read_text(folder, text, file)
        assert sequences(proteins) == {f"1ABC-{name}": chain[0] for name, chain in chains.items()}
        for name, (_, positions) in chains.items():
            np.testing.assert_allclose(proteins[f"1ABC-{name}"].coordinates, [positions], atol=1e-4)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from([pdb_text(), mmcif_text({"A": (SEQUENCE, WALK)})]),
    st.integers(0, 900),
    st.integers(0, 90),
    st.text(max_size=8),
)
def test_a_damaged_file_gives_a_sound_protein_or_a_reason(tmp_path_factory, text, start, cut, junk):
    proteins, skipped = read_text(tmp_path_factory.getbasetemp(), text[:start] + junk + text[start + cut :])
    assert proteins or skipped
    for protein in proteins.values():
        assert protein.coordinates.shape[1:] == (len(protein.sequence), 3)
        assert np.isfinite(protein.coordinates).all()


@pytest.mark.parametrize("suffix", ["pdb", "cif"])
@pytest.mark.parametrize("source_kept", [True, False])
def test_written_structures_carry_values_in_the_b_column(tmp_path, suffix, source_kept):
    text = "".join(
        atom(name, number, xyz) + atom(name, number, xyz + 0.8, name=" C  ")
        for number, (name, xyz) in enumerate(zip(RESIDUES, WALK, strict=True), 5)
    )
    archive = write_tar(tmp_path / "in.tar", {"x.pdb": text + pdb_text(OTHER, OTHER_WALK, chain="B")})
    protein = read(archive)[0]["x-A"]
    if not source_kept:
        tarfile.open(archive, "w").close()
    write_structure(tmp_path / f"out.{suffix}", protein, SCORES)
    (chain,) = gemmi.read_structure(str(tmp_path / f"out.{suffix}"))[0]
    assert [(residue.name, residue.seqid.num) for residue in chain] == list(
        zip(RESIDUES, range(5, 17), strict=True)
    )
    b_values = [[site.b_iso for site in residue] for residue in chain]
    np.testing.assert_allclose(b_values, np.tile(SCORES[:, None], 2 if source_kept else 1))
    np.testing.assert_allclose([residue[0].pos.tolist() for residue in chain], WALK, atol=1e-3)


def test_a_bare_sequence_has_no_structure_to_write(tmp_path):
    protein = read_text(tmp_path, f">x\n{SEQUENCE}\n", "x.fasta")[0]["x"]
    with pytest.raises(ProtgoError, match="no coordinates"):
        write_structure(tmp_path / "x.pdb", protein, SCORES)
