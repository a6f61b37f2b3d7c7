# Structures and sequences in; one table of proteins and their contact graphs out.


rule read_proteins:
    """Read every structure, sequence and contact map."""
    input:
        structures=local_paths(DATASET["structures"]),
        listed=local_paths(DATASET["proteins"]),
    output:
        proteins=f"{OUT}/proteins.parquet",
        skipped=f"{OUT}/skipped/proteins.tsv",
    log:
        f"{OUT}/logs/read_proteins.log",
    benchmark:
        f"{OUT}/benchmarks/read_proteins.tsv"
    conda:
        "../envs/protgo.yaml"
    threads: COMPUTE["threads"]
    resources:
        mem_mb=scaled(4000),
        runtime=scaled(60, 0.02),
    params:
        min_length=DATASET["min_length"],
        contents=contents([*DATASET["structures"], *DATASET["proteins"]]),
        code=code("read_proteins"),
    script:
        "../workflow_scripts/read_proteins.py"


rule build_graphs:
    """Connect the residues whose C-alpha atoms lie within the cutoff."""
    input:
        proteins=rules.read_proteins.output.proteins,
    output:
        f"{OUT}/graphs/{SHARD}.parquet",
    log:
        f"{OUT}/logs/build_graphs/{SHARD}.log",
    benchmark:
        f"{OUT}/benchmarks/build_graphs/{SHARD}.tsv"
    conda:
        "../envs/protgo.yaml"
    resources:
        mem_mb=scaled(1000, 2),
        runtime=scaled(10, 0.05),
    params:
        contacts=config["contacts"],
        code=code("build_graphs"),
    script:
        "../workflow_scripts/build_graphs.py"
