# Who is related to whom, the splits that follow, and what is counted on their training proteins.

ALIGNER = config["similarity"]["aligner"]
ALIGNER_ENVIRONMENT = "../envs/mmseqs2.yaml" if ALIGNER == "mmseqs2" else "../envs/protgo.yaml"


rule align:
    """Search a share of the proteins against all of them."""
    input:
        proteins=rules.read_proteins.output.proteins,
    output:
        f"{OUT}/similarity/{SHARD}.parquet",
    log:
        f"{OUT}/logs/align/{SHARD}.log",
    benchmark:
        f"{OUT}/benchmarks/align/{SHARD}.tsv"
    priority: 1  # before embedding, so that a set too large for the aligner is refused at once
    conda:
        ALIGNER_ENVIRONMENT
    threads: COMPUTE["threads"]
    resources:
        mem_mb=scaled(3000, 12),
        runtime=scaled(30, 1, limit=1440),
    params:
        similarity=config["similarity"],
        code=code("align"),
    script:
        "../workflow_scripts/align.py"


rule split:
    """Remove redundancy, propagate labels and assign whole clusters to training, validation and test."""
    input:
        proteins=rules.read_proteins.output.proteins,
        pairs=all_shards(rules.align.output[0]),
        annotations=rules.match_labels.output.annotations,
        accessions=rules.match_labels.output.accessions,
        ontology=rules.read_ontology.output[0],
        files=lambda wildcards: local_paths(split_files(wildcards)),
    output:
        table=f"{OUT}/splits/{{split}}.tsv",
        train=f"{OUT}/labels/{{split}}/train.parquet",
        valid=f"{OUT}/labels/{{split}}/valid.parquet",
        test=f"{OUT}/labels/{{split}}/test.parquet",
        skipped=f"{OUT}/skipped/splits/{{split}}.tsv",
    log:
        f"{OUT}/logs/split/{{split}}.log",
    benchmark:
        f"{OUT}/benchmarks/split/{{split}}.tsv"
    conda:
        "../envs/protgo.yaml"
    threads: lambda wildcards: COMPUTE["threads"] if config["splits"][wildcards.split]["method"] == "structural" else 1
    resources:
        mem_mb=scaled(2000, 15),
        runtime=scaled(30, 0.5, limit=1440),
    params:
        settings=split_settings,
        evidence=DATASET["evidence"],
        terms=local_paths(DATASET["terms"]),
        contents=lambda wildcards: contents(split_files(wildcards)),
        code=code("split"),
    script:
        "../workflow_scripts/split.py"


rule audit_split:
    """Search held-out proteins against training afresh, and fail if a split by identity leaks."""
    input:
        split=rules.split.output.table,
        proteins=rules.read_proteins.output.proteins,
        accessions=rules.match_labels.output.accessions,
    output:
        f"{OUT}/audits/{{split}}.tsv",
    log:
        f"{OUT}/logs/audit_split/{{split}}.log",
    benchmark:
        f"{OUT}/benchmarks/audit_split/{{split}}.tsv"
    conda:
        ALIGNER_ENVIRONMENT
    threads: COMPUTE["threads"]
    resources:
        mem_mb=scaled(3000, 12),
        runtime=scaled(30, 1, limit=1440),
    params:
        identity=lambda wildcards: config["splits"][wildcards.split]["identity"],
        method=lambda wildcards: config["splits"][wildcards.split]["method"],
        similarity=config["similarity"],
        code=code("audit_split"),
    script:
        "../workflow_scripts/audit_split.py"


rule count_terms:
    """Choose the vocabulary and measure information content, on training proteins only."""
    input:
        labels=rules.split.output.train,
        ontology=rules.read_ontology.output[0],
        terms=local_paths(DATASET["terms"]),
    output:
        f"{OUT}/ic/{{split}}.tsv",
    log:
        f"{OUT}/logs/count_terms/{{split}}.log",
    benchmark:
        f"{OUT}/benchmarks/count_terms/{{split}}.tsv"
    conda:
        "../envs/protgo.yaml"
    resources:
        mem_mb=scaled(1500, 100),
        runtime=scaled(10),
    params:
        min_count=config["vocabulary"]["min_count"],
        code=code("count_terms"),
    script:
        "../workflow_scripts/count_terms.py"


rule count_lengths:
    """Tabulate the training proteins' length classes before and after resampling."""
    input:
        split=rules.split.output.table,
    output:
        f"{OUT}/resampling/{{split}}.tsv",
    log:
        f"{OUT}/logs/count_lengths/{{split}}.log",
    benchmark:
        f"{OUT}/benchmarks/count_lengths/{{split}}.tsv"
    conda:
        "../envs/protgo.yaml"
    resources:
        mem_mb=scaled(500, 20),
        runtime=scaled(5),
    params:
        method=config["resampling"]["method"],
        code=code("count_lengths"),
    script:
        "../workflow_scripts/count_lengths.py"
