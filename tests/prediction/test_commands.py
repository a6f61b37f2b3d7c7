import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from commands import protgo
from example_data import ESM, ROOT
from small_run import write_data

from protgo_lib.embedding.store import StoredEmbeddings
from protgo_lib.tables import read_tsv


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def test_the_walk_through_runs_as_written(tmp_path):
    write_data(tmp_path / "data")
    (tmp_path / "data/proteome.fasta").write_text(
        ">sp|P01308|INS_HUMAN\nGIVEQCCTSICSLYQLENYCNFVNQHLCGSHLVEALYLVCGERGFFYTPKT\n"
    )
    (tmp_path / "data/favourite.cif").write_bytes(min((tmp_path / "data/structures").iterdir()).read_bytes())
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = "".join(code_blocks("walkthrough.md", "sh"))
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)
    assert set(read_tsv(tmp_path / "project/proteome.tsv")["protein"]) == {"P01308"}
    assert len(list(tmp_path.glob("project/explained/favourite_*"))) == 3


def test_init_keeps_an_existing_config_and_comments_out_a_valid_one(tmp_path):
    protgo("init", tmp_path)
    text = (tmp_path / "config.yaml").read_text()
    assert yaml.safe_load(text) is None
    uncommented = re.sub(r"(?m)^# ", "", text.partition("\n\n")[2])
    assert yaml.safe_load(uncommented)["dataset"]["structures"] == "data/structures"
    assert "exists already" in protgo("init", tmp_path, status=1)


def test_embeddings_equal_the_pipelines_and_read_as_documented(finished, tmp_path, monkeypatch):
    protein = finished.proteins("test")[0]
    protgo("embed", finished.structure(protein), "--esm", ESM, "-o", tmp_path / "results/example/embeddings")
    monkeypatch.chdir(tmp_path)
    (recipe,), names = code_blocks("outputs.md", "python"), {}
    exec(recipe, names)
    expected = StoredEmbeddings(finished.results / "embeddings/index.parquet")[protein]
    np.testing.assert_allclose(names["embedding"], expected, atol=0.1, rtol=0.02)
    assert pd.read_parquet("results/example/embeddings/index.parquet")["protein"].tolist() == [protein]


def test_help_imports_no_heavy_library():
    program = "import sys, protgo_lib.cli.main; print(*{'torch', 'pandas', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""
