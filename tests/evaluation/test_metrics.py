import numpy as np
import pandas as pd
import pytest
from cafaeval.evaluation import cafa_eval
from sklearn.metrics import average_precision_score, f1_score, precision_score, recall_score, roc_auc_score
from toys import random_annotations, write_random_obo

from protgo_lib.evaluation.metrics import Scorecard, Truth
from protgo_lib.ontology.graph import GeneOntology
from protgo_lib.ontology.information import term_table
from protgo_lib.ontology.labels import propagate

THRESHOLDS = (np.arange(1, 100) / 100).astype(np.float32)


@pytest.fixture(params=range(6))
def case(request, tmp_path):
    """Random predictions with ties, proteins without any, and terms without a positive."""
    rng = np.random.default_rng(request.param)
    _, *terms = write_random_obo(tmp_path / "go.obo", rng, size=40)["MF"]
    go = GeneOntology.from_obo(tmp_path / "go.obo")
    training = propagate(random_annotations(rng, [f"t{n}" for n in range(60)], terms), go)
    labels = propagate(random_annotations(rng, [f"p{n}" for n in range(15)], terms), go)
    vocabulary = term_table(training, go, min_count=3).query("in_vocabulary == 1")
    truth = Truth.of(labels, vocabulary, training, go)
    shape = (15, len(vocabulary))
    levels = rng.integers(0, 10, shape) + 10 * truth.matrix[:, truth.in_vocabulary] * (
        rng.random(shape) < 0.5
    )
    scores = ((levels / 20 + 0.005) * (rng.random(shape) < 0.6)).astype(np.float32)
    scores[:2] = 0
    card = Scorecard(truth, scores, vocabulary["term"].tolist(), go)
    return labels, pd.DataFrame(scores, truth.proteins, vocabulary["term"]), truth, card


def test_fmax_and_smin_match_cafaeval(case, tmp_path):
    labels, scores, truth, card = case
    (tmp_path / "predictions").mkdir()
    scores.stack().loc[lambda s: s > 0].to_csv(tmp_path / "predictions/a.tsv", sep="\t", header=False)
    labels[["protein", "term"]].to_csv(tmp_path / "truth.tsv", sep="\t", header=False, index=False)
    pd.Series(truth.accretion, truth.terms).to_csv(tmp_path / "ia.tsv", sep="\t", header=False)
    paths = (str(tmp_path / name) for name in ("go.obo", "predictions", "truth.tsv", "ia.tsv"))
    table, _ = cafa_eval(*paths, no_orphans=True, th_step=0.01, n_cpu=1)
    ours = card.metrics(np.arange(15), threshold=0.4)
    at_threshold = table.iloc[39]
    assert ours["fmax"] == pytest.approx(table["f"].max())
    assert ours["smin"] == pytest.approx(table["s_w"].min())
    assert (ours["f_at_threshold"], ours["coverage"]) == pytest.approx(
        (at_threshold["f"], at_threshold["cov"])
    )


@pytest.mark.parametrize("rows", [np.arange(15), np.arange(1, 15, 2)])
def test_vocabulary_metrics_match_scikit_learn_and_plain_loops(case, rows):
    _, _, truth, card = case
    scores, true, ours = card.scores[rows], card.matrix[rows], card.metrics(rows)
    seen = true.any(axis=0)
    assert ours["aupr_macro"] == pytest.approx(average_precision_score(true[:, seen], scores[:, seen]))
    assert ours["aupr_micro"] == pytest.approx(average_precision_score(true, scores, average="micro"))
    assert ours["auc_micro"] == pytest.approx(roc_auc_score(true, scores, average="micro"))

    ic = truth.ic[truth.in_vocabulary]
    pooled, per_protein, distances = [], [], []
    for called in (scores >= threshold for threshold in THRESHOLDS[::5]):  # the scores step by 0.05
        with_true = true @ ic > 0
        union = ((called | true) @ ic)[with_true]
        distances.append(
            np.hypot(*(((part @ ic)[with_true] / union).mean() for part in (true & ~called, called & ~true)))
        )
        if (with_call := called.any(axis=1)).any():
            precision = precision_score(true[with_call], called[with_call], average="samples")
            recall = recall_score(true[true.any(axis=1)], called[true.any(axis=1)], average="samples")
            per_protein.append(2 * precision * recall / (precision + recall))
            pooled.append(f1_score(true, called, average="micro"))
    assert ours["fmax_micro"] == pytest.approx(max(pooled))
    assert ours["fmax_vocabulary"] == pytest.approx(max(per_protein))
    assert ours["smin_normalized"] == pytest.approx(min(distances))
