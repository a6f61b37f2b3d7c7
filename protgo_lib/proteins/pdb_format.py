"""The C-alpha atoms of a PDB-format file.

Columns are cut here because gemmi merges chains that lack ids and repeat their numbering, splits four-letter
residue names, and spends its time on the atoms that are not needed.
"""

import re

import gemmi
import numpy as np
from numpy.typing import NDArray

from protgo_lib.errors import ProtgoError
from protgo_lib.proteins.residues import STANDARD_LETTERS, Model, Site, Trace, spaced_frames

_ATOM = r"(?:ATOM..|HETATM)"
_RECORDS = re.compile(
    rf"\n({_ATOM}.{{6}}(?: CA |CA  |  CA).*|(?:TER|MODEL|END|CRYST1|HEADER|TITLE|EXPDTA|MODRES|PARENT).*)"
)
_PREDICTOR = re.compile(r"PARENT|TITLE.*(?:ALPHAFOLD|ESMFOLD|COLABFOLD)", re.IGNORECASE)


def parse_pdb(text: str) -> Trace:
    last_line = text[text.rfind("\n") + 1 :]
    if re.match(_ATOM, last_line) and len(last_line) < 54:
        raise ProtgoError("the file is cut off in the middle of an atom")
    trace = Trace([])
    blocks: list[list[str]] = [[]]
    cells = {}
    for line in _RECORDS.findall("\n" + text):
        if line.startswith(("ATOM", "HETATM")) or (line.startswith("TER") and blocks[-1]):
            blocks[-1].append(line)
        elif line.startswith(("MODEL", "END")) and blocks[-1]:  # VMD ends each frame with a bare END
            blocks.append([])
        elif line.startswith("CRYST1"):
            cells[len(blocks) - 1] = line
        elif line.startswith("HEADER"):
            trace.entry = line[62:66].strip()
        elif line.startswith("EXPDTA"):
            trace.method += line[10:].strip()
        elif line.startswith("MODRES"):
            trace.parents[line[12:15].strip()] = line[24:27].strip()
        elif _PREDICTOR.match(line):
            trace.predicted = True
    if not blocks[-1]:
        blocks.pop()
    if not blocks and not re.search(f"^{_ATOM}", text, re.MULTILINE):
        raise ProtgoError("no atoms: the file has no ATOM or HETATM records")
    for index in spaced_frames(len(blocks)):
        # An experiment's cell is a crystal's, across which nothing is wrapped.
        cell = None if trace.method else cells.get(index, cells.get(0))
        trace.models.append(_model(blocks[index], cell))
    return trace


def _model(lines: list[str], cell: str | None) -> Model:
    # Column 21 is either the fourth letter of a force field's residue name or the first of a long chain id.
    long_chains = any(
        line[20:21].strip() and line[17:21] not in STANDARD_LETTERS for line in lines if line[0] == "A"
    )
    edge = 20 if long_chains else 21
    sites: list[Site] = []
    positions, part = [], 0
    ended: set[str] = set()
    for line in lines:
        if line[0] == "T":
            part += 1
            ended.update(site.chain for site in sites[-1:])
            continue
        try:
            positions.append((float(line[30:38]), float(line[38:46]), float(line[46:54])))
        except ValueError as error:
            raise ProtgoError(f"no coordinates in columns 31-54 of: {line.strip()}") from error
        try:
            b_value = float(line[60:66])
        except ValueError:
            b_value = np.nan
        chain = line[edge:22].strip()
        sites.append(
            Site(
                chain,
                line[72:76].strip(),
                line[22:27].strip(),
                line[17:edge].strip(),
                line[16] != " ",
                line[0] == "A" and chain not in ended,
                line[76:78].upper() == "CA",
                part,
                b_value,
            )
        )
    return Model(sites, np.array(positions, dtype=np.float32), _box(cell) if cell else None)


def _box(record: str) -> NDArray[np.float64] | None:
    cell = gemmi.read_pdb_string(record + "\n").cell
    return np.array(cell.orth.mat.tolist()).T if cell.is_crystal() and cell.volume > 1000 else None
