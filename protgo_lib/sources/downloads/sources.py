"""What each source fetches, and how it becomes a file that the readers take."""

import json
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath, atomic_path
from protgo_lib.sources.downloads import checks, selection, uniprot
from protgo_lib.sources.downloads.client import Client, Remote
from protgo_lib.sources.downloads.plan import ENTRY_SOURCES, Source
from protgo_lib.sources.downloads.structures import pack_structures
from protgo_lib.sources.downloads.transfer import UnavailableError
from protgo_lib.tables import write_tsv

GO_ID = r"GO:\d{7}"


@dataclass(frozen=True)
class Job:
    client: Client
    source: Source
    inputs: Mapping[str, Sequence[StrPath]]  # the local files of the source's options

    def fetch(self, service: str, name: str, check: checks.Check, *, changes: bool = False) -> Path:
        return self.client.fetch(Remote(service, name, check, changes)).path


def write_source(job: Job, target: StrPath) -> list[tuple[str, str]]:
    """Write the source to `target`, and return the entries left out, with the reasons."""
    name = job.source["source"]
    with atomic_path(target) as temporary:
        if name in ENTRY_SOURCES:
            return pack_structures(job.client, job.source, job.inputs["ids"], temporary)
        try:
            content = BUILDERS[name](job)
        except UnavailableError as error:
            raise ProtgoError(
                f"the {name} source's file was {error}; check its options and downloads.urls"
            ) from error
        if isinstance(content, Path):
            shutil.copyfile(content, temporary)  # a link would break when the cache is cleared
        elif content.empty:
            raise ProtgoError(f"the {name} source holds no protein")
        else:
            write_tsv(temporary, content)
    return []


def alphafold_proteome(job: Job) -> Path:
    proteome, version = job.source["proteome"], job.client.settings["alphafold_version"]
    index = job.fetch("alphafold_archive", "download_metadata.json", checks.ALPHAFOLD_INDEX, changes=True)
    for archive in json.loads(index.read_bytes()):
        if match := re.fullmatch(rf"({proteome}_\w+)_v\d+\.tar", archive["archive_name"]):
            return job.fetch("alphafold_archive", f"v{version}/{match[1]}_v{version}.tar", checks.whole_tar)
    raise ProtgoError(
        f"AlphaFold DB has no archive of {proteome}; fetch its models by accession, "
        "as config/datasets/proteome.yaml does"
    )


def sifts(job: Job, table: str = "") -> Path:
    return job.fetch("sifts", f"pdb_chain_{table or job.source['table']}.tsv.gz", checks.SIFTS, changes=True)


def uniprot_table(job: Job) -> pd.DataFrame:
    entries = uniprot.search(job.client, job.source)
    if job.source["table"] == "proteins":
        return entries[["protein", "taxon"]]
    return _label_rows(entries["protein"], entries["terms"])


def gaf(job: Job) -> Path:
    return _from_go(job, f"annotations/{job.source['file']}", checks.GAF)


def ontology(job: Job) -> Path:
    return _from_go(job, "ontology/go-basic.obo", checks.OBO)


def goa(job: Job) -> Path:
    """Fetch a proteome's GAF from GOA, which files it under its taxon."""
    taxon = uniprot.search(job.client, job.source)["taxon"].mode()[0]
    index = job.fetch("goa", "proteome2taxid", checks.GOA_INDEX, changes=True).read_text(errors="replace")
    if match := re.search(rf"\t{re.escape(taxon)}\t(\w[\w.+-]*\.goa)\s*$", index, re.MULTILINE):
        return job.fetch("goa", match[1], checks.GAF, changes=True)
    raise ProtgoError(
        f"GOA has no file for {job.source['proteome']} (taxon {taxon}); "
        "take the labels from the uniprot source instead"
    )


def benchmark_file(job: Job) -> Path:
    return job.fetch(job.source["source"], job.source["file"], checks.BENCHMARK_FILE)


def superedgego_labels(job: Job) -> pd.DataFrame:
    """Tabulate SuperEdgeGO's records of `>accession` followed by lines of terms."""
    text = job.fetch("superedgego", "data_collect/GO_label.txt", checks.BENCHMARK_FILE).read_text()
    records = pd.DataFrame(re.findall(r">(\S+)([^>]*)", text), columns=["protein", "terms"])
    return _label_rows(records["protein"], records["terms"])


def pdb_representatives(job: Job) -> pd.DataFrame:
    seqres = job.fetch("pdb_derived", "pdb_seqres.txt.gz", checks.SEQRES, changes=True)
    min_length = job.source.get("min_length", 30)
    return selection.representative_chains(seqres, sifts(job, "uniprot"), sifts(job, "go"), min_length)


def rare_term_proteins(job: Job) -> pd.DataFrame:
    return selection.rare_term_proteins(
        job.inputs["ic"][0],
        job.inputs["labels"],
        job.inputs["ontology"][0],
        min_ic=job.source.get("min_ic", 10),
        per_term=job.source.get("per_term", 50),
    )


def _from_go(job: Job, name: str, check: checks.Check) -> Path:
    if "release" in job.source:
        return job.fetch("go_archive", f"{job.source['release']}/{name}", check)
    return job.fetch("go_current", name, check, changes=True)


def _label_rows(proteins: pd.Series, terms_in_text: pd.Series) -> pd.DataFrame:
    rows = pd.DataFrame({"protein": proteins, "term": terms_in_text.str.findall(GO_ID)})
    return rows.explode("term").dropna().drop_duplicates()


BUILDERS: dict[str, Callable[[Job], Path | pd.DataFrame]] = {
    "alphafold_proteome": alphafold_proteome,
    "sifts": sifts,
    "uniprot": uniprot_table,
    "gaf": gaf,
    "goa": goa,
    "ontology": ontology,
    "deepfri": benchmark_file,
    "heal": benchmark_file,
    "superedgego": benchmark_file,
    "superedgego_labels": superedgego_labels,
    "pdb_representatives": pdb_representatives,
    "rare_term_proteins": rare_term_proteins,
}
