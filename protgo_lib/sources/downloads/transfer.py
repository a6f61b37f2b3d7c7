"""Copying one file from a server or a mirror folder, once. Retries and caching are the client's."""

import shutil
from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path

import requests

from protgo_lib.errors import ProtgoError

CHUNK_BYTES = 1 << 16


class UnavailableError(ProtgoError):
    """The service has nothing usable under this name. The message is a reason for skipping it."""


class TransientError(ProtgoError):
    """A failure that another try may not meet."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def is_url(location: str) -> bool:
    return location.startswith(("http://", "https://"))


def copy_from_mirror(location: str, part: Path) -> None:
    source = Path(location).expanduser()
    if not source.is_file():
        raise UnavailableError(f"not found at {location}")
    shutil.copyfile(source, part)


def discard(part: Path) -> None:
    """Forget a partial download, so that the next try starts from the first byte."""
    part.unlink(missing_ok=True)
    _validator_path(part).unlink(missing_ok=True)


def copy_from_server(session: requests.Session, url: str, part: Path, timeout: float) -> Mapping[str, str]:
    """Download `url` to `part`, continuing what an earlier try left there. Return the response's headers."""
    validator = _validator_path(part)
    # Archives are the large files. Asked for as they are stored, their byte offsets hold between tries.
    resumable = url.endswith((".gz", ".tar"))
    headers = {"Accept-Encoding": "identity"} if resumable else {}
    if part.exists() and validator.exists():
        headers |= {"Range": f"bytes={part.stat().st_size}-", "If-Range": validator.read_text()}
    try:
        with session.get(url, headers=headers, stream=True, timeout=timeout) as response:
            if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                discard(part)
                raise TransientError(f"{url} cannot be resumed")
            _require_success(url, response)
            if response.status_code != HTTPStatus.PARTIAL_CONTENT:
                discard(part)
                version = response.headers.get("ETag") or response.headers.get("Last-Modified")
                if resumable and version and "Content-Encoding" not in response.headers:
                    validator.write_text(version)
            with part.open("ab") as stream:
                stream.writelines(response.iter_content(CHUNK_BYTES))
            return response.headers
    except requests.RequestException as error:
        raise TransientError(f"{url} could not be fetched: {error}") from error


def _validator_path(part: Path) -> Path:
    """Return where a partial file's version is kept, so that two versions are never spliced."""
    return part.with_name(f"{part.name}.version")


def _require_success(url: str, response: requests.Response) -> None:
    status = response.status_code
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        raise UnavailableError(f"not found at {url}")
    if status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS) or status >= 500:
        seconds = response.headers.get("Retry-After", "")
        raise TransientError(f"{url} answered {status}", int(seconds) if seconds.isdecimal() else 0)
    if status not in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
        raise ProtgoError(f"{url} answered {status}: {' '.join(response.text[:300].split())}")
