import pytest

from protgo_lib.errors import ProtgoError
from protgo_lib.sources.protein_tables import (
    read_accessions,
    read_ids,
    read_species,
    read_split,
    read_subsets,
    read_terms,
)


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "table").write_bytes(text.encode())
        return tmp_path / "table"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "1ABC-A\n2XYZ-NA\n1ABC-A",
        "\ufeff# my chains\r\n 1ABC-A \r\n\r\n2XYZ-NA\r\n",
        "1ABC-A, 2XYZ-NA\n",
        "1ABC-A 2XYZ-NA\n",
        "1ABC-A,1200\n2XYZ-NA,P69905\n",
        "length;Protein\n12;1ABC-A\n40;2XYZ-NA\n",
        "PDB,CHAIN\n1abc,A\n2xyz,NA\n",
        ">1ABC-A lysozyme\nMKW\n>2XYZ-NA\nMKW\n",
        "```\n1ABC-A\n2XYZ-NA\n```\n",
    ],
)
def test_id_lists(saved, text):
    assert read_ids(saved(text)) == ["1ABC-A", "2XYZ-NA"]


def test_an_id_that_reads_like_a_header_drops_nothing(saved):
    assert read_ids(saved("P69905\ntarget\nmy kinase\n")) == ["P69905", "target", "my kinase"]


@pytest.mark.parametrize(
    "text",
    [
        "term\tname\nGO:0005634\tnucleus\nGO:0005524 # was GO:0000001\n",
        "### GO-terms (cc)\nGO:0005634\tGO:0005524\n### PDB-chain\tGO-terms (cc)\n1ABC-A\tGO:0000001\n",
    ],
)
def test_term_lists_keep_their_order(saved, text):
    assert read_terms(saved(text)) == ["GO:0005634", "GO:0005524"]


@pytest.mark.parametrize(
    ("reader", "text", "rows"),
    [
        (read_split, "a,Training\nb,val\nc,test set\n", [["a", "train"], ["b", "valid"], ["c", "test"]]),
        (read_split, "Set;ID\ntrain;a\n", [["a", "train"]]),
        (read_split, "sample split\na test\n", [["a", "test"]]),
        (read_accessions, "protein\taccession\na\tp69905-2\nb\t-\n", [["a", "P69905"]]),
        (
            read_accessions,
            "# 2021/07/25\nPDB\tCHAIN\tSP_PRIMARY\n1e10\tNA\tP69905\n1e10\tNA\tP68871\n",
            [["1E10-NA", "P69905"], ["1E10-NA", "P68871"]],
        ),
        (read_species, "Entry\tOrganism\na\t[Clostridium] leptum\nb\tn/a\n", [["a", "[Clostridium] leptum"]]),
        (read_subsets, "PDB-chain,<30%,<95%\na,0,1\nb,TRUE,\n", [["a", "<95%"], ["b", "<30%"]]),
    ],
)
def test_tables_about_proteins(saved, reader, text, rows):
    assert reader(saved(text)).to_numpy().tolist() == rows


@pytest.mark.parametrize(
    "taxon", ["9606", "9606.0", "9,606", "9.606", "9\xa0606", "taxon:9606", "NCBITaxon_9606"]
)
def test_spellings_of_a_taxon(saved, taxon):
    assert read_species(saved(f"protein\ttaxon\na\t{taxon}\n"))["taxon"].tolist() == ["9606"]


@pytest.mark.parametrize(
    ("reader", "text", "cause"),
    [
        (read_ids, "protein\n", "no protein ids"),
        (read_terms, "nucleus\n", "no GO ids"),
        (read_split, "a,train\na,test\n", "a is in train and test"),
        (read_split, "a,train\nb,tset\n", "line 2: 'b' has 'tset'"),
        (read_split, "a,tset\nb,train\n", "line 1: 'a' has 'tset'.*a header names"),
        (read_split, "protein,part\n,train\n", "line 2: 'train' has no protein id"),
        (read_accessions, "protein,accession\na,HBA_HUMAN\n", "where a UniProt accession is expected"),
        (read_species, "protein,taxon\na,5.59E+05\n", "line 2"),
        (read_species, "protein,taxon\na,562.000\n", "line 2"),
        (read_species, "protein,taxon\na,#REF!\n", "line 2"),
        (read_subsets, "a,1\n", "expected a header"),
        (read_subsets, "protein,hard\na,2\n", "'2' under 'hard' is neither 0 nor 1"),
        (read_subsets, "protein,hard\n,1\n", "line 2: the row has no protein id"),
    ],
)
def test_faults_are_named(saved, reader, text, cause):
    with pytest.raises(ProtgoError, match=cause):
        reader(saved(text))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ProtgoError, match="typo: No such file"):
        read_ids(tmp_path / "typo")
