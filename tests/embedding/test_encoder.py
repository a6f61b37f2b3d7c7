import argparse
import copy
from itertools import pairwise

import esm
import numpy as np
import pytest
import torch
from example_data import ESM
from toys import random_sequence
from transformers import EsmModel

from protgo_lib.embedding.encoder import Encoder
from protgo_lib.embedding.identity import EsmIdentity
from protgo_lib.embedding.weights import load_esm
from protgo_lib.embedding.windows import WINDOW, windows
from protgo_lib.errors import ProtgoError
from protgo_lib.hardware import Hardware
from protgo_lib.proteins.contacts import contact_pairs

FP32, BF16 = (Hardware(torch.device("cpu"), precision) for precision in ("fp32", "bf16"))
ALPHABET = esm.Alphabet.from_architecture("ESM-1b")


@pytest.fixture(scope="module")
def plain():
    return load_esm(ESM)


@pytest.fixture(scope="module")
def encoder():
    return Encoder.load(ESM, FP32)


@pytest.fixture(scope="module")
def sequences(example_proteins):
    return [protein.sequence for protein in example_proteins[:8]] + ["MXUOBZK"]


def tokens_of(sequence):
    return ALPHABET.get_batch_converter()([("", sequence)])[2]


@torch.no_grad()
def plain_embedding(model, sequence):
    last = len(model.layers)
    return model(tokens_of(sequence), repr_layers=[last])["representations"][last][0, 1:-1].numpy()


def test_embeddings_match_fair_esm(plain, encoder, sequences):
    for sequence, embedding in zip(sequences, encoder.embed(sequences), strict=True):
        np.testing.assert_allclose(embedding, plain_embedding(plain, sequence), atol=1e-3, rtol=1e-3)


def test_bf16_embeddings_stay_close(plain, sequences):
    sequences = sorted(sequences, key=len)[:3]  # emulated bf16 is slow
    ours = np.concatenate(Encoder.load(ESM, BF16).embed(sequences)).astype(np.float32)
    exact = np.concatenate([plain_embedding(plain, sequence) for sequence in sequences])
    assert torch.cosine_similarity(torch.tensor(ours), torch.tensor(exact)).mean() >= 0.999


@torch.no_grad()
def test_embeddings_match_transformers(encoder, sequences):
    """The oracle above shares our loader of the weights, and this one does not."""
    model = EsmModel.from_pretrained(ESM, add_pooling_layer=False)
    for sequence, embedding in zip(sequences[:2], encoder.embed(sequences[:2]), strict=True):
        tokens = tokens_of(sequence)
        states = model(tokens, attention_mask=torch.ones_like(tokens)).last_hidden_state
        np.testing.assert_allclose(embedding, states[0, 1:-1], atol=2e-3, rtol=1e-3)


def test_a_folder_saved_by_transformers_holds_the_same_weights(encoder, tmp_path):
    EsmModel.from_pretrained(ESM, add_pooling_layer=False).save_pretrained(tmp_path)
    assert Encoder.load(str(tmp_path), FP32).identity.checksum == encoder.identity.checksum


def test_the_esm1b_architecture_matches_fair_esm(sequences):
    torch.manual_seed(0)
    sizes = {"layers": 2, "embed_dim": 32, "ffn_embed_dim": 64, "attention_heads": 4, "max_positions": 1024}
    arguments = argparse.Namespace(
        arch="roberta_large", token_dropout=True, emb_layer_norm_before=True, **sizes
    )
    model = esm.ProteinBertModel(arguments, ALPHABET).eval()
    ours = Encoder(copy.deepcopy(model), "random", FP32).embed(sequences)
    for sequence, embedding in zip(sequences, ours, strict=True):
        np.testing.assert_allclose(embedding, plain_embedding(model, sequence), atol=2e-3, rtol=1e-3)


@pytest.mark.parametrize("length", [1, 1022, 1023, 1788, 1789, 35_991])
def test_windows_keep_each_residue_once_and_away_from_cut_ends(length):
    parts = windows(length)
    assert [n for w in parts for n in range(w.keep_start, w.keep_stop)] == list(range(length))
    assert all(0 <= w.start < w.stop <= min(length, w.start + WINDOW) for w in parts)
    assert all(
        left.stop - left.keep_stop >= 127 <= right.keep_start - right.start for left, right in pairwise(parts)
    )


def test_a_long_protein_is_embedded_whole(plain, encoder):
    sequence = random_sequence(np.random.default_rng(0), 1300)
    (embedding,) = encoder.embed([sequence])
    assert len(embedding) == 1300
    np.testing.assert_allclose(
        embedding[-500:], plain_embedding(plain, sequence[-WINDOW:])[-500:], atol=2e-3, rtol=1e-3
    )
    same, contacts = encoder.embed_with_contacts(sequence)
    np.testing.assert_allclose(same, embedding, atol=2e-3, rtol=1e-3)
    assert {(i, i + 1) for i in range(1299)} <= set(zip(*contacts.tolist(), strict=True))


def test_contact_scores_match_fair_esm(plain, encoder, sequences):
    expected = plain.predict_contacts(tokens_of(sequences[0]))[0]
    ours = (encoder.states_and_contact_logits(sequences[0])[1] + plain.contact_head.regression.bias).sigmoid()
    torch.testing.assert_close(ours, expected, atol=1e-3, rtol=1e-3)


def test_predicted_graphs_are_as_dense_as_real_ones(encoder, example_proteins):
    proteins = example_proteins[:12]
    real = sum(contact_pairs(p.coordinates, cutoff=10, frame_share=0.5).shape[1] for p in proteins)
    assert sum(encoder.embed_with_contacts(p.sequence)[1].shape[1] for p in proteins) == pytest.approx(
        real, rel=0.15
    )


def test_other_weights_are_refused():
    with pytest.raises(ProtgoError, match="differ from those used before"):
        Encoder.restore(EsmIdentity(ESM, "0" * 64, 320), FP32)
