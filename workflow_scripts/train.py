import shutil
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from protgo_lib.embedding.identity import EsmIdentity
from protgo_lib.files import digest, file_sha256
from protgo_lib.hardware import choose_hardware
from protgo_lib.logs import log_to
from protgo_lib.ontology.graph import GeneOntology
from protgo_lib.ontology.information import read_vocabulary
from protgo_lib.proteins.graphs import ContactRule
from protgo_lib.tables import write_tsv
from protgo_lib.training.examples import StoredExamples
from protgo_lib.training.fit import fit_model
from protgo_lib.training.folder import save_model
from protgo_lib.training.loop import Settings
from protgo_lib.training.targets import Targets

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    given, params = snakemake.input, snakemake.params
    # Apart from the outputs, which Snakemake deletes when a job fails, and named by all that the job uses.
    checkpoints = Path(snakemake.output.curves).with_suffix(".checkpoints")
    vocabulary = read_vocabulary(given.terms)
    model, curves = fit_model(
        params.model["architecture"],
        params.model["options"],
        Settings(**params.model["training"], seed=params.seed),
        examples=StoredExamples.open(given.proteins, given.embeddings, given.graphs),
        train=Targets(pd.read_parquet(given.train), vocabulary),
        valid=Targets(pd.read_parquet(given.valid), vocabulary),
        go=GeneOntology.from_json(given.ontology),
        esm=EsmIdentity.from_json(given.esm),
        contacts=ContactRule(**params.contacts),
        hardware=choose_hardware(snakemake.config["compute"]["device"], params.precision, snakemake.threads),
        checkpoints=checkpoints / digest([list(params), list(map(file_sha256, given))]),
    )
    write_tsv(snakemake.output.curves, curves)
    save_model(model, snakemake.output.model)
    shutil.rmtree(checkpoints, ignore_errors=True)
