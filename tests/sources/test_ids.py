import pandas as pd
import pytest

from protgo_lib.errors import ProtgoError
from protgo_lib.sources.ids import match_ids, require_overlap

KNOWN = ["1ABC-A", "1ABC-a", "2XYZ-NA", "P69905", "kinase", "prote\u0301ase", "3def_B", "3DEF:B"]


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("1abc_A", "1ABC-A"),
        ("1abcA", "1ABC-A"),
        ("pdb_00001abc.a", "1ABC-a"),
        ("2xyz:NA", "2XYZ-NA"),
        ("sp|P69905|HBA_HUMAN", "P69905"),
        ("UniProtKB:p69905", "P69905"),
        ("AF-P69905-F1-model_v4", "P69905"),
        ("prot\u00e9ase", "prote\u0301ase"),
        ("3def_B", "3def_B"),
        ("3DEF-B", "no match"),  # it could mean two
        ("2XYZ-na", "no match"),
        ("P69905-2", "no match"),
        ("Kinase", "no match"),
        (None, "no match"),
    ],
)
def test_spellings_of_an_id(given, meant):
    matches = match_ids(pd.Series(["kinase", given], index=[7, 3]), KNOWN)
    assert matches.fillna("no match").to_dict() == {7: "kinase", 3: meant}


def test_overlap_is_measured_on_the_smaller_set():
    proteins = [f"protein{number}" for number in range(100)]
    genes = [f"gene{number}" for number in range(1000)]
    require_overlap(proteins[:2], proteins, "the labels")
    require_overlap(genes + proteins[:10], proteins, "the labels")
    with pytest.raises(ProtgoError, match=r"(?s)Only 9 of the 1,009 ids in the labels.*gene0.*protein10"):
        require_overlap(genes + proteins[:9], proteins, "the labels")
