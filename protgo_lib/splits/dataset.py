"""What a split is made from, and what it yields."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from protgo_lib.errors import ProtgoError
from protgo_lib.ontology.annotations import filter_evidence
from protgo_lib.ontology.graph import GeneOntology
from protgo_lib.ontology.labels import propagate
from protgo_lib.splits.similarity import components, related_pairs

PARTS = ("train", "valid", "test")  # further test sets are named test_<name>


@dataclass(frozen=True)
class Dataset:
    sequences: Mapping[str, str]
    accessions: pd.DataFrame
    pairs: pd.DataFrame
    annotations: pd.DataFrame
    go: GeneOntology
    evidence: str | list[str] = "all"
    fixed_terms: Collection[str] = ()

    def labels(self) -> pd.DataFrame:
        return propagate(filter_evidence(self.annotations, self.evidence), self.go, self.fixed_terms)

    def only(self, proteins: Collection[str]) -> "Dataset":
        kept = set(proteins)
        return replace(self, sequences={name: s for name, s in self.sequences.items() if name in kept})

    def clusters(self, identity: float) -> pd.Series:
        links = related_pairs(self.pairs, self.sequences, identity, borderline=True)
        return components(list(self.sequences), links, self.accessions)


@dataclass
class Split:
    parts: pd.Series  # by protein
    clusters: pd.Series
    labels: pd.DataFrame
    skipped: dict[str, str] = field(default_factory=dict)  # the reason, by protein

    def labels_of(self, part: str) -> pd.DataFrame:
        return self.labels[self.labels["protein"].isin(self.parts.index[self.parts.str.startswith(part)])]

    def leave_out(self, reasons: Mapping[str, str]) -> None:
        self.skipped.update(reasons)
        self.parts = self.parts.drop(list(reasons), errors="ignore")

    def table(self, dataset: Dataset) -> pd.DataFrame:
        """Tabulate the split as users read it."""
        if empty := [part for part in PARTS if not (self.parts == part).any()]:
            raise ProtgoError(
                f"the split has no {' and no '.join(empty)} proteins: {len(self.parts)} labelled proteins "
                f"in {self.clusters.nunique()} groups of relatives were there to divide"
            )
        parts = self.parts.sort_index()
        related = related_pairs(dataset.pairs, dataset.only(parts.index).sequences)
        nearest = related[related["target"].map(parts) == "train"].groupby("query")["identity"].max()
        return pd.DataFrame(
            {
                "part": parts,
                "cluster": self.clusters.reindex(parts.index),
                "length": [len(dataset.sequences[protein]) for protein in parts.index],
                "max_identity_to_train": nearest.reindex(parts.index, fill_value=0).where(parts != "train"),
            }
        ).reset_index(names="protein")
