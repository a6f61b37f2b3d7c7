from typing import TYPE_CHECKING

import pandas as pd

from protgo_lib.logs import log_to
from protgo_lib.ontology.annotations import collect_accessions, match_annotations
from protgo_lib.ontology.graph import GeneOntology
from protgo_lib.ontology.labels import unusable_terms
from protgo_lib.tables import ACCESSIONS, ANNOTATIONS, write_parquet, write_skipped

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    proteins = pd.read_parquet(snakemake.input.proteins, columns=["protein", "accession"])
    accessions = collect_accessions(proteins, snakemake.input.accessions)
    annotations = match_annotations(snakemake.input.labels, proteins["protein"], accessions)
    write_parquet(snakemake.output.accessions, accessions, ACCESSIONS)
    write_parquet(snakemake.output.annotations, annotations, ANNOTATIONS)
    write_skipped(
        snakemake.output.skipped,
        unusable_terms(annotations, GeneOntology.from_json(snakemake.input.ontology)),
    )
