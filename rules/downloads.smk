# Turns each `{source: ...}` of the config into a local file, with reports of what was skipped and used.

from protgo_lib.sources.downloads.plan import Plan, origin

DOWNLOADS = Plan(config, f"{OUT}/downloads")
local_paths, download_reports = DOWNLOADS.local_paths, DOWNLOADS.reports


rule pin_snapshot:
    """Fix which copy of the files that change under one URL this dataset uses."""
    output:
        f"{DOWNLOADS.folder}/snapshot.txt",
    log:
        f"{OUT}/logs/pin_snapshot.log",
    benchmark:
        f"{OUT}/benchmarks/pin_snapshot.tsv"
    localrule: True
    conda:
        "../envs/protgo.yaml"
    params:
        snapshot=config["downloads"]["snapshot"] or "",
    shell:
        'name={params.snapshot:q}; echo "${{name:-$(date -u +%F)}}" > {output:q} 2> {log:q}'


rule download_shard:
    """Bring a share of a list of structures into the cache."""
    input:
        unpack(lambda wildcards: DOWNLOADS.inputs(wildcards.download)),
        snapshot=ancient(rules.pin_snapshot.output[0]),
    output:
        temp(touch(f"{DOWNLOADS.folder}/shards/{{download}}/{SHARD}")),
    log:
        f"{OUT}/logs/download_shard/{{download}}.{SHARD}.log",
    benchmark:
        f"{OUT}/benchmarks/download_shard/{{download}}.{SHARD}.tsv"
    conda:
        "../envs/protgo.yaml"
    resources:
        mem_mb=scaled(2000),
        runtime=scaled(720),
    params:
        source=lambda wildcards: DOWNLOADS.sources[wildcards.download],
    script:
        "../workflow_scripts/download_shard.py"


rule download_source:
    """Write one source as a file that the readers take."""
    input:
        unpack(lambda wildcards: DOWNLOADS.inputs(wildcards.download)),
        shards=lambda wildcards: DOWNLOADS.shards(wildcards.download),
        snapshot=rules.pin_snapshot.output[0],
    output:
        file=f"{DOWNLOADS.folder}/files/{{download}}",
        checksums=DOWNLOADS.report("checksums"),
        skipped=DOWNLOADS.report("skipped"),
        provenance=DOWNLOADS.report("provenance"),
    log:
        f"{OUT}/logs/download_source/{{download}}.log",
    benchmark:
        f"{OUT}/benchmarks/download_source/{{download}}.tsv"
    conda:
        "../envs/protgo.yaml"
    resources:
        mem_mb=scaled(4000),
        runtime=scaled(360),
    params:
        source=lambda wildcards: DOWNLOADS.sources[wildcards.download],
        origin=lambda wildcards: origin(DOWNLOADS.sources[wildcards.download], config["downloads"]),
        contents=lambda wildcards: contents(DOWNLOADS.own_files(wildcards.download)),
        code=code("download_source"),
    script:
        "../workflow_scripts/download_source.py"
