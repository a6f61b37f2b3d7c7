"""The groups of held-out proteins that are scored apart."""

from collections.abc import Sequence

import pandas as pd

from protgo_lib.files import StrPath
from protgo_lib.sources.ids import match_ids, require_overlap
from protgo_lib.sources.protein_tables import read_subsets
from protgo_lib.splits.resampling import LENGTH_CLASSES, length_class


def protein_subsets(split: pd.DataFrame, listed: Sequence[StrPath] = ()) -> dict[str, pd.Series]:
    """Return the test set as `all`, its length classes and listed subsets, and any further test sets."""
    test = split[split["part"] == "test"]
    subsets = {"all": test["protein"]}
    subsets |= {name: test["protein"][length_class(test["length"]) == name] for name in LENGTH_CLASSES}
    for path in listed:
        table = read_subsets(path)
        require_overlap(table["protein"], test["protein"], f"the subsets in {path}")
        members = match_ids(table["protein"], test["protein"]).dropna()
        subsets |= {
            f"listed:{name}": proteins for name, proteins in members.groupby(table["subset"], sort=False)
        }
    further = split[split["part"].str.startswith("test_")]
    return subsets | {str(part): proteins for part, proteins in further.groupby("part")["protein"]}
