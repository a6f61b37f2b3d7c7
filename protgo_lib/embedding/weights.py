"""Loading ESM weights into fair-esm's modules."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

import esm
import torch
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.utils.logging import set_verbosity_error
from safetensors.torch import load_file

from protgo_lib.embedding.identity import EsmIdentity
from protgo_lib.errors import ProtgoError

ESM1B = "esm1b_t33_650M_UR50S"
# From the parameter names on the Hugging Face hub to fair-esm's.
RENAMES = {
    r"^(esm\.)?(encoder\.)?": "",
    r"embeddings\.word_embeddings": "embed_tokens",
    r"^layer\.": "layers.",
    r"attention\.self\.(q|k|v)(uery|ey|alue)": r"self_attn.\1_proj",
    r"attention\.self\.rotary_embeddings": "self_attn.rot_emb",
    r"attention\.output\.dense": "self_attn.out_proj",
    r"attention\.LayerNorm": "self_attn_layer_norm",
    r"intermediate\.dense": "fc1",
    r"output\.dense": "fc2",
    r"LayerNorm": "final_layer_norm",
    r"\.gamma$": ".weight",  # as transformers 5 saves a layer norm
    r"\.beta$": ".bias",
}


def load_esm(name: str) -> torch.nn.Module:
    """Load ESM-2 from a folder or from the hub (`facebook/esm2_*`), or ESM-1b through fair-esm."""
    try:
        if name == ESM1B:
            return esm.pretrained.load_model_and_alphabet_hub(name)[0].eval()
        config = json.loads(_file(name, "config.json").read_bytes())
        weights = load_file(_file(name, "model.safetensors"))
    # The hub client raises errors of its HTTP library, which changes between its releases.
    except Exception as error:
        cause = re.split(r"\. |\n", str(error).strip())[0] or type(error).__name__
        raise ProtgoError(
            f"cannot get the ESM weights '{name}': check the name and the network, or give a folder that "
            f"holds config.json and model.safetensors ({cause})"
        ) from error
    if config.get("position_embedding_type") != "rotary":
        raise ProtgoError(f"'{name}' is not an ESM-2 model; for ESM-1b use the name {ESM1B}")
    return _esm2(name, config, weights)


def identify(model: Any, name: str) -> EsmIdentity:
    """Fingerprint the weights themselves, so that the same model is known under any name or folder."""
    checksum = hashlib.sha256()
    for _, tensor in sorted(model.named_parameters()):
        checksum.update(tensor.detach().contiguous().numpy().data)
    return EsmIdentity(name, checksum.hexdigest(), model.embed_tokens.embedding_dim)


def _file(name: str, filename: str) -> Path:
    if Path(name).is_dir():
        return Path(name, filename)
    set_verbosity_error()  # or each retry prints two lines before the one that matters
    cached = try_to_load_from_cache(name, filename)  # first, so that compute nodes need no network
    return Path(cached if isinstance(cached, str) else hf_hub_download(name, filename))


def _esm2(name: str, config: dict, weights: dict[str, torch.Tensor]) -> torch.nn.Module:
    width, heads = config["hidden_size"], config["num_attention_heads"]
    with torch.device("meta"):  # skips a random initialisation that takes longer than the loading
        model = esm.ESM2(config["num_hidden_layers"], width, heads, token_dropout=config["token_dropout"])
    state = {}
    for key, tensor in weights.items():
        for pattern, replacement in RENAMES.items():
            key = re.sub(pattern, replacement, key, count=1)
        state[key] = tensor.float()
    for layer in range(model.num_layers):
        default = esm.rotary_embedding.RotaryEmbedding(width // heads).inv_freq
        state.setdefault(f"layers.{layer}.self_attn.rot_emb.inv_freq", default)
    model.lm_head = torch.nn.Identity()  # protgo predicts no residues
    if missing := model.load_state_dict(state, strict=False, assign=True).missing_keys:
        raise ProtgoError(f"the ESM weights '{name}' lack {missing[0]}")
    return model.eval().requires_grad_(False)
