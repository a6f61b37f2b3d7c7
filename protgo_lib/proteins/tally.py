"""Keeping count of what was read and what was left out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from protgo_lib.errors import ProtgoError
from protgo_lib.proteins.protein import Protein, Skipped


@dataclass
class Tally:
    proteins: int = 0
    skipped: list[Skipped] = field(default_factory=list)

    def readable(self, items: Iterable[Protein | Skipped]) -> Iterator[Protein]:
        """Pass on the proteins and keep the reasons for the rest. It is an error if no protein comes."""
        for item in items:
            if isinstance(item, Skipped):
                self.skipped.append(item)
            else:
                self.proteins += 1
                yield item
        if not self.proteins:
            causes = "; ".join(f"{name}: {reason}" for name, reason in self.skipped[:3])
            raise ProtgoError(f"no protein could be read. {causes}".strip())
