"""The ways to split a dataset. Each takes its entry of the config's `splits` section as keywords."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath
from protgo_lib.ontology.annotations import filter_evidence, match_annotations
from protgo_lib.ontology.labels import propagate
from protgo_lib.sources.ids import match_ids
from protgo_lib.sources.protein_tables import read_species
from protgo_lib.splits.assignment import fold_members, hold_out
from protgo_lib.splits.dataset import Dataset, Split
from protgo_lib.splits.listed import split_by_file
from protgo_lib.splits.similarity import redundant_proteins
from protgo_lib.splits.structural import similar_folds


def split_by_identity(
    dataset: Dataset,
    *,
    identity: float,
    redundancy: float | None,
    valid_share: float,
    test_share: float,
    seed: int,
) -> Split:
    split = _all_in_training(dataset, identity, redundancy)
    split.parts = hold_out(split.clusters, {"test": test_share, "valid": valid_share}, seed)
    return split


def split_by_structure(
    dataset: Dataset, *, tm_score: float, candidates: int, proteins: StrPath, threads: int, **by_identity: Any
) -> Split:
    """MEGA-GO's: split by identity, then drop held-out proteins that share a fold with a training protein."""
    split = split_by_identity(dataset, **by_identity)
    split.leave_out(similar_folds(proteins, split.parts, tm_score, candidates, threads))
    return split


def split_into_folds(
    dataset: Dataset,
    *,
    folds: int,
    fold: int,
    identity: float,
    redundancy: float | None,
    valid_share: float,
    seed: int,
) -> Split:
    split = _all_in_training(dataset, identity, redundancy)
    _test_on(split, fold_members(split.clusters, folds, fold, seed), valid_share, seed)
    return split


def split_by_species(
    dataset: Dataset,
    *,
    test_taxa: Sequence[int],
    species: Sequence[StrPath],
    identity: float,
    valid_share: float,
    seed: int,
) -> Split:
    # No redundancy removal: it would pick at random which species' copy of a protein stays.
    split = _all_in_training(dataset, identity, redundancy=None)
    listed = [
        table.assign(protein=match_ids(table["protein"], dataset.sequences))
        for table in map(read_species, species)
    ]
    taxa = pd.concat(listed or [dataset.annotations]).dropna()
    taxa = taxa[taxa["taxon"] != ""]
    if missing := sorted(set(map(str, test_taxa)) - set(taxa["taxon"])):
        raise ProtgoError(
            f"no protein belongs to taxon {', '.join(missing)}. Taxa come from dataset.species or else from "
            f"GAF labels; found: {', '.join(taxa['taxon'].unique()[:10]) or 'none'}"
        )
    split.leave_out(dict.fromkeys(split.parts.index.difference(taxa["protein"]), "species unknown"))
    tested = taxa.loc[taxa["taxon"].isin(map(str, test_taxa)), "protein"]
    _test_on(split, split.parts.index.intersection(tested), valid_share, seed)
    return split


def split_by_time(
    dataset: Dataset,
    *,
    later_labels: Sequence[StrPath],
    identity: float,
    redundancy: float | None,
    valid_share: float,
    seed: int,
) -> Split:
    """CAFA's rule: in each ontology, test on proteins whose first experimental annotation came later."""
    earlier = filter_evidence(dataset.annotations, "experimental")
    known = pd.MultiIndex.from_arrays([earlier["protein"], earlier["term"].map(dataset.go.ontology_of)])
    later = match_annotations(later_labels, pd.Series(list(dataset.sequences)), dataset.accessions)
    gained = propagate(filter_evidence(later, "experimental"), dataset.go, dataset.fixed_terms)
    gained = gained[~pd.MultiIndex.from_frame(gained[["protein", "ontology"]]).isin(known)]
    tested = pd.Index(gained["protein"].unique())

    # One trunk serves all ontologies, so a protein tested in one may not train in another.
    accessions = dataset.accessions
    entries = accessions.loc[accessions["protein"].isin(tested), "accession"]
    siblings = set(accessions.loc[accessions["accession"].isin(entries), "protein"]) - set(tested)
    split = _all_in_training(
        dataset.only(dataset.sequences.keys() - {*tested, *siblings}), identity, redundancy
    )
    split.skipped.update(dict.fromkeys(sorted(siblings), "shares a UniProt entry with a test protein"))
    _test_on(split, tested, valid_share, seed)
    split.labels = pd.concat([split.labels[~split.labels["protein"].isin(tested)], gained])
    split.clusters = dataset.only(split.parts.index).clusters(identity)
    return split


def make_split(dataset: Dataset, settings: Mapping[str, Any]) -> Split:
    methods: dict[str, Any] = {
        "identity": split_by_identity,
        "structural": split_by_structure,
        "kfold": split_into_folds,
        "species": split_by_species,
        "temporal": split_by_time,
        "file": split_by_file,
    }
    arguments = dict(settings)
    return methods[arguments.pop("method")](dataset, **arguments)


def _all_in_training(dataset: Dataset, identity: float, redundancy: float | None) -> Split:
    """Start a split from the labelled, non-redundant proteins."""
    labels = dataset.labels()
    labelled = dataset.only(labels["protein"].unique())
    skipped = {name: "no usable label" for name in dataset.sequences if name not in labelled.sequences}
    if redundancy:
        for protein, kept in redundant_proteins(dataset.pairs, labelled.sequences, redundancy).items():
            skipped[protein] = f"redundant with {kept} at {redundancy:.0%} identity"
    clusters = dataset.only(dataset.sequences.keys() - skipped.keys()).clusters(identity)
    return Split(pd.Series("train", index=clusters.index), clusters, labels, skipped)


def _test_on(split: Split, tested: pd.Index, valid_share: float, seed: int) -> None:
    """Make these proteins the test set, and take validation clusters from the others."""
    others = hold_out(split.clusters[split.parts.index.difference(tested)], {"valid": valid_share}, seed)
    split.parts = pd.concat([others, pd.Series("test", index=tested)])
