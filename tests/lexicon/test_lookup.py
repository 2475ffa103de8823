import subprocess
import sys

import pytest

from biomarker_miner import BiomarkerMinerError, InputError, lookup
from biomarker_miner.lexicon.diseases import resolve_disease
from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.text.keys import describe_names


@pytest.mark.parametrize("names", [["adiponectin", "ADIPOQ", "Acrp30", "MESH:D052242", "ncbigene:9370"]])
def test_names_and_identifiers_of_one_thing_meet(lexicon, names):
    assert len({tuple(lexicon.resolve(name)) for name in names}) == 1
    assert lookup(names[0])["symbol"][0] == "ADIPOQ"


def test_a_disease_includes_its_subtypes_unless_they_are_excluded(lexicon):
    [type_2], [gestational] = (lexicon.resolve(name) for name in ("T2DM", "gestational diabetes"))
    disease = resolve_disease("Diabetes", lexicon, exclude=["gestational diabetes"])
    assert disease.concept_id == "MESH:D003920"
    assert type_2 in disease.members
    assert gestational in disease.excluded
    assert gestational not in disease.members


def test_only_a_subtype_can_be_excluded(lexicon):
    with pytest.raises(InputError, match="no subtype"):
        resolve_disease("obesity", lexicon, exclude=["asthma"])


def test_a_misspelt_name_gets_suggestions(lexicon):
    with pytest.raises(InputError, match=r"(?i)Did you mean 'obesity'"):
        resolve_disease("obesety", lexicon)
    with pytest.raises(InputError, match=r"(?i)adiponectin"):
        lookup("adiponnectin")


@pytest.mark.parametrize(("name", "is_drug"), [("calcium", False), ("cortisol", False), ("venlafaxine", True)])
def test_a_salt_does_not_make_a_drug_of_what_the_body_has(lexicon, name, is_drug):
    assert lexicon.concept(lexicon.resolve(name)[0])["is_drug"] == is_drug


def test_a_listed_name_is_resolved_without_compiled_code():
    script = "from biomarker_miner.lexicon.lookup import Lexicon; import sys; assert Lexicon().resolve('leptin'); "
    subprocess.run([sys.executable, "-c", script + "assert 'numba' not in sys.modules"], check=True)


def test_stored_spellings_are_those_of_the_normaliser(lexicon):
    rows = list(range(0, len(lexicon.names), 997))
    names = lexicon.names["name"].take(rows).to_pylist()
    fields = ["key", "letters", "cased"]
    assert lexicon.index.entries[rows][fields].tolist() == describe_names(names)[fields].tolist()
    assert all(row in lexicon.entries_named(name) for row, name in zip(rows, names, strict=True))


def test_an_incomplete_lexicon_is_named(tmp_path):
    (tmp_path / "lexicon.json").write_text("{}", encoding="utf-8")
    with pytest.raises(BiomarkerMinerError, match="incomplete"):
        Lexicon(tmp_path)
