"""Similarity search with MMseqs2, under the same scoring and significance as the exact search."""

import logging
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from protgo_lib.errors import ProtgoError
from protgo_lib.splits import alignment

logger = logging.getLogger(__name__)
# Measured on the chosen pairs only, so a family with more members than this is still connected.
MAX_CANDIDATES = 2000
COLUMNS = ["query", "target", "nident", "alnlen", "qstart", "qend", "qlen", "tstart", "tend", "tlen", "raw"]


def search_mmseqs(
    queries: Mapping[str, str], targets: Mapping[str, str], threads: int, sensitivity: float
) -> pd.DataFrame:
    if not shutil.which("mmseqs"):
        raise ProtgoError("similarity.aligner is mmseqs2, but the program `mmseqs` is not on the PATH")
    # MMseqs2's E-value grows with the database and the query. Ask loosely, then apply our own.
    loose_evalue = (
        10
        * alignment.BORDERLINE_EVALUE
        * max(1, sum(map(len, targets.values())) / alignment.DATABASE_RESIDUES)
    )
    options = {
        "-s": sensitivity,
        "-k": 5,  # the default of 6 misses many short pairs near 30% identity
        "-e": loose_evalue,
        "-a": 1,
        "--max-seqs": MAX_CANDIDATES,
        "--gap-open": f"aa:{alignment.GAP_OPEN},nucl:5",
        "--gap-extend": f"aa:{alignment.GAP_EXTEND},nucl:2",
        "--comp-bias-corr": 0,
        "--mask": 0,
        "--dbtype": 1,
        "--threads": threads,
        "--format-output": ",".join(COLUMNS),
    }
    with tempfile.TemporaryDirectory() as folder:
        _write_numbered_fasta(Path(folder, "queries.fasta"), queries.values())
        _write_numbered_fasta(Path(folder, "targets.fasta"), targets.values())
        command = ["mmseqs", "easy-search", "queries.fasta", "targets.fasta", "hits.tsv", "work"]
        command += [str(word) for option in options.items() for word in option]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        logger.info("%s%s", run.stdout, run.stderr)
        if run.returncode:
            raise ProtgoError(f"MMseqs2 failed: {(run.stderr or run.stdout).strip()[-500:]}")
        hits = pd.read_csv(Path(folder, "hits.tsv"), sep="\t", names=COLUMNS, dtype=np.int32)
    pairs = pd.DataFrame(
        {
            "query": pd.array(list(queries), "string").take(hits["query"]),
            "target": pd.array(list(targets), "string").take(hits["target"]),
            "identity": hits["nident"] / hits["alnlen"],
            "query_coverage": (hits["qend"] - hits["qstart"] + 1) / hits["qlen"],
            "target_coverage": (hits["tend"] - hits["tstart"] + 1) / hits["tlen"],
            "bits": alignment.bit_score(hits["raw"]),
        }
    )
    evalues = alignment.evalue(pairs["bits"], np.minimum(hits["qlen"], hits["tlen"]))
    kept = (evalues <= alignment.BORDERLINE_EVALUE) & (pairs["query"] != pairs["target"])
    return pairs[kept].sort_values(["query", "target"])


def _write_numbered_fasta(path: Path, sequences: Iterable[str]) -> None:
    """Number the records, because MMseqs2 rewrites ids that look like those of a known database."""
    with path.open("w") as stream:
        stream.writelines(f">{n}\n{alignment.alignable(sequence)}\n" for n, sequence in enumerate(sequences))
