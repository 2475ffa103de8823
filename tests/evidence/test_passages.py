import pytest

from biomarker_miner import annotate, read_documents
from biomarker_miner.evidence import find_evidence, study_kinds
from biomarker_miner.matching.index import index_texts
from biomarker_miner.ranking.cooccurrence import pair_with_disease
from biomarker_miner.ranking.profile import profile_corpus

REPORT = """# Obesity report

We studied patients with obesity. Leptin was higher in patients than in controls.

## Other work

Resistin was higher in patients than in controls.

## Obesity

Adiponectin was lower in patients than in controls. Leptin was higher too.
"""


@pytest.fixture
def report(tmp_path):
    (tmp_path / "report.md").write_text(REPORT, encoding="utf-8")
    return tmp_path / "report.md"


def test_evidence_stays_within_its_passage_and_names_its_place(report):
    items = next(annotate([report], diseases=["obesity"]))["evidence"]
    assert [(item["symbol"], item["place"]) for item in items] == [
        *(("LEP", ""), ("ADIPOQ", "Obesity"), ("LEP", "Obesity"))
    ]


def test_a_whole_text_in_an_abstracts_column_is_cut_too(tmp_path, write_documents):
    text = "We studied obesity. Leptin was higher. " + "The day went on. " * 800 + "Resistin was higher."
    path = write_documents(tmp_path / "a.jsonl", [{"id": "a", "title": "Obesity", "abstract": text}])
    assert [item["symbol"] for item in next(annotate([path], diseases=["obesity"]))["evidence"]] == ["LEP"]


def test_terms_pair_by_passage_and_count_once_a_document(report, lexicon):
    documents = read_documents([report]).documents
    index = index_texts(documents["text"], lexicon)
    terms, obesity = index.terms, (index.terms["name"].str.lower() == "obesity").to_numpy()
    profile = profile_corpus(documents, terms, index.mentions, None, study_kinds(documents))
    pairs = pair_with_disease(profile, obesity, find_evidence(documents, index.mentions, terms, [obesity]))
    assert sorted(terms["symbol"].iloc[pairs["term"]].dropna()) == ["ADIPOQ", "LEP"]
