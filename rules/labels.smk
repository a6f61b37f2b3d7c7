# The ontology, and annotations matched to the proteins.


rule read_ontology:
    """Parse the OBO file once."""
    input:
        local_paths(DATASET["ontology"]),
    output:
        f"{OUT}/labels/ontology.json",
    log:
        f"{OUT}/logs/read_ontology.log",
    benchmark:
        f"{OUT}/benchmarks/read_ontology.tsv"
    conda:
        "../envs/protgo.yaml"
    resources:
        mem_mb=scaled(1500),
        runtime=scaled(10),
    params:
        contents=contents([DATASET["ontology"]]),
        code=code("read_ontology"),
    script:
        "../workflow_scripts/read_ontology.py"


rule match_labels:
    """Key annotations by protein, through ids or UniProt accessions."""
    input:
        proteins=rules.read_proteins.output.proteins,
        ontology=rules.read_ontology.output[0],
        labels=local_paths(DATASET["labels"]),
        accessions=local_paths(DATASET["accessions"]),
    output:
        annotations=f"{OUT}/labels/annotations.parquet",
        accessions=f"{OUT}/labels/accessions.parquet",
        skipped=f"{OUT}/skipped/terms.tsv",
    log:
        f"{OUT}/logs/match_labels.log",
    benchmark:
        f"{OUT}/benchmarks/match_labels.tsv"
    conda:
        "../envs/protgo.yaml"
    resources:
        mem_mb=scaled(2000, 30, limit=32_000),
        runtime=scaled(20, 0.1),
    params:
        contents=contents([*DATASET["labels"], *DATASET["accessions"]]),
        code=code("match_labels"),
    script:
        "../workflow_scripts/match_labels.py"
