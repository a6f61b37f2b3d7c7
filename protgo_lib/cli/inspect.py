"""`protgo inspect`."""

import sys
from itertools import islice
from typing import TYPE_CHECKING

import click

from protgo_lib.errors import ProtgoError

if TYPE_CHECKING:
    from protgo_lib.proteins.protein import Protein

COLUMNS = ["protein", "file", "chain", "length", "contacts", "sequence"]


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option(
    "--min-length", type=click.IntRange(1), default=1, show_default=True, help="Skip shorter chains."
)
@click.option(
    "--cutoff",
    type=click.FloatRange(0, 30, min_open=True),
    default=10.0,
    show_default=True,
    help="C-alpha distance, in Å, under which residues are in contact.",
)
@click.option(
    "--frame-share",
    type=click.FloatRange(0, 1),
    default=0.5,
    show_default=True,
    help="Share of an ensemble's frames in which a contact must hold.",
)
def inspect(inputs: tuple[str, ...], min_length: int, cutoff: float, frame_share: float) -> None:
    """Show what is read from structures, sequences, folders and archives, as TSV.

    `contacts` counts residue pairs, and is empty for a bare sequence, whose contacts ESM predicts later.
    Inputs that are left out are listed on standard error.
    """
    import pandas as pd

    from protgo_lib.proteins.inputs import read_inputs
    from protgo_lib.proteins.protein import Skipped
    from protgo_lib.tables import print_tsv

    items = read_inputs(inputs, min_length=min_length)
    printed = 0
    while batch := list(islice(items, 256)):
        rows = []
        for item in batch:
            if isinstance(item, Skipped):
                click.echo(f"Skipped {item.input}: {item.reason}", err=True)
            else:
                contacts = _count_contacts(item, cutoff, frame_share)
                rows.append((item.id, item.file, item.chain, len(item.sequence), contacts, item.sequence))
        if rows:
            print_tsv(sys.stdout, pd.DataFrame(rows, columns=COLUMNS), header=not printed)
            printed += len(rows)
    if not printed:
        raise ProtgoError("No protein could be read.")


def _count_contacts(protein: "Protein", cutoff: float, frame_share: float) -> str:
    from protgo_lib.proteins.contacts import contact_pairs

    if protein.coordinates is not None:
        return str(contact_pairs(protein.coordinates, cutoff=cutoff, frame_share=frame_share).shape[1])
    return "" if protein.contacts is None else str(protein.contacts.shape[1])
