"""Opening a user's file, gzipped or not, within a size limit."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath

GIB = 2**30


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise ProtgoError(f"larger than the limit of {limit / GIB:g} GiB, counted after decompression")


class _Limited(io.RawIOBase):
    def __init__(self, stream: io.BufferedIOBase, limit: int) -> None:
        self.stream, self.limit, self.count = stream, limit, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self.stream.readinto(buffer)
        self.count += size
        check_size(self.count, self.limit)
        return size


@contextmanager
def open_text(source: StrPath | bytes, limit: int) -> Iterator[IO[str]]:
    """Open a file or its bytes. Gzip is told by content, since browsers unpack files and keep the name."""
    check_size(len(source) if isinstance(source, bytes) else Path(source).stat().st_size, limit)
    with (
        io.BufferedReader(io.BytesIO(source)) if isinstance(source, bytes) else Path(source).open("rb") as raw
    ):
        unpacked = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
        stream = io.BufferedReader(_Limited(unpacked, limit), 2**16)
        try:
            if b"\0" in stream.peek(512)[:512]:
                raise ProtgoError("not UTF-8 text; if it is a workbook or UTF-16, save it as UTF-8 text")
            # Ids, terms and coordinates are ASCII, so a stray byte in a description does no harm.
            yield io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise ProtgoError(f"the gzip data is cut off or damaged ({error})") from error
