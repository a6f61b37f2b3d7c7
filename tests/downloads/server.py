"""A loopback stand-in for the public services, which can be told to fail in the ways that they do."""

import hashlib
import re
import threading
import time
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import yaml

ROOT = Path(__file__).parents[2]
DEFAULTS = yaml.safe_load((ROOT / "config/sources.yaml").read_text())["downloads"]
UNIPROT_SEARCH = "rest.uniprot.org/uniprotkb/search"
UNIPROT_HEADINGS = {"accession": "Entry", "organism_id": "Organism ID", "go_id": "Gene Ontology IDs"}
ERROR_PAGE = b"<!DOCTYPE html>\n<html><body>We are down for maintenance.</body></html>\n"


class Services(ThreadingHTTPServer):
    """Serves `files`, keyed by their real URLs less the scheme, and UniProt searches over `entries`.

    `faults[url]` is used up one request at a time. A fault is a status, a body to send as 200, None for a
    sound answer, "cut" (the connection drops halfway) or "short" (half the body, declared as whole).
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.entries, self.faults = {}, [], defaultdict(list)
        self.requests = []  # (url, headers)
        self.page_size, self.uniprot_release, self.retry_after = 7, "2026_03", "0"
        self.delay, self.active, self.most_active = 0, 0, 0
        self.lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def settings(self, cache, **changes):
        """Return the `downloads` section, with every service that the workflow knows pointed here."""
        here = f"http://127.0.0.1:{self.server_port}"
        urls = {service: f"{here}/{url.split('://')[1]}" for service, url in DEFAULTS["urls"].items()}
        quick = {"cache": str(cache), "urls": urls, "retries": 3, "backoff_seconds": 0, "shards": 1}
        return DEFAULTS | quick | changes

    def count(self, url):
        return sum(asked == url for asked, _ in self.requests)

    def uniprot_page(self, parameters):
        # The queries in use ask for any of some proteomes, and all of the other terms.
        terms = set(re.findall(r"\w+:\w+", parameters["query"]))
        proteomes = {term for term in terms if term.startswith("proteome:")}
        found = [
            entry
            for entry in self.entries
            if terms - proteomes <= entry["matches"] and (not proteomes or proteomes & entry["matches"])
        ]
        start, fields = int(parameters.get("cursor", 0)), parameters["fields"].split(",")
        end = start + min(self.page_size, int(parameters["size"]))
        rows = [
            "\t".join(entry[field] for field in fields) for entry in [UNIPROT_HEADINGS, *found[start:end]]
        ]
        headers = {"X-Total-Results": str(len(found)), "X-UniProt-Release": self.uniprot_release}
        if end < len(found):
            following = urlencode(parameters | {"cursor": end}, safe=",")
            headers["Link"] = (
                f'<http://127.0.0.1:{self.server_port}/{UNIPROT_SEARCH}?{following}>; rel="next"'
            )
        return "".join(f"{row}\n" for row in rows).encode(), headers


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionResetError):  # a client hangs up on an error page that it has not read
            super().handle()

    def do_GET(self):
        server, url = self.server, self.path[1:]
        url = UNIPROT_SEARCH if url.startswith(f"{UNIPROT_SEARCH}?") else url
        with server.lock:
            server.requests.append((url, self.headers))
            fault = server.faults[url].pop(0) if server.faults[url] else None
            server.active += 1
            server.most_active = max(server.most_active, server.active)
        time.sleep(server.delay)
        with server.lock:
            server.active -= 1

        if isinstance(fault, int):
            return self.answer(fault, ERROR_PAGE, {"Retry-After": server.retry_after} if fault == 429 else {})
        if isinstance(fault, bytes):
            return self.answer(200, fault, {})
        if url == UNIPROT_SEARCH:
            body, headers = server.uniprot_page(dict(parse_qsl(urlsplit(self.path).query)))
        elif url in server.files:
            body = server.files[url]
            headers = {"ETag": f'"{hashlib.sha256(body).hexdigest()}"'}
        else:
            return self.answer(404, b"<Error><Code>NoSuchKey</Code></Error>", {})
        status = 200
        if "Range" in self.headers and self.headers["If-Range"] == headers["ETag"]:
            start = int(re.fullmatch(r"bytes=(\d+)-", self.headers["Range"])[1])
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
            status, body = 206, body[start:]
        half = body[: len(body) // 2]
        if fault == "short":
            body = half.rstrip()
        return self.answer(status, body, headers, sent=half if fault == "cut" else body)

    def answer(self, status, body, headers, sent=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if sent is None else sent)
        self.close_connection = sent not in (None, body)

    def log_message(self, *_):
        pass
