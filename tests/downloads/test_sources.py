import gzip
import hashlib
import json

import pandas as pd
import pytest
from downloads import layouts
from downloads.server import ERROR_PAGE, UNIPROT_SEARCH

from protgo_lib.errors import ProtgoError
from protgo_lib.proteins.inputs import read_inputs
from protgo_lib.sources.downloads.client import Client
from protgo_lib.sources.downloads.plan import output_name
from protgo_lib.sources.downloads.provenance import write_provenance
from protgo_lib.sources.downloads.sources import Job, write_source
from protgo_lib.sources.downloads.structures import fetch_shard
from protgo_lib.tables import read_tsv, write_tsv

PROTEOME = "UP000000625"


@pytest.fixture
def chains():
    return layouts.example_chains()[:20]


@pytest.fixture
def download(settings, tmp_path):
    """Return a function that writes a source, and returns its file, skipped entries and provenance."""

    def run(source, ids=(), inputs=None, **options):
        (tmp_path / "ids.txt").write_bytes(layouts.lines(ids))
        source = {"source": source, **options}
        job = Job(Client(settings, "today"), source, inputs or {"ids": [tmp_path / "ids.txt"]})
        file = tmp_path / "files" / output_name(source)
        skipped = write_source(job, file)
        write_provenance(job, file, tmp_path / "checksums.tsv", tmp_path / "provenance.json")
        return file, dict(skipped), json.loads((tmp_path / "provenance.json").read_text())

    return run


def sequences_in(file):
    return {protein.id: protein.sequence for protein in read_inputs([file], min_length=1)}


def test_missing_obsolete_and_malformed_entries_are_skipped_with_reasons(services, download, chains):
    missing, obsolete, *kept = chains
    services.files |= layouts.pdb_entries(kept)
    withdrawn = layouts.mmcif(A=obsolete) + b"_pdbx_database_status.status_code OBS\n"
    services.files[layouts.pdb_url(obsolete)] = gzip.compress(withdrawn)
    file, skipped, _ = download("pdb", [*(chain.id for chain in chains), "../1abc"], max_missing=0.2)
    assert sequences_in(file) == {chain.id: chain.sequence for chain in kept}
    assert len(skipped) == 3
    assert "not found" in skipped[missing.entry]
    assert "obsolete" in skipped[obsolete.entry]
    assert "not an id" in skipped["../1abc"]


@pytest.mark.parametrize("fault", [503, 429, "cut", ERROR_PAGE])
def test_one_undelivered_entry_fails_the_job_and_the_next_run_finishes_it(services, download, chains, fault):
    services.files |= layouts.pdb_entries(chains)
    ids, last = [chain.id for chain in chains], layouts.pdb_url(chains[-1])
    services.faults[last] = [fault] * 50
    with pytest.raises(ProtgoError, match="Run again later"):
        download("pdb", ids, max_missing=1)
    services.faults.clear()
    services.requests.clear()
    file, skipped, _ = download("pdb", ids)
    assert (set(sequences_in(file)), skipped) == (set(ids), {})
    assert len(services.requests) == 2  # one to see that the service is up


def test_an_outage_that_answers_404_does_not_shrink_a_mostly_cached_dataset(services, download, chains):
    services.files |= layouts.pdb_entries(chains)
    download("pdb", [chain.id for chain in chains[1:]])
    services.files.clear()
    with pytest.raises(ProtgoError, match="may be down"):
        download("pdb", [chain.id for chain in chains], max_missing=1)


def test_an_outage_that_begins_during_the_job_fails_it(services, download, chains):
    services.files |= layouts.pdb_entries(chains)
    services.faults |= {url: [None, *[404] * 9] for url in services.files}
    with pytest.raises(ProtgoError, match="may be down"):
        download("pdb", [chain.id for chain in chains], max_missing=1)


@pytest.mark.parametrize(("served", "options"), [(17, {}), (19, {"max_missing": 0})])
def test_too_many_missing_entries_fail_the_job(services, download, chains, served, options):
    services.files |= layouts.pdb_entries(chains[:served])
    with pytest.raises(ProtgoError, match=f"{20 - served} of the 20 entries.*max_missing"):
        download("pdb", [chain.id for chain in chains], **options)


def test_a_withdrawn_alphafold_version_is_named(services, settings, download, chains):
    services.files |= layouts.alphafold_models(chains)
    settings["alphafold_version"] = 4
    with pytest.raises(ProtgoError, match="alphafold_version"):
        download("alphafold", [chain.accession for chain in chains])


def test_shards_fill_the_cache_between_them(services, settings, download, chains, tmp_path):
    services.files |= layouts.alphafold_models(chains)
    ids = [chain.accession for chain in chains]
    (tmp_path / "list.txt").write_bytes(layouts.lines(ids))
    clients = [Client(settings, "today") for _ in range(3)]
    for shard, client in enumerate(clients):
        fetch_shard(client, {"source": "alphafold"}, [tmp_path / "list.txt"], shard, 3)
    assert [len(client.used) for client in clients] == [7, 7, 6]
    services.requests.clear()
    file, _, _ = download("alphafold", ids)
    assert sequences_in(file) == {chain.accession: chain.sequence for chain in chains}
    assert not services.requests


def test_a_swissmodel_file_is_cut_to_the_listed_protein(services, download, chains):
    dimer, in_complex, absent, *_, longer = chains
    services.files |= layouts.swissmodel(dimer, A=dimer, B=dimer)
    services.files |= layouts.swissmodel(in_complex, A=longer, B=in_complex)
    services.files |= layouts.swissmodel(absent, A=longer, B=dimer)
    ids = [f"{chain.accession}-G" for chain in chains[:3]]
    file, skipped, _ = download("swissmodel", ids, chain_suffix=True)
    assert sequences_in(file) == {ids[0]: dimer.sequence, ids[1]: in_complex.sequence}
    assert "no chain" in skipped[ids[2]]


def test_uniprot_pages_are_joined_through_faults(services, download, chains):
    services.entries = layouts.uniprot_entries(chains, f"proteome:{PROTEOME}")
    services.faults[UNIPROT_SEARCH] = [None, 429, "cut", None, ERROR_PAGE, "short"]
    file, _, provenance = download("uniprot", table="labels", proteome=PROTEOME)
    assert read_tsv(file).values.tolist() == [[c.accession, term] for c in chains for term in c.all_terms]
    assert [(item["files"], item["release"]) for item in provenance["downloads"]] == [(3, "2026_03")]


def test_uniprot_pages_of_two_releases_are_never_joined(services, download, chains):
    services.entries = layouts.uniprot_entries(chains, f"proteome:{PROTEOME}")
    services.faults[UNIPROT_SEARCH] = [None, *[503] * 4]
    with pytest.raises(ProtgoError, match="503"):
        download("uniprot", table="proteins", proteome=PROTEOME)
    services.uniprot_release = "2026_04"
    with pytest.raises(ProtgoError, match="2026_03 and 2026_04"):
        download("uniprot", table="proteins", proteome=PROTEOME)
    assert len(read_tsv(download("uniprot", table="proteins", proteome=PROTEOME)[0])) == 20


def test_a_uniprot_search_that_ends_early_fails(services, download, chains):
    services.entries = layouts.uniprot_entries(chains, f"proteome:{PROTEOME}")
    services.faults[UNIPROT_SEARCH] = [None, b"Entry\tOrganism ID\tGene Ontology IDs\n"]
    with pytest.raises(ProtgoError, match="7 of 20"):
        download("uniprot", table="proteins", proteome=PROTEOME)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("uniprot", {"table": "labels", "proteome": "UP000000001"}, "no entry for the query"),
        ("alphafold_proteome", {"proteome": "UP000000001"}, "no archive of UP000000001"),
        ("goa", {"proteome": PROTEOME}, "GOA has no file.*83333"),
        ("ontology", {"release": "2020-02-30"}, "not found at.*2020-02-30"),
    ],
)
def test_what_a_service_lacks_is_named(services, download, chains, source, options, message):
    services.entries = layouts.uniprot_entries(chains, f"proteome:{PROTEOME}")
    services.files |= layouts.alphafold_archives({f"{PROTEOME}_83333_ECOLI": chains[:1]})
    services.files[f"{layouts.GOA}/proteome2taxid"] = b"Another species\t183333\t1.A_species.goa\n"
    with pytest.raises(ProtgoError, match=message):
        download(source, **options)


def test_provenance_has_the_release_and_checksum(services, download, chains, tmp_path):
    services.files |= layouts.sifts_and_seqres(chains)
    _, _, provenance = download("sifts", table="go")
    checksum = hashlib.sha256(services.files[f"{layouts.SIFTS}/pdb_chain_go.tsv.gz"]).hexdigest()
    assert provenance["downloads"][0]["release"] == layouts.SIFTS_RELEASE
    assert [provenance["sha256"]] == read_tsv(tmp_path / "checksums.tsv")["sha256"].tolist() == [checksum]


def test_one_annotated_chain_stands_for_each_region_of_a_protein(services, download, chains):
    protein, other, unannotated, fused, partner = chains[:5]
    whole = protein._replace(id="1AAA-NA", sequence=protein.sequence * 3)
    mutant = whole._replace(id="2AAA-A", sequence="W" + whole.sequence[1:])
    domain = protein._replace(id="3AAA-A")
    peptide = other._replace(sequence="ACDEFGHIK")
    listed = [
        whole,
        mutant,
        domain,
        peptide,
        unannotated._replace(terms={}),
        fused,
        partner._replace(id=fused.id),
    ]
    services.files |= layouts.sifts_and_seqres(listed)
    file, _, _ = download("pdb_representatives")
    assert read_tsv(file).values.tolist() == [["1AAA-NA", protein.accession], ["3AAA-A", protein.accession]]


def test_rare_terms_pick_proteins_that_carry_them_or_a_descendant(download, tmp_path):
    binding, atp_binding, catalysis = "GO:0005488", "GO:0005524", "GO:0003824"
    terms = {"term": [binding, catalysis], "count": 1, "frequency": 0.1, "ic": [11, 9], "in_vocabulary": 1}
    write_tsv(tmp_path / "ic.tsv", pd.DataFrame(terms))
    labels = {"protein": ["P00001", "P00002", "P00003"], "term": [binding, atp_binding, catalysis]}
    write_tsv(tmp_path / "labels.tsv", pd.DataFrame(labels))
    inputs = {name: [tmp_path / f"{name}.tsv"] for name in ("ic", "labels")}
    inputs["ontology"] = [layouts.EXAMPLE / "go-slice.obo.gz"]

    def chosen(**options):
        return read_tsv(download("rare_term_proteins", inputs=inputs, **options)[0])["protein"].tolist()

    assert chosen() == ["P00001", "P00002"]
    assert chosen(per_term=1) in (["P00001"], ["P00002"])
    with pytest.raises(ProtgoError, match="lower min_ic"):
        chosen(min_ic=11)
