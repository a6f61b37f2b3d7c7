import numpy as np
import pandas as pd
import pytest
from example_data import EXAMPLE
from goatools.obo_parser import GODag
from toys import random_annotations, write_random_obo

from protgo_lib.errors import ProtgoError
from protgo_lib.ontology.annotations import filter_evidence
from protgo_lib.ontology.graph import GeneOntology
from protgo_lib.ontology.information import information_accretion, term_table
from protgo_lib.ontology.labels import propagate, unusable_terms

OBO = """format-version: 1.2

[Term]
id: GO:0000001
name: function
namespace: molecular_function

[Term]
id: GO:0000002
name: binding
namespace: molecular_function
alt_id: GO:0000012
is_a: GO:0000001

[Term]
id: GO:0000003
name: catalysis
namespace: molecular_function
is_a: GO:0000001
relationship: regulates GO:0000002
relationship: has_part GO:0000002
relationship: part_of GO:0000005

[Term]
id: GO:0000004
name: process
namespace: biological_process

[Term]
id: GO:0000005
name: growth
namespace: biological_process
is_a: GO:0000004

[Term]
id: GO:0000006
name: split in two
namespace: molecular_function
is_obsolete: true
replaced_by: GO:0000002
replaced_by: GO:0000003

[Term]
id: GO:0000007
name: dropped
namespace: molecular_function
is_obsolete: true
consider: GO:0000002
"""


def annotations_of(*numbers):
    return pd.DataFrame({"protein": "p", "term": [f"GO:{number:07d}" for number in numbers]})


@pytest.fixture
def go(tmp_path):
    (tmp_path / "go.obo").write_text(OBO)
    return GeneOntology.from_obo(tmp_path / "go.obo")


@pytest.mark.parametrize(
    ("given", "expected"), [(12, [2]), (6, [2, 3]), (3, [3]), (7, []), (99, []), (1, [])]
)
def test_ids_are_mapped_and_only_is_a_and_part_of_within_an_ontology_are_followed(go, given, expected):
    assert propagate(annotations_of(given), go)["term"].tolist() == annotations_of(*expected)["term"].tolist()


def test_unusable_terms_are_told_apart(go):
    reasons = dict(unusable_terms(annotations_of(2, 7, 99), go))
    assert reasons == {
        "GO:0000007": "obsolete term with no replacement",
        "GO:0000099": "term not in the ontology",
    }


def test_a_file_that_is_no_ontology_is_refused():
    with pytest.raises(ProtgoError, match="OBO"):
        GeneOntology.from_obo(EXAMPLE / "chains.tsv")


def test_evidence_filter():
    table = annotations_of(1, 2, 3).assign(evidence=["IEA", "IDA", "TAS"])
    assert filter_evidence(table, "experimental")["evidence"].tolist() == ["IDA"]
    assert filter_evidence(table, ["tas"])["evidence"].tolist() == ["TAS"]
    with pytest.raises(ProtgoError, match="no evidence code"):
        filter_evidence(table.assign(evidence=""), "experimental")


@pytest.mark.parametrize("seed", range(5))
def test_propagation_and_information_on_random_ontologies(tmp_path, seed):
    rng = np.random.default_rng(seed)
    root, *terms = write_random_obo(tmp_path / "go.obo", rng)["MF"]
    go, dag = (
        GeneOntology.from_obo(tmp_path / "go.obo"),
        GODag(str(tmp_path / "go.obo"), {"relationship"}, prt=None),
    )
    annotations = random_annotations(rng, [f"p{n}" for n in range(40)], terms)
    expected = {
        protein: {ancestor for term in given for ancestor in {term, *dag[term].get_all_upper()}}
        for protein, given in annotations.groupby("protein")["term"]
    }
    labels = propagate(annotations, go)
    assert {protein: {root, *own} for protein, own in labels.groupby("protein")["term"]} == expected

    def holders(*needed):
        return sum(own.issuperset(needed) for own in expected.values())

    table = term_table(labels, go, min_count=5)
    np.testing.assert_allclose(
        table["ic"], [-np.log2(holders(term) / 40) for term in table["term"]], atol=1e-12
    )
    assert table["in_vocabulary"].tolist() == [holders(term) >= 5 for term in table["term"]]
    parents = ([parent.id for parent in dag[term].get_goterms_upper()] for term in terms)
    accretion = [
        np.log2((holders(*above) + 1) / (holders(t) + 1)) for t, above in zip(terms, parents, strict=True)
    ]
    np.testing.assert_allclose(information_accretion(labels, go, terms), accretion)

    scores = rng.random((3, len(terms)), np.float32)
    best_below = [
        scores[:, [t == u or t in dag[u].get_all_upper() for u in terms]].max(axis=1) for t in terms
    ]
    assert np.array_equal(go.raise_scores(scores, terms, terms), np.transpose(best_below))
