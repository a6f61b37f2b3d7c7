"""Which language model made an embedding."""

from dataclasses import dataclass

from protgo_lib.files import StrPath, read_json


@dataclass(frozen=True)
class EsmIdentity:
    name: str  # on the hub, or a folder
    checksum: str  # of the weights
    width: int

    @classmethod
    def from_json(cls, path: StrPath) -> "EsmIdentity":
        return cls(**read_json(path))
