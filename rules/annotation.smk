# Annotating a list of inputs in shards, so that a proteome can go to a cluster.

ANNOTATE = config["annotate"]
ANNOTATED = f"{OUT}/annotations/{ANNOTATE['name']}"
ANNOTATOR = ANNOTATE["model"] or f"{OUT}/models/{config['run']['splits'][0]}/{config['run']['models'][-1]}"
OWN_ANNOTATOR = [] if Path(ANNOTATOR).is_relative_to(OUT) else [ANNOTATOR]


rule annotate:
    """Annotate the proteins of `annotate.inputs`, training the model first if need be."""
    input:
        f"{ANNOTATED}.{ANNOTATE['format']}",


use rule read_proteins as read_queries with:
    input:
        structures=local_paths(ANNOTATE["inputs"]),
        listed=[],
    output:
        proteins=f"{ANNOTATED}.parts/proteins.parquet",
        skipped=f"{ANNOTATED}.skipped.tsv",
    log:
        f"{OUT}/logs/read_queries/{ANNOTATE['name']}.log",
    benchmark:
        f"{OUT}/benchmarks/read_queries/{ANNOTATE['name']}.tsv"
    params:
        min_length=ANNOTATE["min_length"],
        contents=contents(ANNOTATE["inputs"]),
        code=code("read_proteins"),


rule annotate_shard:
    """Embed and score a share of the proteins."""
    input:
        proteins=rules.read_queries.output.proteins,
        model=ANNOTATOR,
    output:
        f"{ANNOTATED}.parts/{SHARD}.parquet",
    log:
        f"{OUT}/logs/annotate_shard/{ANNOTATE['name']}/{SHARD}.log",
    benchmark:
        f"{OUT}/benchmarks/annotate_shard/{ANNOTATE['name']}/{SHARD}.tsv"
    conda:
        "../envs/protgo.yaml"
    threads: COMPUTE["threads"]
    resources:
        mem_mb=scaled(8000),
        runtime=scaled(60, 0.5, limit=1440),
        gpu=GPUS,
    params:
        selection={key: ANNOTATE[key] for key in ("min_score", "most_specific")},
        precision=COMPUTE["precision"],
        contents=contents(OWN_ANNOTATOR),
        code=code("annotate_shard", *map(module_of, MODELS)),
    script:
        "../workflow_scripts/annotate_shard.py"


rule join_annotations:
    """Write the shards as one file."""
    input:
        shards=all_shards(rules.annotate_shard.output[0]),
        model=ANNOTATOR,
    output:
        f"{ANNOTATED}.{ANNOTATE['format']}",
    log:
        f"{OUT}/logs/join_annotations/{ANNOTATE['name']}.log",
    benchmark:
        f"{OUT}/benchmarks/join_annotations/{ANNOTATE['name']}.tsv"
    conda:
        "../envs/protgo.yaml"
    resources:
        mem_mb=scaled(1000),
        runtime=scaled(20, 0.2),
    params:
        format=ANNOTATE["format"],
        taxon=ANNOTATE["taxon"],
        code=code("join_annotations"),
    script:
        "../workflow_scripts/join_annotations.py"
