# Test scores, and the metrics on them.


rule predict_test:
    """Score the test proteins. No label is read."""
    input:
        **FEATURES,
        model=model_folder,
        split=rules.split.output.table,
    output:
        f"{OUT}/scores/{{split}}/{{model}}/seed{{seed}}.parquet",
    log:
        f"{OUT}/logs/predict_test/{{split}}/{{model}}/seed{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/predict_test/{{split}}/{{model}}/seed{{seed}}.tsv"
    conda:
        "../envs/protgo.yaml"
    threads: COMPUTE["threads"]
    resources:
        mem_mb=scaled(4000, 3),
        runtime=scaled(20, 0.02),
        gpu=GPUS,
    params:
        precision=COMPUTE["precision"],
        code=model_code("predict_test"),
    script:
        "../workflow_scripts/predict_test.py"


rule evaluate:
    """Compute every metric for one model on one split, over its seeds."""
    input:
        scores=collect(rules.predict_test.output[0], seed=SEEDS, allow_missing=True),
        split=rules.split.output.table,
        audit=rules.audit_split.output[0],
        train=rules.split.output.train,
        test=rules.split.output.test,
        terms=rules.count_terms.output[0],
        ontology=rules.read_ontology.output[0],
        subsets=lambda wildcards: local_paths(config["splits"][wildcards.split]["subsets"]),
    output:
        f"{OUT}/tables/parts/{{split}}/{{model}}.tsv",
    log:
        f"{OUT}/logs/evaluate/{{split}}/{{model}}.log",
    benchmark:
        f"{OUT}/benchmarks/evaluate/{{split}}/{{model}}.tsv"
    conda:
        "../envs/protgo.yaml"
    resources:
        mem_mb=scaled(2000, 15),
        runtime=scaled(10, 0.05),
    params:
        contents=lambda wildcards: contents(config["splits"][wildcards.split]["subsets"]),
        code=code("evaluate"),
    script:
        "../workflow_scripts/evaluate.py"


rule join_metrics:
    """Join the metrics of all splits and models."""
    input:
        collect(rules.evaluate.output[0], split=config["run"]["splits"], model=config["run"]["models"]),
    output:
        f"{OUT}/tables/metrics.tsv",
    log:
        f"{OUT}/logs/join_metrics.log",
    benchmark:
        f"{OUT}/benchmarks/join_metrics.tsv"
    localrule: True
    conda:
        "../envs/protgo.yaml"
    params:
        code=code("join_metrics"),
    script:
        "../workflow_scripts/join_metrics.py"
