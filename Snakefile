from snakemake.utils import min_version

min_version("9.20")


include: "rules/common.smk"
include: "rules/downloads.smk"
include: "rules/proteins.smk"
include: "rules/labels.smk"
include: "rules/splits.smk"
include: "rules/embedding.smk"
include: "rules/training.smk"
include: "rules/evaluation.smk"
include: "rules/annotation.smk"
include: "rules/records.smk"


rule all:
    """Train every model on every split of `run`, and tabulate the results."""
    default_target: True
    input:
        f"{OUT}/tables/metrics.tsv",
        f"{OUT}/skipped.tsv",
        f"{OUT}/provenance.json",
        collect(f"{OUT}/resampling/{{split}}.tsv", split=config["run"]["splits"]),


rule fetch:
    """Get all that needs the network, data and ESM weights: run it on a cluster's login node."""
    input:
        download_reports("provenance"),
        rules.fetch_esm.output,
