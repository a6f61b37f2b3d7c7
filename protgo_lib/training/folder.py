"""The model folder: JSON and safetensors, with checksums. docs/outputs.md describes it."""

import json
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
import safetensors.numpy
import safetensors.torch

from protgo_lib.embedding.identity import EsmIdentity
from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath, atomic_path, digest, file_sha256, write_json
from protgo_lib.ontology.graph import GeneOntology
from protgo_lib.proteins.graphs import ContactRule
from protgo_lib.training.model import Members, TrainedModel
from protgo_lib.training.reference import Reference

FORMAT_VERSION = 1
MANIFEST = "model.json"


def save_model(model: TrainedModel, path: StrPath) -> None:
    reference = model.reference
    with atomic_path(path) as folder:
        write_json(folder / "terms.json", model.vocabulary.to_dict("list"))
        write_json(folder / "ontology.json", model.go.to_dict())
        write_json(
            folder / "reference.json", {"proteins": reference.proteins, "sequences": reference.sequences}
        )
        # Written as bytes, since safetensors' own writer makes files that only their owner can read.
        (folder / "reference.safetensors").write_bytes(safetensors.numpy.save({"means": reference.means}))
        (folder / "weights.safetensors").write_bytes(safetensors.torch.save(model.network.state_dict()))
        manifest = {
            "format_version": FORMAT_VERSION,
            "written_by": f"protgo {version('protgo')}",
            **{name: getattr(model, name) for name in ("architecture", "options", "training", "thresholds")},
            "esm": asdict(model.esm),
            "contacts": asdict(model.contacts),
            "sha256": {file.name: file_sha256(file) for file in sorted(folder.iterdir())},
        }
        write_json(folder / MANIFEST, manifest)


def read_model(path: StrPath) -> TrainedModel:
    folder = Path(path)
    if not (folder / MANIFEST).is_file():
        found = "has no " + MANIFEST if folder.is_dir() else "is not a folder"
        raise ProtgoError(f"{folder} {found}; give a model folder such as results/example/models/id30/megago")
    try:
        manifest = _json(folder / MANIFEST)
        if manifest["format_version"] > FORMAT_VERSION:
            raise ProtgoError(
                f"{folder} has model format {manifest['format_version']}, and this protgo reads up to "
                f"{FORMAT_VERSION}; upgrade protgo"
            )
        for name, checksum in manifest["sha256"].items():
            if file_sha256(folder / Path(name).name) != checksum:
                raise ValueError(f"{name} does not match its checksum")
        return _assemble(folder, manifest)
    except (OSError, ValueError, KeyError, TypeError, RuntimeError) as error:
        cause = f"{MANIFEST} lacks {error}" if isinstance(error, KeyError) else str(error).partition("\n")[0]
        raise ProtgoError(f"the model in {folder} is damaged: {cause}") from error


def model_fingerprint(path: StrPath) -> str:
    return digest(_json(Path(path, MANIFEST)))


def _assemble(folder: Path, manifest: dict[str, Any]) -> TrainedModel:
    esm, vocabulary = EsmIdentity(**manifest["esm"]), pd.DataFrame(_json(folder / "terms.json"))
    architecture, options, training = manifest["architecture"], manifest["options"], manifest["training"]
    network = Members(architecture, options, esm.width, vocabulary, training["shared_trunk"])
    network.load_state_dict(safetensors.torch.load_file(folder / "weights.safetensors"))
    means = safetensors.numpy.load_file(folder / "reference.safetensors")["means"]
    return TrainedModel(
        architecture,
        options,
        training,
        esm,
        ContactRule(**manifest["contacts"]),
        vocabulary,
        {ontology: float(manifest["thresholds"][ontology]) for ontology in vocabulary["ontology"].unique()},
        GeneOntology.from_dict(_json(folder / "ontology.json")),
        network.eval().requires_grad_(False),
        Reference(**_json(folder / "reference.json"), means=means),
    )


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())
