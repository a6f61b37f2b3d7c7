"""The command line and the Python API, each from the start of its process to its end."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from unittest import mock

from protgo_lib.training.manifest import read_manifest

PROTGO = [sys.executable, "-c", "from protgo_lib.cli.main import main; main()"]
API = [sys.executable, "-c", "import sys, protgo_lib; protgo_lib.predict(*sys.argv[1:])"]


def time_annotation(inputs: str, model: str) -> Iterator[dict[str, object]]:
    """Run `protgo predict` in this process, and set its whole time against the part spent in ESM alone."""
    start, in_esm = time.perf_counter(), []
    from protgo_lib.cli.main import main
    from protgo_lib.embedding.encoder import Encoder

    def timed(encoder: Encoder, sequences: Sequence[str], embed: Any = Encoder.embed) -> Any:
        before = time.perf_counter()
        embeddings = embed(encoder, sequences)
        in_esm.append(time.perf_counter() - before)
        return embeddings

    with tempfile.TemporaryDirectory() as folder, mock.patch.object(Encoder, "embed", timed):
        main(["predict", model, inputs, "-o", f"{folder}/p.tsv"], standalone_mode=False)
    total, peak_kb = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    yield {"seconds": total, "in_esm": sum(in_esm), "ratio": total / sum(in_esm), "peak_mb": peak_kb // 1024}


def time_commands(inputs: str, models: Sequence[str]) -> Iterator[dict[str, object]]:
    with tempfile.TemporaryDirectory() as folder:
        esm = read_manifest(models[0])["esm"]["name"]
        commands = {
            "--help": [*PROTGO, "--help"],
            "embed": [*PROTGO, "embed", inputs, "--esm", esm, "-o", folder],
        }
        for model in models:
            commands[f"predict {Path(model).name}"] = [
                *PROTGO,
                "predict",
                model,
                inputs,
                "-o",
                f"{folder}/p.tsv",
            ]
            commands[f"API {Path(model).name}"] = [*API, model, inputs]
        for name, command in commands.items():
            start = time.perf_counter()
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
            if status:
                raise RuntimeError(f"{name} failed")
            yield {
                "command": name,
                "seconds": time.perf_counter() - start,
                "peak_mb": usage.ru_maxrss // 1024,
            }
