import json
import re
import subprocess
import sys

import pandas as pd
import pytest
from example_data import ESM, ROOT
from small_run import MODELS

from protgo_lib.tables import read_tsv

METRICS = {"fmax", "fmax_micro", "aupr_macro", "aupr_micro", "auc_micro", "smin", "smin_normalized"}


def test_every_model_has_every_metric_in_every_ontology(finished):
    table = read_tsv(finished.results / "tables/metrics.tsv", numeric=["value"])
    assert list(table)[:6] == ["split", "model", "ontology", "subset", "metric", "value"]
    found = table[table["subset"] == "all"].groupby(["model", "ontology"])["metric"].agg(set)
    assert set(found.index) == {(model, ontology) for model in MODELS for ontology in ("MF", "BP", "CC")}
    assert all(metrics >= METRICS for metrics in found)
    assert table.loc[table["metric"] != "smin", "value"].between(0, 1).all()


def test_provenance_names_the_weights_and_inputs(finished):
    record = json.loads((finished.results / "provenance.json").read_bytes())
    assert record["esm"]["name"] == ESM
    assert set(record["input_sha256"]) == {"data/structures", "data/labels.tsv", "data/go-basic.obo.gz"}


def test_test_labels_change_no_model(finished, run):
    labels = pd.read_csv(run.folder / "data/labels.tsv", sep="\t")
    tested = labels["protein"].isin(run.proteins("test"))
    labels.loc[tested, "term"] = labels.loc[tested, "term"].to_numpy()[::-1]
    labels.to_csv(run.folder / "data/labels.tsv", sep="\t", index=False)
    output = run.complete(*(f"results/small/models/id30/{model}" for model in MODELS))

    assert output.count("rule train:") == len(MODELS)
    before, after = (pd.read_parquet(r.results / "labels/id30/test.parquet") for r in (finished, run))
    assert not before.equals(after)
    for model in MODELS:  # the manifest holds the checksum of every other file
        assert (run.model(model) / "model.json").read_text() == (
            finished.model(model) / "model.json"
        ).read_text()


def test_further_seeds_give_a_spread_and_leave_the_first_model(run):
    run.configure(run={"models": ["superedgego"], "seeds": [0, 1]})
    assert "rule train:" not in run.complete()
    table = read_tsv(run.results / "tables/metrics.tsv", numeric=["sd", "seeds"])
    assert (table["seeds"] == 2).all()
    assert table["sd"].max() > 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"training": {"learning_rte": 0.1}}, "'training.learning_rte'; did you mean 'learning_rate'?"),
        (
            {"models": {"megago": {"options": {"seed": 4}}}},
            "'models.megago.options.seed'; did you mean 'seeds'?",
        ),
        ({"run": {"models": ["MegaGO"]}}, "did you mean 'megago'?"),
        ({"dataset": {"labels": "data/lables.tsv"}}, "data/lables.tsv"),
    ],
)
def test_a_mistake_in_the_config_is_named_before_any_job(run, change, message):
    run.configure(**change)
    output = run.complete(status=1)
    assert message in output
    assert "Traceback" not in output
    assert "Execute" not in output


def test_only_jobs_that_run_a_network_ask_for_a_gpu(run):
    run.configure(compute={"device": "auto"})
    jobs = re.findall(r"rule (\w+):.*?resources: (.*?)\n", run.complete("--dry-run", "--forceall"), re.DOTALL)
    assert {rule for rule, resources in jobs if "gpu=1" in resources} == {"embed", "train", "predict_test"}


def test_only_jobs_that_run_a_network_import_torch():
    with_network = {"fetch_esm", "embed", "train", "predict_test", "annotate_shard"}
    scripts = [path for path in ROOT.glob("workflow_scripts/*.py") if path.stem not in with_network]
    modules = {name for path in scripts for name in re.findall(r"from (protgo_lib\S+)", path.read_text())}
    program = f"import sys, protgo_lib.workflow.config, {', '.join(modules)}; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


def test_the_conda_environments_have_the_tested_versions():
    locked = set((ROOT / "envs/requirements.lock").read_text().split())
    pinned = {pin for path in ROOT.glob("envs/*.yaml") for pin in re.findall(r"\S+==\S+", path.read_text())}
    assert pinned and pinned <= locked
