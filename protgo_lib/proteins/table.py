"""A dataset's proteins as one Parquet table."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath, atomic_path
from protgo_lib.grouping import groups_of_size
from protgo_lib.proteins.entries import DAMAGED_ARCHIVE
from protgo_lib.proteins.protein import Protein, Skipped
from protgo_lib.proteins.tally import Tally
from protgo_lib.sources.ids import standard_spelling

TEXT_COLUMNS = ("sequence", "file", "chain", "accession")
PROTEINS = pa.schema(
    [
        ("protein", pa.string()),
        *((name, pa.string()) for name in TEXT_COLUMNS),
        ("contact_source", pa.string()),
        ("coordinates", pa.list_(pa.float32())),  # (frames, residues, 3), flattened
        ("contacts", pa.list_(pa.int32())),  # (2, pairs), flattened; ready-made maps only
        ("plddt", pa.list_(pa.float32())),
    ]
)
GROUP_SIZE = 256


def write_proteins(path: StrPath, items: Iterable[Protein | Skipped]) -> list[Skipped]:
    """Stream proteins into the table, and return what was left out."""
    tally = Tally()
    with atomic_path(path) as temporary, pq.ParquetWriter(temporary, PROTEINS, compression="zstd") as writer:
        for group in groups_of_size(tally.readable(items), lambda _: 1, GROUP_SIZE):
            writer.write_table(pa.Table.from_pylist(list(map(_row, group)), PROTEINS))
        # A half-copied archive must not pass for a smaller dataset.
        for name, reason in tally.skipped:
            if reason.startswith(DAMAGED_ARCHIVE):
                raise ProtgoError(f"{name}: {reason}")
    return tally.skipped


def only_listed(items: Iterable[Protein | Skipped], listed: Sequence[str]) -> Iterator[Protein | Skipped]:
    """Keep the listed proteins, and report those that the list names in vain."""
    unseen = {standard_spelling(name): name for name in listed}
    wanted = set(unseen)
    for item in items:
        if isinstance(item, Skipped):
            yield item
        elif (spelling := standard_spelling(item.id)) in wanted:
            unseen.pop(spelling, None)
            yield item
        else:
            yield Skipped(item.id, "not listed in dataset.proteins")
    yield from (Skipped(name, "listed in dataset.proteins, but not read") for name in unseen.values())


def _row(protein: Protein) -> dict[str, Any]:
    arrays = {name: getattr(protein, name) for name in ("coordinates", "contacts", "plddt")}
    return {
        "protein": protein.id,
        "contact_source": protein.contact_source,
        **{name: getattr(protein, name) for name in TEXT_COLUMNS},
        **{name: values.ravel() for name, values in arrays.items() if values is not None},
    }


def read_proteins(path: StrPath, shard: int = 0, shards: int = 1) -> Iterator[Protein]:
    """Stream one shard of the table back as proteins."""
    table = pq.ParquetFile(path)
    for group in range(shard, table.num_row_groups, shards):
        rows = table.read_row_group(group)
        for index in range(len(rows)):
            row = {name: rows[name][index] for name in PROTEINS.names}
            length = len(row["sequence"].as_py())
            yield Protein(
                id=row["protein"].as_py(),
                **{name: row[name].as_py() for name in TEXT_COLUMNS},
                coordinates=_array(row["coordinates"], (-1, length, 3)),
                contacts=_array(row["contacts"], (2, -1)),
                plddt=_array(row["plddt"], (length,)),
            )


def _array(cell: pa.ListScalar, shape: tuple[int, ...]) -> np.ndarray | None:
    return cell.values.to_numpy().reshape(shape) if cell.is_valid else None


def read_sequences(path: StrPath) -> dict[str, str]:
    """Return sequences by protein, in the order of their ids."""
    table = pd.read_parquet(path, columns=["protein", "sequence"]).sort_values("protein")
    return dict(zip(table["protein"], table["sequence"], strict=True))


def read_bare_sequences(path: StrPath) -> list[str]:
    """Return the proteins whose contacts must be predicted."""
    table = pd.read_parquet(path, columns=["protein", "contact_source"])
    return table.loc[table["contact_source"] == "predicted", "protein"].tolist()
