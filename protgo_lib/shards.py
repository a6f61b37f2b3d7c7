"""Parquet files with one row group per row, so that training can read any protein without its neighbours."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath, atomic_path

KEYS_FIELD = b"protgo.keys"


class DamagedShardError(ProtgoError):
    def __init__(self, path: StrPath, cause: Exception) -> None:
        super().__init__(f"{path} is missing or damaged ({cause})")


def write_shard(path: StrPath, schema: pa.Schema, rows: Iterable[Sequence[Any]]) -> None:
    """Write rows whose first value is their key. The footer lists the keys, so opening reads no row."""
    keys = []
    options = {"compression": "none", "use_dictionary": False, "write_statistics": False}
    with (
        atomic_path(path) as temporary,
        pq.ParquetWriter(temporary, schema, write_page_checksum=True, **options) as writer,
    ):
        for row in rows:
            writer.write_table(pa.table([[value] for value in row], schema=schema))
            keys.append(row[0])
        writer.add_key_value_metadata({KEYS_FIELD: json.dumps(keys)})


class Shard:
    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        try:
            self._footer = pq.read_metadata(self.path)
            keys = json.loads(self._footer.metadata[KEYS_FIELD])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise DamagedShardError(path, error) from error
        self.rows: dict[str, int] = {key: row for row, key in enumerate(keys)}

    def read(self, key: str, columns: list[str]) -> list[pa.Scalar]:
        try:
            # Opened for each read, since a large store has more shards than a process may keep open.
            with pa.OSFile(str(self.path)) as source:
                file = pq.ParquetFile(
                    source, metadata=self._footer, page_checksum_verification=True, pre_buffer=False
                )
                row = file.read_row_group(self.rows[key], columns, use_threads=False)
            return [column[0] for column in row.columns]
        except (OSError, ValueError, IndexError) as error:
            raise DamagedShardError(self.path, error) from error
