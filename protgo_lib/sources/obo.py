"""Reading OBO files, through goatools."""

import gzip
import shutil
import tempfile
from pathlib import Path

from goatools.obo_parser import GOTerm, OBOReader

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath


class _Reader(OBOReader):
    def _add_to_ref(self, record: GOTerm, line: str) -> None:
        # An obsolete term may have several replacements, of which goatools would keep only the last.
        if line.startswith("replaced_by: "):
            record.replaced_by += f" {line.split()[1]}"
        else:
            super()._add_to_ref(record, line)


def read_obo(path: StrPath) -> tuple[list[GOTerm], str]:
    """Return the file's terms, obsolete ones included, and its release."""
    opener = gzip.open if str(path).lower().endswith(".gz") else open
    # goatools takes only the path of a plain file in the locale's encoding.
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, "ontology.obo")
        try:
            with opener(path, "rt", encoding="utf-8-sig") as source, plain.open("w") as target:
                shutil.copyfileobj(source, target)
            reader = _Reader(str(plain), optional_attrs={"relationship", "replaced_by"})
            return list(reader), reader.data_version or ""
        except (OSError, EOFError, ValueError, AssertionError) as error:
            raise ProtgoError(f"{path} cannot be read as an OBO file: {error}") from error
