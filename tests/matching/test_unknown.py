import pandas as pd
import pyarrow as pa
import pytest

from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.matching.index import index_texts
from biomarker_miner.matching.resemblances import KnownNames


def index_of(*texts):
    return index_texts(pa.chunked_array([texts], pa.string()), Lexicon(), least_occurrences=1)


def unknown_names(index):
    return index.terms["name"][~index.terms["known"]].tolist()


@pytest.mark.parametrize(
    "text", ["Serum zorbatin, a novel adipokine, rose.", "We assayed adipokines, such as zorbatin, in serum."]
)
def test_a_description_gives_the_genus(text):
    assert index_of(text).contexts["genus"].to_pylist() == ["adipokine"]


def test_a_context_stays_within_its_document():
    (context,) = index_of("We gave insulin", "zorbatin", "leptin rose").contexts.to_pylist()
    assert [context[slot] for slot in ("before", "after", "concept before", "concept after")] == [None] * 4


@pytest.mark.parametrize("phrase", ["leptin glucose body mass index", "zorb-binding protein 3", "leptin-to-urea ratio"])
def test_a_phrase_needs_no_abbreviation(phrase):
    assert unknown_names(index_of(f"We found that the {phrase} was higher.")) == [phrase]


def test_known_names_and_everyday_phrases_are_no_unknown_phrases():
    assert not unknown_names(index_of("A high body mass index, a low odds ratio and retinol-binding protein 4."))


def test_a_slip_leads_to_its_concept():
    index = index_of("Patients took metfromin and zorbatin.")
    variants = dict(zip(unknown_names(index), index.resemblances["variant_of"].str.lower(), strict=True))
    assert variants == {"metfromin": "metformin", "zorbatin": ""}


def test_texts_without_words():
    assert not len(index_of("", "?").contexts)


def test_resemblances_have_the_same_columns_without_unknown_terms(lexicon):
    known = KnownNames(lexicon)
    definitions = pd.DataFrame({"written": ["ZQX"], "term": [5]})
    some, none = (known.resemblances(names, definitions) for names in (["adiponetcin", "ZQX"], []))
    assert some["variant"].tolist() == ["misspelling", "abbreviation"]
    assert (len(none), none.dtypes.to_dict()) == (0, some.dtypes.to_dict())
