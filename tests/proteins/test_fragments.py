import numpy as np
import pytest
from proteins.contact_oracles import close_pairs
from proteins.structure_text import pdb_text, random_chain, read, sequences, write_tar

from protgo_lib.proteins.contacts import contact_pairs
from protgo_lib.proteins.structures import write_structure

TITIN_LENGTH = 34_350


def fragment_files(sequence, positions):
    """Cut a protein as AlphaFold DB does, and give each fragment its own place and pLDDT."""
    files = {}
    for number, start in enumerate(range(0, len(sequence) - 1200, 200), 1):
        part = np.roll(positions[start : start + 1400] - positions[start], number, axis=1)
        files[f"AF-Q8WZ42-F{number}-model_v4.pdb"] = pdb_text(
            sequence[start : start + 1400], part, b_values=[50 + number % 50] * len(part)
        )
    return files


def test_titin_is_joined_from_its_fragments(tmp_path):
    sequence, positions = random_chain(TITIN_LENGTH)
    files = dict(sorted(fragment_files(sequence, positions).items()))  # F1, F10, F100, as in the real tar
    proteins, skipped = read(write_tar(tmp_path / "human.tar", files))
    assert (sequences(proteins), skipped) == ({"Q8WZ42": sequence}, "")
    pairs = contact_pairs(proteins["Q8WZ42"].coordinates, cutoff=10, frame_share=0.5)
    for start in (0, 20_100, TITIN_LENGTH - 600):
        inside = (pairs[0] >= start) & (pairs[1] < start + 600)
        np.testing.assert_array_equal(pairs[:, inside] - start, close_pairs(positions[start : start + 600]))
    assert proteins["Q8WZ42"].plddt[[0, 200, 400]].tolist() == [51, 51.5, 52]


def test_a_joined_protein_is_written_as_one_chain(tmp_path):
    sequence, positions = random_chain(1700)
    protein = read(write_tar(tmp_path / "a.tar", fragment_files(sequence, positions)))[0]["Q8WZ42"]
    write_structure(tmp_path / "joined.pdb", protein, np.zeros(1700))
    joined = read(tmp_path / "joined.pdb")[0]["joined"]
    assert joined.sequence == sequence
    np.testing.assert_allclose(joined.coordinates[0], np.roll(positions - positions[0], 1, axis=1), atol=0.02)


@pytest.mark.parametrize(
    ("lost", "cause"), [(1, "missing: F1"), (2, "missing: F2"), (3, "after F2 seem to be missing")]
)
def test_a_protein_with_a_lost_fragment_is_skipped(tmp_path, lost, cause):
    files = fragment_files(*random_chain(1700))
    del files[f"AF-Q8WZ42-F{lost}-model_v4.pdb"]
    proteins, skipped = read(write_tar(tmp_path / "a.tar", files))
    assert not proteins
    assert cause in skipped


def test_fragments_of_different_sequences_are_not_joined(tmp_path):
    files = fragment_files(*random_chain(1700)) | fragment_files(*random_chain(1400, seed=1))
    assert "differ where they should overlap" in read(write_tar(tmp_path / "a.tar", files))[1]


def test_the_databases_own_tar_may_end_a_protein_on_a_full_fragment(tmp_path):
    sequence, positions = random_chain(1600)
    archive = write_tar(tmp_path / "UP000005640_9606_HUMAN_v4.tar", fragment_files(sequence, positions))
    assert sequences(read(archive)[0]) == {"Q8WZ42": sequence}
