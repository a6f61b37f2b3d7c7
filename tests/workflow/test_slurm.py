import os
import shutil
import subprocess
import sys

import pytest
from example_data import ROOT
from small_run import SmallRun

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("slurmd") or os.geteuid(), reason="needs root, slurm-wlm and munge"),
]


def test_slurm_gives_the_same_tables_and_only_networks_ask_for_a_gpu(finished, tmp_path):
    run = SmallRun.create(tmp_path)
    run.configure(compute={"device": "auto"})
    script = f"{sys.executable} -m snakemake --profile config/profiles/slurm"
    script += " --slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2"
    script += " && squeue --states all --noheader --format '%k %b' > requests.txt"
    subprocess.run([ROOT / "tests/workflow/with_slurm.sh", "sh", "-c", script], cwd=tmp_path, check=True)
    table = "tables/metrics.tsv"
    assert (run.results / table).read_text() == (finished.results / table).read_text()
    requests = (tmp_path / "requests.txt").read_text().splitlines()
    with_gpu = {line.removeprefix("rule_").partition("_wildcards")[0] for line in requests if "gpu" in line}
    assert with_gpu == {"embed", "train", "predict_test"}
