import json

import numpy as np
import pandas as pd
import pytest

from biomarker_miner import annotate, read_documents
from biomarker_miner.evidence import find_evidence, study_kinds
from biomarker_miner.matching.index import index_texts
from biomarker_miner.parallel import Workers
from biomarker_miner.ranking import record


@pytest.fixture
def saved(tmp_path, write_documents):
    def save(*documents):
        numbered = [{"id": f"d{number}", **document} for number, document in enumerate(documents)]
        return write_documents(tmp_path / "documents.jsonl", numbered)

    return save


def test_annotate_prints_each_item_with_its_sentence_and_disease(command, saved):
    path = saved({"title": "A study", "abstract": "We met. Leptin was higher in asthma than in obesity."})
    result = command("annotate", path, "--disease", "obesity", "--disease", "Asthma")
    record = json.loads(result.stdout)
    items = [item for item in record["evidence"] if item["symbol"] == "LEP"]
    assert [(item["object"], item["direction"]) for item in items] == [("obesity", "down"), ("Asthma", "up")]
    assert items[0]["sentence"] == "Leptin was higher in asthma than in obesity."
    assert items[0]["sentence_number"] == 2
    assert record["text"][items[0]["start"] : items[0]["end"]] == "Leptin"
    assert "evidence" not in json.loads(command("annotate", path).stdout)


@pytest.mark.parametrize("title", ["Leptin was higher in asthma", "Hello", "Obesity"])
def test_a_document_may_have_no_evidence(saved, title):
    assert next(annotate([saved({"title": title})], diseases=["obesity"]))["evidence"] == []


def test_a_trials_outcome_is_a_marker_in_use(saved):
    trial = {"title": "A diet", "outcomes": ["Reduction in serum leptin"], "conditions": ["Obesity", "Asthma"]}
    (item,) = next(annotate([saved(trial)], diseases=["obesity"]))["evidence"]
    assert [item[name] for name in ("symbol", "link", "stance", "role", "direction", "species")] == [
        *("LEP", "outcome", "mentions", "monitoring", None, "human")
    ]


def test_a_plain_own_result_is_the_strongest(saved):
    sentences = [
        "Leptin was higher in obesity (P < 0.001).",
        "Leptin, CRP and resistin may be associated with obesity.",
        "Leptin was measured.",
    ]
    record = next(annotate([saved({"title": "Obesity", "abstract": " ".join(sentences)})], diseases=["obesity"]))
    first, second, third = (item["strength"] for item in record["evidence"] if item["symbol"] == "LEP")
    assert 1 >= first > second > third > 0


def test_study_kinds(saved):
    path = saved(
        {"title": "Leptin in children", "abstract": "We measured leptin."},
        {"title": "Leptin in men", "publication_types": ["Journal Article", "Systematic Review"]},
        {"title": "Ghrelin: a meta-analysis"},
        {"title": "Resistin", "abstract": "This narrative review covers resistin."},
        {"title": "Asthma: a retrospective chart review"},
        {"title": "A diet", "outcomes": ["Weight"]},
    )
    kinds = study_kinds(read_documents([path]).documents)
    assert kinds.tolist() == ["primary", "review", "review", "review", "primary", "trial"]


def test_shards_workers_and_other_diseases_change_nothing(corpus_file, lexicon, monkeypatch):
    documents = read_documents([corpus_file]).documents
    index = index_texts(documents["text"], lexicon)
    masks = [np.asarray(index.terms["name"].str.lower() == name) for name in ("obesity", "asthma")]
    alone = find_evidence(documents, index.mentions, index.terms, masks[:1])
    monkeypatch.setattr(record, "_SHARD_BYTES", 1000)
    monkeypatch.setattr(record, "_WORTH_WORKERS", 1000)
    with Workers(2) as workers:
        batches = documents.to_batches(7)
        both = record.record_evidence(batches, len(documents), index.mentions, index.terms, masks, masks, workers).items
    assert len(alone) > 100
    pd.testing.assert_frame_equal(both[both["disease"] == 0].drop(columns="text"), alone)


@pytest.mark.parametrize(
    "weaker",
    [
        "Leptin was higher in men than in controls, but obesity was rare.",
        "Leptin signalling was higher in obesity than in controls.",
        "Leptin was higher in obese mice than in controls.",
        "Leptin was higher in obese carriers of the allele than in controls.",
        "Leptin was higher after surgery for obesity.",
    ],
)
def test_the_strongest_sentence_ties_the_term_itself_to_the_disease(saved, weaker):
    path = saved({"title": "Leptin was higher in obesity than in controls."}, {"title": weaker})
    plain, other = (
        next(item["strength"] for item in record["evidence"] if item["symbol"] == "LEP")
        for record in annotate([path], diseases=["obesity"])
    )
    assert plain > other
