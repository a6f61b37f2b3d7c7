"""ESM-2 embedding into the Parquet store, against fair-esm and transformers, which write nothing."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import esm
import torch
import transformers

from benchmarks.measuring import Row, samples, seconds
from protgo_lib.embedding.encoder import Encoder
from protgo_lib.embedding.store import EmbeddingStore
from protgo_lib.embedding.weights import load_esm
from protgo_lib.grouping import groups_of_size
from protgo_lib.hardware import Hardware
from protgo_lib.proteins.protein import Protein

BATCH_TOKENS = {"cpu": (512, 1024, 4096), "cuda": (4096, 16_384, 65_536)}
ALPHABET = esm.Alphabet.from_architecture("ESM-1b")
Forward = Callable[[torch.Tensor], torch.Tensor]


def compare_embedding(
    proteins: Sequence[Protein], name: str, hardware: Hardware, residues: int, repeats: int
) -> Iterator[Row]:
    """Each peer gets length-sorted batches of its best size; transformers also gets protgo's precision."""
    encoder, plain = Encoder.load(name, hardware), load_esm(name).to(hardware.device)
    transformers.logging.set_verbosity_error()
    hub = transformers.EsmModel.from_pretrained(name, add_pooling_layer=False, attn_implementation="sdpa")
    torch.nn.Module.to(hub, hardware.device, hardware.dtype)
    last = hub.config.num_hidden_layers
    peers: dict[str, Forward] = {
        "fair-esm": lambda tokens: plain(tokens, repr_layers=[last])["representations"][last],
        "transformers": lambda tokens: hub(tokens, tokens != ALPHABET.padding_idx).last_hidden_state,
    }
    for lengths, chosen in samples(proteins):
        sequences = next(groups_of_size(dict.fromkeys(p.sequence for p in chosen), len, residues))
        contenders = {"protgo": partial(_into_store, encoder, sequences)}
        encoder.embed(sequences[:4])
        for peer, forward in peers.items():
            sizes = BATCH_TOKENS[hardware.device.type]
            tried = {str(size): partial(_in_batches, forward, sequences, size, hardware) for size in sizes}
            contenders[peer] = tried[min((times := seconds(tried, 1)), key=times.__getitem__)]
        times = seconds(contenders, repeats)
        yield {
            "lengths": lengths,
            "residues_per_s": sum(map(len, sequences)) / times["protgo"],
            **{f"ratio_to_{peer}": times[peer] / times["protgo"] for peer in peers},
        }


def _into_store(encoder: Encoder, sequences: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        store = EmbeddingStore(folder, encoder.identity, encoder.hardware.precision)
        store.ensure({sequence: sequence for sequence in sequences}, encoder.embed)


@torch.inference_mode()
def _in_batches(forward: Forward, sequences: list[str], batch_tokens: int, hardware: Hardware) -> None:
    for group in groups_of_size(sorted(sequences, key=len), len, batch_tokens):
        tokens = ALPHABET.get_batch_converter()([("", sequence) for sequence in group])[2]
        forward(tokens.to(hardware.device)).cpu()
