# Per-residue ESM embeddings. The store lies outside Snakemake's outputs, so a rerun embeds only new sequences.

ESM = config["embedding"]["model"]


rule fetch_esm:
    """Download the ESM weights, and record which they are."""
    output:
        f"{OUT}/embeddings/esm.json",
    log:
        f"{OUT}/logs/fetch_esm.log",
    benchmark:
        f"{OUT}/benchmarks/fetch_esm.tsv"
    localrule: True
    conda:
        "../envs/protgo.yaml"
    params:
        model=ESM,
        contents=contents([ESM]),
        code=code("fetch_esm"),
    script:
        "../workflow_scripts/fetch_esm.py"


rule embed:
    """Embed a share of the sequences, and predict contacts for those that have no structure."""
    input:
        proteins=rules.read_proteins.output.proteins,
        esm=rules.fetch_esm.output[0],
    output:
        index=f"{OUT}/embeddings/parts/{SHARD}.parquet",
        graphs=f"{OUT}/graphs/predicted/{SHARD}.parquet",
    log:
        f"{OUT}/logs/embed/{SHARD}.log",
    benchmark:
        f"{OUT}/benchmarks/embed/{SHARD}.tsv"
    conda:
        "../envs/protgo.yaml"
    threads: COMPUTE["threads"]
    resources:
        mem_mb=scaled(8000, 2),
        runtime=scaled(60, 0.5, limit=1440),
        gpu=GPUS,
    params:
        store=config["embedding"]["store"],
        precision=COMPUTE["precision"],
        code=code("embed"),
    script:
        "../workflow_scripts/embed.py"


rule index_embeddings:
    """List where in the store each protein's embedding lies."""
    input:
        all_shards(rules.embed.output.index),
    output:
        f"{OUT}/embeddings/index.parquet",
    log:
        f"{OUT}/logs/index_embeddings.log",
    benchmark:
        f"{OUT}/benchmarks/index_embeddings.tsv"
    conda:
        "../envs/protgo.yaml"
    resources:
        mem_mb=scaled(500, 20),
        runtime=scaled(5),
    params:
        code=code("index_embeddings"),
    script:
        "../workflow_scripts/index_embeddings.py"
