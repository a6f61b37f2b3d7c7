# Training. The first seed's model is the one under models/; the others go to replicates/.

FEATURES = {
    "proteins": rules.read_proteins.output.proteins,
    "embeddings": rules.index_embeddings.output[0],
    "graphs": all_shards(rules.build_graphs.output[0]) + all_shards(rules.embed.output.graphs),
}


rule train:
    """Fit a model to the training proteins, stopping early on the validation proteins."""
    input:
        **FEATURES,
        esm=rules.fetch_esm.output[0],
        ontology=rules.read_ontology.output[0],
        terms=rules.count_terms.output[0],
        train=rules.split.output.train,
        valid=rules.split.output.valid,
    output:
        model=directory(f"{OUT}/models/{{split}}/{{model}}"),
        curves=f"{OUT}/curves/{{split}}/{{model}}.tsv",
    log:
        f"{OUT}/logs/train/{{split}}/{{model}}.log",
    benchmark:
        f"{OUT}/benchmarks/train/{{split}}/{{model}}.tsv"
    conda:
        "../envs/protgo.yaml"
    threads: COMPUTE["threads"]
    resources:
        mem_mb=scaled(8000, 3),
        runtime=scaled(120, 0.5, limit=1440),
        gpu=GPUS,
    params:
        model=lambda wildcards: config["models"][wildcards.model],
        seed=lambda wildcards: int(wildcards.get("seed", SEEDS[0])),
        contacts=config["contacts"],
        precision=COMPUTE["precision"],
        code=model_code("train"),
    script:
        "../workflow_scripts/train.py"


use rule train as train_replicate with:
    output:
        model=directory(f"{OUT}/replicates/{{split}}/{{model}}/seed{{seed}}"),
        curves=f"{OUT}/curves/{{split}}/{{model}}/seed{{seed}}.tsv",
    log:
        f"{OUT}/logs/train/{{split}}/{{model}}/seed{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/train/{{split}}/{{model}}/seed{{seed}}.tsv"
