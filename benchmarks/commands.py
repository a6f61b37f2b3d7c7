"""The command line and the Python API, each from the start of its process to its end."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from protgo_lib.training.manifest import read_manifest

PROTGO = [sys.executable, "-c", "from protgo_lib.cli.main import main; main()"]
API = [sys.executable, "-c", "import sys, protgo_lib; protgo_lib.predict(*sys.argv[1:])"]


def time_commands(inputs: str, models: Sequence[str], api: bool) -> Iterator[dict[str, object]]:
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
            if api:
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
