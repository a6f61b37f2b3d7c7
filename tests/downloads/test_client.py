import gzip
import hashlib
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from downloads import layouts
from downloads.server import ERROR_PAGE

from protgo_lib.errors import ProtgoError
from protgo_lib.sources.downloads import checks
from protgo_lib.sources.downloads.client import Client, Remote
from protgo_lib.sources.downloads.transfer import UnavailableError

ONTOLOGY = Remote("go_current", "ontology/go-basic.obo", checks.OBO, changes=True)
ONTOLOGY_URL = f"{layouts.GO_CURRENT}/ontology/go-basic.obo"
OBO = b"format-version: 1.2\ndata-version: releases/2026-07-26\n\n" + b"[Term]\nid: GO:0000001\n\n" * 9
ENTRY = Remote("pdb", "1abc.cif.gz", checks.MMCIF)
ENTRY_URL = f"{layouts.PDB}/1abc.cif.gz"


def large_entry(seed):
    return gzip.compress(f"data_1ABC\n# {random.Random(seed).randbytes(400_000).hex()}\n".encode())


@pytest.fixture
def client(services, settings):
    services.files[ONTOLOGY_URL] = OBO
    return Client(settings, "today")


@pytest.mark.parametrize("fault", [429, 500, 503, "cut", "short", ERROR_PAGE, b""])
def test_a_passing_fault_is_retried(services, client, fault):
    services.faults[ONTOLOGY_URL] = [fault, fault]
    download = client.fetch(ONTOLOGY)
    assert download.path.read_bytes() == OBO
    assert (download.release, download.sha256) == ("releases/2026-07-26", hashlib.sha256(OBO).hexdigest())
    assert services.count(ONTOLOGY_URL) == 3


@pytest.mark.parametrize("fault", [429, 503, "cut", "short", ERROR_PAGE, 403])
def test_a_lasting_fault_is_not_a_missing_file_and_leaves_nothing_cached(services, client, fault):
    services.faults[ONTOLOGY_URL] = [fault] * 4
    with pytest.raises(ProtgoError, match=r"go-basic\.obo") as raised:
        client.fetch(ONTOLOGY)
    assert not isinstance(raised.value, UnavailableError)
    assert not client.cache_path(ONTOLOGY).exists()


def test_a_refused_connection_names_the_setting(services, client):
    services.__exit__()
    with pytest.raises(ProtgoError, match=r"tried 4 times.*downloads\.urls\.go_current"):
        client.fetch(ONTOLOGY)


def test_waits_double_and_respect_retry_after(services, client, monkeypatch):
    waits = []
    monkeypatch.setattr("tenacity.nap.time", type("Clock", (), {"sleep": waits.append}))
    client.settings["backoff_seconds"] = 2
    services.faults[ONTOLOGY_URL], services.retry_after = [503, 503, 429], "30"
    client.fetch(ONTOLOGY)
    assert waits == [2, 4, 30]


@pytest.mark.parametrize("replaced", [False, True])
def test_a_later_run_resumes_an_archive_unless_it_was_replaced(services, settings, replaced):
    services.files[ENTRY_URL], services.faults[ENTRY_URL] = large_entry(0), ["cut"]
    with pytest.raises(ProtgoError):
        Client(settings | {"retries": 0}, "today").fetch(ENTRY)
    if replaced:
        services.files[ENTRY_URL] = large_entry(1)
    download = Client(settings | {"retries": 0}, "today").fetch(ENTRY)
    assert download.path.read_bytes() == services.files[ENTRY_URL]
    assert int(services.requests[-1][1]["Range"].strip("bytes=-")) > 100_000


def test_only_changing_files_are_fetched_again_for_a_new_snapshot(services, settings, client):
    services.files[ENTRY_URL] = large_entry(0)
    for snapshot in ("monday", "monday", "friday"):
        Client(settings, snapshot).fetch(ONTOLOGY)
        Client(settings, snapshot).fetch(ENTRY)
    assert (services.count(ONTOLOGY_URL), services.count(ENTRY_URL)) == (2, 1)
    assert services.requests[0][1]["User-Agent"].startswith("protgo/")


def test_clients_that_share_a_cache_share_the_limit_and_the_files(services, settings):
    names = [f"1ab{number}.cif.gz" for number in range(8)]
    services.files |= {f"{layouts.PDB}/{name}": gzip.compress(b"data_x\n") for name in names}
    services.delay = 0.05

    def fetch(name):
        Client(settings | {"concurrency": 2}, "today").fetch(Remote("pdb", name, checks.MMCIF))

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(fetch, names * 2))
    assert services.most_active <= 2
    assert len(services.requests) == 8


def test_a_folder_mirrors_a_service_and_has_a_cache_of_its_own(services, settings, tmp_path):
    services.files[ENTRY_URL] = large_entry(0)
    Client(settings, "today").fetch(ENTRY)
    (tmp_path / "mmCIF/ab").mkdir(parents=True)
    (tmp_path / "mmCIF/ab/1abc.cif.gz").write_bytes(large_entry(1))
    (tmp_path / "mmCIF/ab/2abc.cif.gz").write_bytes(large_entry(1)[:-9])
    settings["urls"]["pdb"] = f"{tmp_path}/mmCIF/{{hash}}"
    mirror = Client(settings, "today")
    assert mirror.fetch(ENTRY).path.read_bytes() == (tmp_path / "mmCIF/ab/1abc.cif.gz").read_bytes()
    with pytest.raises(ProtgoError, match="not the file that was asked for"):
        mirror.fetch(Remote("pdb", "2abc.cif.gz", checks.MMCIF))
    with pytest.raises(UnavailableError):
        mirror.fetch(Remote("pdb", "3abc.cif.gz", checks.MMCIF))


@pytest.mark.parametrize(
    ("check", "body"),
    [
        (checks.BENCHMARK_FILE, b"429: Too Many Requests\n"),
        (checks.ALPHAFOLD_INDEX, b'{"error": "try later"}'),
        (checks.SWISSMODEL_SUMMARY, b'{"result": {"seq'),
        (checks.GAF, b"!gaf-version: 2.2\n"),
        (checks.whole_tar, ERROR_PAGE),
    ],
)
def test_checks_refuse_error_messages(tmp_path, check, body):
    (tmp_path / "body").write_bytes(body)
    with pytest.raises(checks.BAD_BODY):
        check(tmp_path / "body")


def test_a_tar_cut_anywhere_is_refused(tmp_path):
    *_, body = layouts.alphafold_archives({"UP000000625_83333_ECOLI": layouts.example_chains()[:1]}).values()
    content_blocks = -(-len(body.rstrip(b"\0")) // 512)
    for size in range(0, 512 * (content_blocks + 1), 256):
        (tmp_path / "body").write_bytes(body[:size])
        with pytest.raises(checks.BAD_BODY):
            checks.whole_tar(tmp_path / "body")
