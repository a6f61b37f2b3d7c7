# Turns each `{source: ...}` of the config into a local file, with reports of what was skipped and used.

from protgo_lib.sources.downloads.plan import ENTRY_SOURCES, FILE_OPTIONS, find_sources, origin, output_name

DOWNLOADS = f"{OUT}/downloads"
SOURCES = find_sources([config["dataset"], config["splits"]])
DOWNLOAD_REPORTS = {
    "skipped": DOWNLOADS + "/reports/{download}.skipped.tsv",
    "provenance": DOWNLOADS + "/reports/{download}.provenance.json",
}


def local_paths(file):
    """Return the paths that stand for a file of the config, or for a list of them."""
    if isinstance(file, list):
        return [path for item in file for path in local_paths(item)]
    return [file if isinstance(file, str) else f"{DOWNLOADS}/files/{output_name(file)}"]


def download_reports(kind):
    """Return the "skipped" or "provenance" report of every source that this run uses."""
    splits = [config["splits"][name] for name in config["run"]["splits"]]
    return expand(DOWNLOAD_REPORTS[kind], download=list(find_sources([config["dataset"], splits])))


def source_inputs(wildcards):
    source = SOURCES[wildcards.download]
    return {option: local_paths(source[option]) for option in FILE_OPTIONS if option in source}


def source_shards(wildcards):
    shards = config["downloads"]["shards"] if SOURCES[wildcards.download]["source"] in ENTRY_SOURCES else 0
    return [f"{DOWNLOADS}/shards/{wildcards.download}/{shard}-of-{shards}" for shard in range(shards)]


localrules:
    download,
    pin_snapshot,


rule download:
    """Fetch everything that the dataset needs, and no more: for a machine that has the network."""
    input:
        download_reports("provenance"),


rule pin_snapshot:
    """Fix which copy of the files that change under one URL this dataset uses."""
    output:
        f"{DOWNLOADS}/snapshot.txt",
    log:
        f"{OUT}/logs/pin_snapshot.log",
    benchmark:
        f"{OUT}/benchmarks/pin_snapshot.tsv"
    conda:
        "../envs/protgo.yaml"
    params:
        snapshot=config["downloads"]["snapshot"] or "",
    shell:
        'name={params.snapshot:q}; echo "${{name:-$(date -u +%F)}}" > {output:q} 2> {log:q}'


rule download_shard:
    """Bring a share of a list of structures into the cache."""
    input:
        unpack(source_inputs),
        snapshot=ancient(rules.pin_snapshot.output[0]),
    output:
        temp(touch(DOWNLOADS + r"/shards/{download}/{shard,\d+}-of-{shards,\d+}")),
    log:
        f"{OUT}/logs/download_shard/{{download}}.{{shard}}-of-{{shards}}.log",
    benchmark:
        f"{OUT}/benchmarks/download_shard/{{download}}.{{shard}}-of-{{shards}}.tsv"
    conda:
        "../envs/protgo.yaml"
    params:
        source=lambda wildcards: SOURCES[wildcards.download],
    script:
        "../workflow_scripts/download_shard.py"


rule download_source:
    """Write one source as a file that the readers take."""
    input:
        unpack(source_inputs),
        shards=source_shards,
        snapshot=rules.pin_snapshot.output[0],
    output:
        file=DOWNLOADS + "/files/{download}",
        checksums=DOWNLOADS + "/reports/{download}.checksums.tsv",
        skipped=DOWNLOAD_REPORTS["skipped"],
        provenance=DOWNLOAD_REPORTS["provenance"],
    log:
        f"{OUT}/logs/download_source/{{download}}.log",
    benchmark:
        f"{OUT}/benchmarks/download_source/{{download}}.tsv"
    conda:
        "../envs/protgo.yaml"
    params:
        source=lambda wildcards: SOURCES[wildcards.download],
        origin=lambda wildcards: origin(SOURCES[wildcards.download], config["downloads"]),
        code=code("download_source"),
    script:
        "../workflow_scripts/download_source.py"
