import csv
import gzip
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protgo_lib.errors import ProtgoError
from protgo_lib.sources import delimited
from protgo_lib.sources.labels import read_labels

EXAMPLE = Path(__file__).parents[2] / "resources" / "example"
ATP, NUCLEUS = "GO:0005524", "GO:0005634"
PAIRS = {("1ABC-A", ATP), ("1ABC-A", NUCLEUS), ("kinase", ATP)}
ROWS = f"1ABC-A\t{ATP}\n1ABC-A\t{NUCLEUS}\nkinase\t{ATP}\n"
SIFTS = "# 2021/07/25\nPDB\tCHAIN\tSP_PRIMARY\tWITH_STRING\tEVIDENCE\tGO_ID\n"


def gaf_row(protein, term, qualifier="enables", database="UniProtKB", taxon="taxon:9606|taxon:562"):
    cells = [database, protein, "gene", qualifier, term, "PMID:1", "IDA", "GO:0000001", "F", '"5 end', ""]
    return "\t".join([*cells, "protein", taxon, "20200101", "UniProt", "", ""]) + "\n"


@pytest.fixture
def labels_of(tmp_path):
    def read(content):
        (tmp_path / "labels").write_bytes(content if isinstance(content, bytes) else content.encode())
        return [tuple(row) for row in read_labels(tmp_path / "labels").to_numpy()]

    return read


def test_the_examples_labels_are_its_rows():
    with gzip.open(EXAMPLE / "labels.tsv.gz", "rt") as stream:
        rows = [line.split() for line in stream][1:]
    labels = read_labels(EXAMPLE / "labels.tsv.gz")
    assert sorted(labels[["protein", "term"]].to_numpy().tolist()) == sorted(rows)


FORMS = {
    "no header": ROWS,
    "repeats": "protein\tterm\n" + ROWS + "protein\tterm\n" + ROWS,
    "gzip": gzip.compress(ROWS.encode()),
    "spaces": ROWS.replace("\t", "  "),
    "Excel": "\ufeffsep=;\r\nMy labels;\r\n;\r\nProtein ID;GO term\r\n" + ROWS.replace("\t", ";"),
    "Latin-1 remark": f"protein,term,remark\n1ABC-A,{ATP} {NUCLEUS},café\nkinase,{ATP},".encode("latin-1"),
    "unknown header": "sample\tfunction\n" + ROWS,
    "code fence": f"```\n{ROWS}```\n",
    "several a cell": f'1ABC-A,"{ATP}, {NUCLEUS}"\nunlabelled,\nkinase,{ATP}\n',
    "several a row": f"1ABC-A,{ATP},{NUCLEUS}\nkinase,{ATP}\n",
    "reversed": f"term,protein\n{ATP},1ABC-A\n{NUCLEUS},1ABC-A\n{ATP},kinase",
    "typed terms": "protein,term\n1ABC-A,go:0005524\n1ABC-A,GO_0005634\nkinase,5524\nother,n/a\n",
    "CAFA": "EntryID\tterm\taspect\n" + ROWS.replace("\n", "\tMFO\n"),
    "UniProt": f"Entry\tGene Ontology (GO)\n1ABC-A\tbinding [{ATP}]; nucleus [{NUCLEUS}]\nkinase\t[{ATP}]",
    "cell like a header": ROWS.replace("\n", "\tprotein\n"),
    "remark with not": ROWS.replace("\n", "\tnot reviewed\n"),
    "NOT without header": ROWS + f"kinase\tNOT\t{NUCLEUS}\n",
    "NOT in any column": f"protein\tterm\tflag\n{ROWS}kinase\t{NUCLEUS}\tNOT|located_in\n",
    "NOT as qualifier": f"protein\tterm\tqualifier\n{ROWS}kinase\t{NUCLEUS}\tnot found in\n",
    "DeepFRI": (
        f"### GO-terms (molecular_function)\n{ATP}\tGO:0000002\n### GO-names (molecular_function)\na, b\tc\n"
        f"### PDB-chain\tGO-terms (molecular_function)\tGO-terms (cellular_component)\n"
        f"1ABC-A\t{ATP},{NUCLEUS}\t\nkinase\t\t{ATP}\n"
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_labels(labels_of, form):
    assert sorted(labels_of(FORMS[form])) == sorted((*pair, "", "") for pair in PAIRS)


@pytest.mark.parametrize("header", ["!gaf-version: 2.2\n", ""])
def test_gaf_keeps_positive_protein_annotations(labels_of, header):
    rows = [
        gaf_row("P1", ATP),
        gaf_row("P2", ATP, "NOT|enables"),
        gaf_row("CPX-1", ATP, database="ComplexPortal"),
    ]
    assert labels_of(header + "".join(rows)) == [("P1", ATP, "IDA", "9606")]


@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_sifts_joins_entry_and_chain(labels_of, delimiter):
    text = SIFTS + f"1e10\tNA\tP1\ta,b\tIEA\t{ATP}\n" * 300 + f"1e10\ta\tP1\t\tIDA\t{NUCLEUS}\n"
    assert labels_of(text.replace("\t", delimiter)) == [
        ("1E10-NA", ATP, "IEA", ""),
        ("1E10-a", NUCLEUS, "IDA", ""),
    ]


def test_evidence_and_taxon_as_typed(labels_of):
    text = f'protein,term,evidence,taxon\na,{ATP},ida; IMP.,"9,606"\nb,{ATP},N/A,\n'
    assert labels_of(text) == [("a", ATP, "IDA", "9606"), ("a", ATP, "IMP", "9606"), ("b", ATP, "", "")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no annotations found"),
        (ROWS + "x\tGO:000552\n", "line 4: 'GO:000552' is not a GO id"),
        (ROWS + "x\tATP binding\n", "line 4: 'ATP binding' is not a GO id"),
        (ROWS + f"\t{ATP}\n", "line 4: .* no protein id"),
        (ROWS + f"x\t{NUCLEUS}; NOT {ATP}\n", "line 4: NOT stands among the terms"),
        (f'a\t"{ATP}\n' + ROWS, "line 1: .* close its quote"),
        (f"pdb,chain,term\n1.00E+10,A,{ATP}\n", "spreadsheet turned an id into the number"),
        (f"café\t{ATP}\n".encode("latin-1"), "save the file as UTF-8"),
        (ROWS.encode("utf-16"), "UTF-16"),
        (gzip.compress(ROWS.encode(), mtime=0)[:-12], "cut off"),
        (gaf_row("P1", ATP) + gaf_row("P2", ATP)[:45], "line 2: not a whole GAF row"),
        (SIFTS + "1abc\tA\tP1\t\tIEA\tGO:00", "line 3: not a whole SIFTS row"),
    ],
    ids=range(12),
)
def test_faults_are_named_with_the_file(labels_of, content, cause):
    with pytest.raises(ProtgoError, match=f"labels: .*{cause}"):
        labels_of(content)


def test_a_table_over_the_limit_is_refused(labels_of, monkeypatch):
    monkeypatch.setattr(delimited, "MAX_TABLE_BYTES", 1000)
    with pytest.raises(ProtgoError, match="larger than the limit"):
        labels_of(gzip.compress(ROWS.encode() * 100))


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    labels=st.dictionaries(
        st.from_regex(r"x[A-Z0-9_|.-]{1,8}", fullmatch=True),
        st.sets(st.integers(1, 2_000_000).map("GO:{:07}".format), min_size=1, max_size=4),
        min_size=1,
    ),
    delimiter=st.sampled_from(",;\t"),
    separator=st.sampled_from([",", "; ", "|", " "]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    header=st.sampled_from([[], [("protein", "terms")]]),
)
def test_whatever_csv_writes_is_read_back(tmp_path_factory, labels, delimiter, separator, quoting, header):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", newline="") as stream:
        rows = [(protein, separator.join(sorted(terms))) for protein, terms in labels.items()]
        csv.writer(stream, delimiter=delimiter, quoting=quoting).writerows(header + rows)
    assert read_labels(path).groupby("protein")["term"].apply(set).to_dict() == labels


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*'\t,;" \n\r#', "protein", "term", "x", "NOT", ATP, "GO:", "###", SIFTS])))
def test_any_text_gives_sound_labels_or_a_message(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "jumble.txt"
    path.write_text("".join(pieces))
    try:
        labels = read_labels(path)
    except ProtgoError as error:
        assert str(error).startswith(str(path))
    else:
        assert set(labels["term"]) == {ATP}
        assert all(labels["protein"])
