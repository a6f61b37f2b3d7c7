"""Which language model made an embedding."""

import json
from dataclasses import dataclass
from pathlib import Path

from protgo_lib.files import StrPath


@dataclass(frozen=True)
class EsmIdentity:
    name: str  # on the hub, or a folder
    checksum: str  # of the weights
    width: int

    @classmethod
    def from_json(cls, path: StrPath) -> "EsmIdentity":
        return cls(**json.loads(Path(path).read_bytes()))
