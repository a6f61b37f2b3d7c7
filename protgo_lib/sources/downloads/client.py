"""Fetching files through the shared cache, with retries and a limit on simultaneous requests."""

import json
import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests
import tenacity
from filelock import FileLock, Timeout

from protgo_lib.errors import ProtgoError
from protgo_lib.files import atomic_path, digest, file_sha256, write_json
from protgo_lib.sources.downloads.checks import BAD_BODY, Check
from protgo_lib.sources.downloads.transfer import (
    TransientError,
    copy_from_mirror,
    copy_from_server,
    discard,
    is_url,
)

logger = logging.getLogger(__name__)

LONGEST_WAIT_SECONDS = 600
SLOT_POLL_SECONDS = 0.02
KEPT_HEADERS = ("link", "x-total-results", "x-uniprot-release")


@dataclass(frozen=True)
class Remote:
    service: str  # a key of downloads.urls
    name: str  # its path under the service's base, and in the cache
    check: Check
    changes: bool = False  # whether releases replace one another under this name
    request: str = ""  # what to ask a server for, where that is not `name`
    convert: Callable[[Path], bytes] | None = None  # makes what is cached from the checked body


class Download(NamedTuple):
    path: Path
    service: str
    url: str
    release: str
    sha256: str  # of the body as it was served
    retrieved: str
    headers: dict[str, str]


class Client:
    def __init__(self, settings: Mapping[str, Any], snapshot: str) -> None:
        self.settings = settings
        self.snapshot = snapshot
        self.used: dict[Path, Download] = {}
        self._cache = Path(settings["cache"]).expanduser()
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"protgo/{version('protgo')}"

    def fetch(self, remote: Remote) -> Download:
        """Return the cached file, after downloading it if need be."""
        path = self.cache_path(remote)
        with self._file_lock(remote):
            if not self.is_cached(remote):
                self._store(remote)
            self.used[path] = Download(path, **json.loads(_record_path(path).read_bytes()))
        return self.used[path]

    def probe(self, remote: Remote) -> None:
        """Require the service itself, not the cache, to deliver this file now."""
        with self._file_lock(remote):
            part, _, _ = self._download(remote)
            discard(part)

    def is_cached(self, remote: Remote) -> bool:
        path = self.cache_path(remote)
        return path.exists() and _record_path(path).exists()

    def cache_path(self, remote: Remote) -> Path:
        # With the base in the name, one mirror's files are never taken for another's.
        folder = f"{remote.service}-{digest(self.base(remote.service))[:8]}"
        root = self._cache / "snapshots" / self.snapshot if remote.changes else self._cache
        return root / folder / remote.name

    def base(self, service: str) -> str:
        base: str = self.settings["urls"][service]
        return base.rstrip("/") if is_url(base) else str(Path(base).expanduser().absolute())

    def _location(self, remote: Remote) -> str:
        # The PDB archive files each entry under two characters of its code.
        base = self.base(remote.service).replace("{hash}", remote.name.partition(".")[0][-3:-1])
        return f"{base}/{remote.request if remote.request and is_url(base) else remote.name}"

    def _store(self, remote: Remote) -> None:
        path = self.cache_path(remote)
        part, release, headers = self._download(remote)
        try:
            record = {
                "service": remote.service,
                "url": self._location(remote),
                "release": headers.get("x-uniprot-release") or release or headers.get("last-modified", ""),
                "sha256": file_sha256(part),
                "retrieved": datetime.now(UTC).isoformat(timespec="seconds"),
                "headers": {name: headers[name] for name in KEPT_HEADERS if name in headers},
            }
            write_json(_record_path(path), record)
            with atomic_path(path) as temporary:
                if remote.convert:
                    temporary.write_bytes(remote.convert(part))
                else:
                    part.replace(temporary)
        finally:
            discard(part)

    def _download(self, remote: Remote) -> tuple[Path, str, Mapping[str, str]]:
        """Return a checked body, the release that it names and the headers that came with it."""
        location, path = self._location(remote), self.cache_path(remote)
        part = path.with_name(f".{path.name}.part")
        part.parent.mkdir(parents=True, exist_ok=True)
        if not is_url(location):
            copy_from_mirror(location, part)
            return part, _checked_release(remote, location, part), {}

        def attempt() -> tuple[Path, str, Mapping[str, str]]:
            headers = copy_from_server(self._session, location, part, self.settings["timeout_seconds"])
            return part, _checked_release(remote, location, part), headers

        tries = self.settings["retries"] + 1
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TransientError),
            stop=tenacity.stop_after_attempt(tries),
            wait=self._wait,
            before_sleep=tenacity.before_sleep_log(logger, logging.INFO),
            reraise=True,
        )
        try:
            with self._request_slot(location):  # held while waiting, so a busy host gets fewer requests
                return retrying(attempt)
        except TransientError as error:
            raise ProtgoError(
                f"{error} (tried {tries} times). Run again later: finished downloads are kept. "
                f"If it persists, check downloads.urls.{remote.service}"
            ) from error

    def _wait(self, state: tenacity.RetryCallState) -> float:
        backoff = tenacity.wait_exponential(self.settings["backoff_seconds"])(state)
        asked = getattr(state.outcome and state.outcome.exception(), "retry_after", 0)
        return min(max(backoff, asked), LONGEST_WAIT_SECONDS)

    def _file_lock(self, remote: Remote) -> FileLock:
        # Files share 4,096 locks, or each would leave one behind. Kinds never do, so a conversion may fetch.
        kind = Path(remote.name).suffix
        return FileLock(self._cache / "locks" / f"{remote.service}-{digest(remote.name)[:3]}{kind}.lock")

    @contextmanager
    def _request_slot(self, url: str) -> Iterator[None]:
        """Hold one of the host's few lock files, for which all threads, jobs and runs compete."""
        host = digest(urlsplit(url).hostname)
        slots = range(self.settings["concurrency"])
        lock = _acquire_any([FileLock(self._cache / "locks" / f"host-{host}-{slot}.lock") for slot in slots])
        try:
            yield
        finally:
            lock.release()


def _acquire_any(locks: list[FileLock]) -> FileLock:
    while True:
        for lock in locks:
            with suppress(Timeout):
                lock.acquire(blocking=False)
                return lock
        time.sleep(SLOT_POLL_SECONDS)


def _checked_release(remote: Remote, location: str, part: Path) -> str:
    try:
        return remote.check(part)
    except BAD_BODY as error:
        discard(part)
        raise TransientError(f"{location} is not the file that was asked for: {error}") from error


def _record_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.record")
