"""Checking a finished split with a search of its own, apart from the pairs that built it."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from protgo_lib.errors import ProtgoError
from protgo_lib.splits.similarity import related_pairs, search

# These promise that no held-out protein is related to a training protein.
SEPARATING_METHODS = ("identity", "structural", "kfold")


def audit_split(
    parts: pd.Series,
    sequences: Mapping[str, str],
    accessions: pd.DataFrame,
    *,
    identity: float,
    promised: bool,
    **searching: Any,
) -> pd.DataFrame:
    """Count, per part, the proteins related to training. If the split `promised` none, any is an error."""
    training = {name: sequences[name] for name in parts.index[parts == "train"]}
    held_out = {name: sequences[name] for name in parts.index[parts != "train"]}
    pairs = search(held_out, training, **searching)
    related = related_pairs(pairs, training | held_out, identity)
    related = related[related["query"].isin(held_out.keys()) & related["target"].isin(training.keys())]
    entries = accessions.loc[accessions["protein"].isin(training.keys()), "accession"]
    same_entry = accessions[
        accessions["accession"].isin(entries) & accessions["protein"].isin(held_out.keys())
    ]
    if promised and len(related) + len(same_entry):
        leaks = [f"{row.query} aligns to {row.target} at {row.identity:.0%}" for row in related.itertuples()]
        leaks += [f"{row.protein} shares {row.accession} with training" for row in same_entry.itertuples()]
        raise ProtgoError(f"the split leaks in {len(leaks)} places: {'; '.join(leaks[:5])}")
    counts = pd.DataFrame(
        {
            "proteins": 1,
            "share": 1 / len(parts),
            "aligned_to_train": parts.index.isin(related["query"]),
            "entry_in_train": parts.index.isin(same_entry["protein"]),
        },
        index=parts.index,
    )
    return counts.groupby(parts.rename("part")).sum().assign(identity=identity).reset_index()
