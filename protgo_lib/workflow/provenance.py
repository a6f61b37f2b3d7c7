"""The record of what a run used."""

import platform
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from importlib.metadata import requires, version
from pathlib import Path
from typing import Any

from protgo_lib.files import StrPath, digest, file_sha256, read_json


def provenance(
    config: Mapping[str, Any],
    files: Sequence[str],
    downloads: Sequence[StrPath],
    ontology: StrPath,
    esm: StrPath,
) -> dict[str, Any]:
    needed = [re.split(r"[^\w-]", line)[0] for line in requires("protgo") or [] if "extra ==" not in line]
    versions = {"python": platform.python_version(), **{name: version(name) for name in ["protgo", *needed]}}
    if config["similarity"]["aligner"] == "mmseqs2" and shutil.which("mmseqs"):
        versions["mmseqs2"] = subprocess.check_output(["mmseqs", "version"], text=True).strip()
    return {
        "config": config,
        "versions": versions,
        "ontology_release": read_json(ontology)["release"],
        "esm": read_json(esm),
        "input_sha256": {path: _checksum(Path(path)) for path in files},
        "downloads": [read_json(path) for path in downloads],
    }


def _checksum(path: Path) -> str:
    if path.is_file():
        return file_sha256(path)
    return digest(
        {str(file.relative_to(path)): file_sha256(file) for file in path.rglob("*") if file.is_file()}
    )
