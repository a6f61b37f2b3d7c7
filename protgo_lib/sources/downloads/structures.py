"""Fetching a list of structures, and telling a missing entry from a service that is down."""

import logging
import math
import tarfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath, digest
from protgo_lib.sources.downloads.client import Client, Remote
from protgo_lib.sources.downloads.entries import locate
from protgo_lib.sources.downloads.plan import Source
from protgo_lib.sources.downloads.transfer import UnavailableError
from protgo_lib.sources.protein_tables import read_ids

logger = logging.getLogger(__name__)

DEFAULT_MAX_MISSING = 0.1
PROBES = 50


def _listed_ids(files: Sequence[StrPath]) -> list[str]:
    return list(dict.fromkeys(listed for path in files for listed in read_ids(path)))


def fetch_shard(client: Client, source: Source, files: Sequence[StrPath], shard: int, shards: int) -> None:
    """Fill the cache with a share of the list. What is not found here, `pack_structures` asks for again."""
    remotes, _ = locate(source, _listed_ids(files), client)
    _fetch_all(client, {name: remotes[name] for name in sorted(remotes)[shard::shards]}, remotes)


def pack_structures(
    client: Client, source: Source, files: Sequence[StrPath], target: Path
) -> list[tuple[str, str]]:
    """Write the listed structures to a tar archive, and return those left out, with the reasons."""
    service = source["source"]
    remotes, malformed = locate(source, _listed_ids(files), client)
    reasons = _fetch_all(client, remotes, remotes)
    skipped = [(listed, f"not an id that the {service} source takes") for listed in malformed]
    skipped += [(name.partition(".")[0], reason) for name, reason in reasons.items()]
    total = len(remotes) + len(malformed)
    allowed = source.get("max_missing", DEFAULT_MAX_MISSING)
    if len(skipped) == total or len(skipped) > math.ceil(allowed * total):
        examples = "; ".join(f"{listed}: {reason}" for listed, reason in skipped[:3])
        raise ProtgoError(
            f"{len(skipped)} of the {total} entries listed for {service} are missing ({examples}). Check the "
            f"list and downloads.urls.{service}; if both are right, raise its max_missing ({allowed})"
        )
    with tarfile.open(target, "w") as archive:
        for name in sorted(remotes.keys() - reasons.keys()):
            path = client.cache_path(remotes[name])
            member = tarfile.TarInfo(name)  # without times or owners: the same files give the same archive
            member.size = path.stat().st_size
            with path.open("rb") as stream:
                archive.addfile(member, stream)
    logger.info("Packed %d of %d entries", total - len(skipped), total)
    return skipped


def _fetch_all(client: Client, wanted: Mapping[str, Remote], listed: Mapping[str, Remote]) -> dict[str, str]:
    """Fetch the wanted files, and return why each of the unavailable ones is so."""

    def reason_unavailable(remote: Remote) -> str:
        try:
            client.fetch(remote)
        except UnavailableError as error:
            return str(error)
        return ""

    if not all(map(client.is_cached, wanted.values())):
        _require_service(client, listed)
    with ThreadPoolExecutor(client.settings["concurrency"]) as pool:
        results = pool.map(reason_unavailable, wanted.values())
        progress = tqdm(results, "Downloading", len(wanted), unit="file", disable=None)
        reasons = {name: reason for reason, name in zip(progress, wanted, strict=True) if reason}
    if reasons:
        _require_service(client, listed)
    return reasons


def _require_service(client: Client, listed: Mapping[str, Remote]) -> None:
    """Fail unless the service delivers some listed file now. Only then does its "not found" mean missing."""
    # Scattered over the list, since neighbouring ids tend to be withdrawn together.
    candidates = [listed[name] for name in sorted(listed, key=digest)[:PROBES]]
    for remote in sorted(candidates, key=client.is_cached, reverse=True):
        with suppress(UnavailableError):
            client.probe(remote)
            return
    service = candidates[0].service
    hint = " and downloads.alphafold_version (old versions are withdrawn)" if service == "alphafold" else ""
    raise ProtgoError(
        f"{client.base(service)} has none of {len(candidates)} listed entries, such as {candidates[0].name}. "
        f"The service may be down; otherwise check the list, downloads.urls.{service}{hint}"
    )
