import tarfile
from itertools import islice
from pathlib import Path

import gemmi
import mdtraj
import numpy as np
import pytest
from proteins.contact_oracles import close_pairs, contacts, mdtraj_contacts
from proteins.structure_text import NAMES, SEQUENCE, WALK, atom, models_text, pdb_text, read, sequences

from protgo_lib.proteins.contacts import contact_pairs

EXAMPLE = Path(__file__).parents[2] / "resources" / "example"
FRAMES = WALK * np.array([1, 1.1, 0.9, 1.05, 0.95])[:, None, None] + 50


@pytest.fixture
def ensemble(tmp_path):
    """A file of five models, each with a water molecule after the protein."""
    water = atom("HOH", 99, (1, 1, 1), record="HETATM", name=" O  ", element="O")
    (tmp_path / "run.pdb").write_text(models_text(pdb_text(positions=frame) + water for frame in FRAMES))
    return tmp_path / "run.pdb"


@pytest.mark.filterwarnings("ignore:Unlikely unit cell")
def test_contacts_of_real_chains_match_mdtraj(tmp_path):
    with tarfile.open(EXAMPLE / "structures.tar.xz") as archive:
        for member in islice(filter(tarfile.TarInfo.isfile, archive), 6):
            path = tmp_path / Path(member.name).name
            path.write_bytes(archive.extractfile(member).read())
            gemmi.read_structure(str(path)).write_minimal_pdb(str(tmp_path / "oracle.pdb"))
            oracle = mdtraj.load(tmp_path / "oracle.pdb")
            for protein, chain in zip(read(path)[0].values(), oracle.topology.chains, strict=True):
                alone = oracle.atom_slice([site.index for site in chain.atoms])
                np.testing.assert_array_equal(contacts(protein), mdtraj_contacts(alone))
    assert len(list(tmp_path.glob("*.cif*"))) == 6


def test_a_pair_exactly_at_the_cutoff_is_no_contact():
    line = np.array([[[0, 0, 0], [10, 0, 0], [19.99, 0, 0]]], dtype=np.float32)
    assert contact_pairs(line, cutoff=10, frame_share=0.5).tolist() == [[1], [2]]


def test_one_residue_has_no_contacts():
    assert contact_pairs(np.zeros((1, 1, 3)), cutoff=10, frame_share=0.5).shape == (2, 0)


def test_the_share_counts_only_frames_that_hold_both_residues():
    frames = np.stack([WALK, WALK, WALK])
    frames[1:, :4] = np.nan
    np.testing.assert_array_equal(contact_pairs(frames, cutoff=10, frame_share=1), close_pairs(WALK))


def test_an_ensembles_contacts_hold_in_the_set_share_of_frames(ensemble):
    protein, oracle = read(ensemble)[0]["run"], mdtraj.load(ensemble)
    counts = []
    for share in (0.2, 0.6, 1):
        np.testing.assert_array_equal(contacts(protein, 7, share), mdtraj_contacts(oracle, 7, share))
        counts.append(contacts(protein, 7, share).shape[1])
    assert counts[0] > counts[1] > counts[2]


@pytest.mark.filterwarnings("ignore:(?s).*netCDF4")
@pytest.mark.parametrize("suffix", ["xtc", "trr", "dcd", "nc"])
def test_a_trajectory_is_read_with_the_topology_beside_it(ensemble, suffix, capfd):
    mdtraj.load(ensemble)[::-1].save(str(ensemble.with_suffix(f".{suffix}")))
    capfd.readouterr()
    proteins, skipped = read(ensemble.parent)
    assert (sequences(proteins), skipped, capfd.readouterr().out) == ({"run": SEQUENCE}, "", "")
    np.testing.assert_allclose(proteins["run"].coordinates, FRAMES[::-1], atol=0.011)


@pytest.mark.parametrize("suffix", ["xtc", "gro", "pdb"])
def test_a_chain_wrapped_across_the_box_is_made_whole(ensemble, suffix):
    wrapped = mdtraj.load(ensemble)
    wrapped.unitcell_vectors = np.tile(np.eye(3) * 5, (5, 1, 1))
    wrapped.xyz %= 5
    assert np.ptp(wrapped.xyz[0, :12], axis=0).max() > 4
    wrapped.save(str(ensemble.with_suffix(f".{suffix}")))
    whole = read(ensemble.with_suffix(f".{suffix}"))[0]["run"].coordinates
    np.testing.assert_allclose(whole - whole[:, :1], FRAMES - FRAMES[:, :1], atol=0.02)


def test_a_long_trajectory_is_sampled_from_end_to_end(ensemble):
    first = mdtraj.load(ensemble)[0]
    growth = np.linspace(1, 1.1, 250)[:, None, None]
    mdtraj.Trajectory(first.xyz * growth, first.topology).save(str(ensemble.with_suffix(".xtc")))
    frames = read(ensemble.parent)[0]["run"].coordinates
    assert len(frames) == 100
    np.testing.assert_allclose(frames[[0, -1]], FRAMES[0] * growth[[0, -1]], atol=0.011)


@pytest.mark.parametrize("suffix", ["xtc", "dcd"])
def test_a_trajectory_needs_its_own_topology(ensemble, suffix):
    trajectory = ensemble.with_suffix(f".{suffix}")
    mdtraj.load(ensemble).save(str(trajectory))
    ensemble.write_text(pdb_text())
    assert "do not fit the 12 atoms of run.pdb" in read(trajectory)[1]
    ensemble.unlink()
    assert "needs its topology beside it" in read(trajectory)[1]


def test_a_psf_topology_names_chains_by_segment(ensemble):
    rows = [
        f"{index + 1:8} PRO{'AB'[index // 6]} {index % 6 + 1:<4} {NAMES[letter]:<4} CA   CT1 0.07 12.011 0"
        for index, letter in enumerate(SEQUENCE)
    ]
    psf = [
        "PSF",
        "",
        "       1 !NTITLE",
        " REMARKS",
        "",
        "      12 !NATOM",
        *rows,
        "",
        "       0 !NBOND: bonds",
    ]
    ensemble.with_name("md.psf").write_text("\n".join(psf).replace("HIS ", "HSD ") + "\n\n")
    apart = mdtraj.load(ensemble).atom_slice(range(12))
    apart.xyz[:, 6:] += 3
    apart.save(str(ensemble.with_name("md.dcd")))
    proteins, skipped = read(ensemble.with_name("md.dcd"), ensemble.with_name("md.psf"))
    assert (sequences(proteins), skipped) == ({"md-PROA": SEQUENCE[:6], "md-PROB": SEQUENCE[6:]}, "")
