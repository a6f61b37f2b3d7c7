from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import torch
from filelock import FileLock
from toys import TASK, toy_examples, toy_network

from protgo_lib import hardware
from protgo_lib.errors import ProtgoError
from protgo_lib.hardware import Hardware, halving_on_overflow
from protgo_lib.training.examples import StoredExamples
from protgo_lib.training.inference import probabilities
from protgo_lib.training.loop import Settings, Trainer
from protgo_lib.training.targets import Targets

CPU = Hardware(torch.device("cpu"), "fp32")
SETTINGS = Settings(4, 9, 8, 1e-2, (0.9, 0.99), 0.01, "cosine", True, "balanced", seed=0)
VOCABULARY = pd.DataFrame({"term": list("abcdef"), "ontology": TASK.ontologies})
EXAMPLES = {f"p{n}": example for n, example in enumerate(toy_examples(range(10, 70)))}


def targets(proteins):
    """A protein has term n if channel n of its embedding is positive on average."""
    rows = [
        (protein, *VOCABULARY.iloc[n])
        for protein in proteins
        for n in np.flatnonzero(EXAMPLES[protein].embedding.mean(axis=0)[:6] > 0)
    ]
    return Targets(pd.DataFrame(rows, columns=["protein", "term", "ontology"]), VOCABULARY)


TRAIN, VALID = targets(list(EXAMPLES)[:45]), targets(list(EXAMPLES)[45:])


def trainer(name="superedgego", **settings):
    lengths = [len(EXAMPLES[protein].sequence) for protein in TRAIN.proteins]
    return Trainer(toy_network(name), EXAMPLES, lengths, TRAIN, replace(SETTINGS, **settings), CPU)


def intercept_steps(training, check):
    """Call `check` with each step's proteins before it runs, and return the list of those that ran."""
    step, done = training.step, []

    def checked(batch, proteins, rate):
        check(proteins, done)
        done.append(proteins)
        return step(batch, proteins, rate)

    training.step = checked
    return done


@pytest.mark.parametrize("name", ["megago", "superedgego"])
def test_a_resumed_run_ends_as_an_unbroken_one(name, tmp_path):
    def kill_in_third_epoch(_, done):
        if len(done) == 14:
            raise KeyboardInterrupt

    unbroken, killed, resumed = trainer(name), trainer(name), trainer(name)
    curves = unbroken.fit(VALID, tmp_path / "unbroken.pt")
    intercept_steps(killed, kill_in_third_epoch)
    with pytest.raises(KeyboardInterrupt):
        killed.fit(VALID, tmp_path / "broken.pt")
    steps = intercept_steps(resumed, lambda *_: None)
    assert resumed.fit(VALID, tmp_path / "broken.pt") == curves
    assert len(steps) == 12
    torch.testing.assert_close(resumed.network.state_dict(), unbroken.network.state_dict(), atol=0, rtol=0)


def test_a_damaged_checkpoint_is_not_used(tmp_path):
    curves = trainer("mlp").fit(VALID, tmp_path / "a.pt")
    (tmp_path / "a.pt").write_bytes((tmp_path / "a.pt").read_bytes()[:2000])
    assert trainer("mlp").fit(VALID, tmp_path / "a.pt") == curves


def test_training_learns_stops_early_and_keeps_its_best_epoch(tmp_path):
    training = trainer("mlp", epochs=200, patience=5, schedule="constant")
    means = [row["valid_mean"] for row in training.fit(VALID, tmp_path / "a.pt")]
    assert len(means) == np.argmax(means) + 1 + 5
    judged = VALID.judge(probabilities(training.network, [EXAMPLES[p] for p in VALID.proteins], CPU))
    assert judged[["fmax", "aupr_macro"]].mean(axis=None) == pytest.approx(max(means))
    assert max(means) > means[0] + 0.05


def test_a_protein_adds_no_loss_where_it_has_no_label():
    labels = pd.DataFrame({"protein": ["x", "y"], "term": ["a", "e"], "ontology": ["MF", "BP"]})
    logits = torch.zeros(2, 6, requires_grad=True)
    Targets(labels, VOCABULARY).objective(["x", "y"], CPU.device)(logits).backward()
    assert logits.grad.sign().tolist() == [[-1, 1, 1, 1, 0, 0], [0, 0, 0, 0, -1, 1]]


def test_condensed_proteins_score_as_whole_ones():
    stored = StoredExamples({}, {name: example.embedding for name, example in EXAMPLES.items()}, {})
    scores = [
        probabilities(toy_network("mlp"), e.values(), CPU) for e in (EXAMPLES, stored.condensed(EXAMPLES))
    ]
    np.testing.assert_allclose(*scores, atol=1e-5)


def test_a_non_finite_loss_stops_training(tmp_path):
    with pytest.raises(ProtgoError, match=r"loss became (nan|inf).*learning_rate"):
        trainer(learning_rate=1e30).fit(VALID, tmp_path / "a.pt")


def overflow_above(limit):
    def check(items, *_):
        if len(items) > limit:
            raise torch.OutOfMemoryError
        return items

    return check


def test_running_out_of_memory_shrinks_the_batch_and_loses_no_protein():
    training = trainer()
    steps = intercept_steps(training, overflow_above(5))
    training.run_epoch(0)
    assert sorted(protein for step in steps for protein in step) == sorted(TRAIN.proteins)
    assert halving_on_overflow(overflow_above(2), [1, 2, 3, 4, 5]) == [[1, 2], [3], [4, 5]]
    with pytest.raises(ProtgoError, match="too little memory"):
        halving_on_overflow(overflow_above(0), [1, 2])


def test_jobs_take_different_gpus(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(
        torch.cuda, "get_device_properties", lambda index: SimpleNamespace(uuid=f"card{index}")
    )
    claims = [hardware._claim_gpu.__wrapped__() for _ in range(2)]
    assert [index for index, _ in claims] == [0, 1]
    assert all(isinstance(lock, FileLock) for _, lock in claims)


@pytest.mark.parametrize(("has_bf16", "precision"), [(True, "bf16"), (False, "fp32")])
def test_bf16_is_chosen_only_where_it_is_fast(monkeypatch, has_bf16, precision):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: has_bf16)
    assert hardware.choose_hardware("cpu").precision == precision
