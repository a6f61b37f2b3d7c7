"""The C-alpha atoms of an mmCIF file, under the authors' chain ids and residue numbers."""

import re

import gemmi
import numpy as np

from protgo_lib.errors import ProtgoError
from protgo_lib.proteins.residues import Model, Site, Trace, spaced_frames

_START = re.compile(r"(?:\s|#.*\n)*+data_", re.IGNORECASE)
# Parsing the other atoms would take half the time. A line is a whole row only if the next starts another.
_ROWS_WITHOUT_CA = re.compile(r"\n(?:ATOM|HETATM) (?!.*CA).*(?=\n(?:ATOM|HETATM) )")


def is_mmcif(text: str) -> bool:
    return bool(_START.match(text))


def parse_mmcif(text: str) -> Trace:
    try:
        block = gemmi.cif.read_string(_ROWS_WITHOUT_CA.sub("", text))[0]
    except (ValueError, RuntimeError) as error:
        fault = re.sub(r"^string:\S* ", "", str(error))  # its line number is that of the thinned text
        raise ProtgoError(f"the mmCIF file is cut off or malformed ({fault})") from error
    structure = gemmi.make_structure_from_block(block)
    if not any(len(model) for model in structure):
        raise ProtgoError("no atoms: the file has no _atom_site table with coordinates")
    calphas = gemmi.Selection("/*/*/*/CA").copy_structure_selection(structure)
    return Trace(
        [_model(calphas[index]) for index in spaced_frames(len(calphas))],
        entry=block.name,
        method=" ".join(map(gemmi.cif.as_string, block.find_values("_exptl.method"))),
        predicted=any(block.find_values(tag) for tag in ("_ma_qa_metric.id", "_ma_model_list.ordinal_id")),
        parents={modified.res_id.name: modified.parent_comp_id for modified in structure.mod_residues},
    )


def _model(model: gemmi.Model) -> Model:
    sites, positions = [], []
    for chain in model:
        name = chain.name
        for residue in chain:
            if not len(residue):
                continue
            atom, entity = residue[0], residue.entity_type
            undeclared = entity == gemmi.EntityType.Unknown
            polymer = residue.het_flag != "H" if undeclared else entity == gemmi.EntityType.Polymer
            number, calcium = str(residue.seqid), atom.element.is_metal
            sites.append(
                Site(name, "", number, residue.name, atom.has_altloc(), polymer, calcium, 0, atom.b_iso)
            )
            positions.append(atom.pos.tolist())
    return Model(sites, np.array(positions, dtype=np.float32).reshape(-1, 3))
