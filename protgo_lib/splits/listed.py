"""A split that the user or a benchmark lists."""

from collections.abc import Mapping, Sequence

import pandas as pd

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath
from protgo_lib.sources.ids import match_ids, require_overlap
from protgo_lib.sources.protein_tables import read_ids, read_split
from protgo_lib.splits.dataset import Dataset, Split
from protgo_lib.splits.similarity import related_pairs

Files = Sequence[StrPath]


def split_by_file(
    dataset: Dataset,
    *,
    identity: float,
    extra_identity: float,
    table: Files = (),
    train: Files = (),
    valid: Files = (),
    test: Files = (),
    extra_train: Files = (),
    extra_tests: Mapping[str, Files] | None = None,
) -> Split:
    """Take the parts as listed. `extra_train` joins training, less anything close to a held-out protein."""
    lists = {"train": train, "valid": valid, "test": test}
    lists |= {f"test_{name}": files for name, files in (extra_tests or {}).items()}
    listed = pd.concat([*map(read_split, table), *(_listed(files, part) for part, files in lists.items())])
    require_overlap(listed["protein"], dataset.sequences, "proteins of the split")
    listed, absent = _matched(listed, dataset)
    if len(twice := listed[listed["protein"].duplicated(keep=False)].sort_values("protein")):
        protein, parts = twice["protein"].iloc[0], " and ".join(twice["part"].iloc[:2])
        raise ProtgoError(f"the split lists {protein} under both {parts}")
    extra, absent_extra = _matched(_listed(extra_train, "train"), dataset)
    extra = extra[~extra["protein"].isin(listed["protein"])]
    parts = pd.concat([listed, extra]).set_index("protein")["part"]

    split = Split(parts, dataset.only(parts.index).clusters(identity), dataset.labels())
    split.skipped = dict.fromkeys([*absent, *absent_extra], "listed in the split, but no structure was read")
    split.skipped |= {
        name: "not listed in the split" for name in dataset.sequences if name not in parts.index
    }
    relatives = _relatives(dataset, parts.index[parts != "train"], extra_identity)
    split.leave_out(
        {
            name: f"extra training protein related to held-out {relatives[name]}"
            for name in extra["protein"]
            if name in relatives
        }
    )
    split.leave_out(
        dict.fromkeys(split.parts.index.difference(split.labels["protein"].unique()), "no usable label")
    )
    return split


def _listed(files: Files, part: str) -> pd.DataFrame:
    proteins = pd.Series([name for path in files for name in read_ids(path)], dtype="string")
    return pd.DataFrame({"protein": proteins, "part": part})


def _matched(listed: pd.DataFrame, dataset: Dataset) -> tuple[pd.DataFrame, list[str]]:
    """Return the rows of known proteins under their own ids, and the other ids."""
    listed = listed.reset_index(drop=True)
    known = match_ids(listed["protein"], dataset.sequences)
    return listed.assign(protein=known).dropna().drop_duplicates(), listed.loc[
        known.isna(), "protein"
    ].tolist()


def _relatives(dataset: Dataset, held_out: pd.Index, identity: float) -> dict[str, str]:
    """Map proteins to a held-out one that they align to or share a UniProt entry with."""
    accessions = dataset.accessions
    same_entry = accessions.rename(columns={"protein": "query"}).merge(
        accessions[accessions["protein"].isin(held_out)].rename(columns={"protein": "target"})
    )
    links = pd.concat(
        [related_pairs(dataset.pairs, dataset.sequences, identity, borderline=True), same_entry]
    )
    links = links[links["target"].isin(held_out)]
    return dict(zip(links["query"], links["target"], strict=True))
