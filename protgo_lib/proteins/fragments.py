"""AlphaFold DB models long proteins as overlapping fragments, each numbered from 1. Here they are joined."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from protgo_lib.errors import ProtgoError
from protgo_lib.proteins.entries import DAMAGED_ARCHIVE, Entry
from protgo_lib.proteins.protein import MAX_LENGTH, Protein, Skipped
from protgo_lib.sources.ids import ACCESSION

FRAGMENT_LENGTH = 1400
FRAGMENT_STEP = 200
ALPHAFOLD_NAME = re.compile(
    rf"AF-(?P<protein>{ACCESSION}(?:-\d+)?)-F(?P<fragment>[1-9]\d*)(?:-model_v\d+.*)?", re.IGNORECASE
)
_DATABASE_ARCHIVE = re.compile(r"(.*(?:UP\d{9}\w*|swissprot_\w+_v\d+)\.tar)/")


def join_fragments(items: Iterable[Protein | Skipped]) -> Iterator[Protein | Skipped]:
    """Pass everything through but fragments, which come last, joined: any input might hold one more."""
    held: dict[str, dict[int, Protein]] = {}
    damaged_archives = set()
    for item in items:
        if isinstance(item, Skipped):
            if item.reason.startswith(DAMAGED_ARCHIVE):
                damaged_archives.add(item.input)
            yield item
        elif not (number := _fragment_number(item)):
            yield item
        elif first := held.setdefault(item.id, {}).get(number):
            yield Skipped(item.id, f"duplicate fragment F{number}: kept {first.file}, left out {item.file}")
        else:
            held[item.id][number] = replace(item, numbering=None)
    for name, fragments in held.items():
        file = fragments[min(fragments)].file
        archive = _DATABASE_ARCHIVE.match(file)
        try:
            yield _join(fragments, all_given=archive is not None and archive[1] not in damaged_archives)
        except ProtgoError as error:
            yield Skipped(name, f"{error} ({file})")


def _fragment_number(protein: Protein) -> int | None:
    name = ALPHAFOLD_NAME.fullmatch(Entry.named(protein.file).stem)
    if not name or protein.coordinates is None or protein.id != name["protein"].upper():
        return None
    number = int(name["fragment"])
    return number if number > 1 or len(protein.sequence) == FRAGMENT_LENGTH else None


def _join(fragments: dict[int, Protein], *, all_given: bool) -> Protein:
    last = max(fragments)
    length = (last - 1) * FRAGMENT_STEP + len(fragments[last].sequence)
    if length > MAX_LENGTH:
        raise ProtgoError(f"{length:,} residues, above the limit of {MAX_LENGTH:,}")
    if missing := [f"F{number}" for number in range(1, last) if number not in fragments]:
        raise ProtgoError(f"AlphaFold fragments are missing: {', '.join(missing)}")
    # No file states the protein's length. Only a short fragment, or the database's own tar, marks the end.
    if len(fragments[last].sequence) == FRAGMENT_LENGTH and not all_given:
        remedy = "give the proteome's tar" + (
            ", or name a whole protein by its accession alone" * (last == 1)
        )
        raise ProtgoError(
            f"AlphaFold fragments after F{last} seem to be missing, as it has the full {FRAGMENT_LENGTH:,} "
            f"residues; {remedy}"
        )
    sequence = ""
    coordinates = np.full((last, length, 3), np.nan, dtype=np.float32)
    plddt = np.full((last, length), np.nan, dtype=np.float32)
    for frame in range(last):
        fragment, start = fragments[frame + 1], frame * FRAGMENT_STEP
        if frame and not (len(sequence) > start and fragment.sequence.startswith(sequence[start:])):
            raise ProtgoError(
                f"AlphaFold fragments F{frame} and F{frame + 1} differ where they should overlap"
            )
        sequence = sequence[:start] + fragment.sequence
        assert fragment.coordinates is not None
        coordinates[frame, start : len(sequence)] = fragment.coordinates[0]
        plddt[frame, start : len(sequence)] = fragment.plddt
    scored = all(fragment.plddt is not None for fragment in fragments.values())
    return replace(
        fragments[1],
        sequence=sequence,
        coordinates=coordinates,
        plddt=np.nanmean(plddt, axis=0) if scored else None,
        numbering=tuple(map(str, range(1, length + 1))),
    )


def superposed(frames: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return the first frame, extended by each later fragment fitted onto the end of the chain so far."""
    positions = frames[0].copy()
    for frame in frames[1:]:
        placed, held = np.isfinite(positions[:, 0]), np.isfinite(frame[:, 0])
        if (new := held & ~placed).any():
            # Fragments fold differently, so only a local fit holds.
            joint = np.flatnonzero(placed & held)[-10:]
            target, source = positions[joint].mean(axis=0), frame[joint].mean(axis=0)
            rotation = Rotation.align_vectors(positions[joint] - target, frame[joint] - source)[0]
            positions[new] = rotation.apply(frame[new] - source) + target
    return positions
