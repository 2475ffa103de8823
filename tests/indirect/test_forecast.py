import json
import shutil

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse

from biomarker_miner import InputError, forecast, run_campaign
from biomarker_miner.campaign.indirect import forecast_concepts
from biomarker_miner.indirect.forecasting.methods import Analogies
from biomarker_miner.indirect.forecasting.model import bridges, fit_weights, practice_cases
from biomarker_miner.indirect.forecasting.signals import Literature
from biomarker_miner.indirect.forecasting.timeline import oldest_first
from biomarker_miner.records import Taxonomy

TEXTS = [
    "We saw many people. Serum leptin was higher in obesity than in controls.",
    "Leptin raises the level of kisspeptin in the brain. That is all.",
    "Serum periostin was higher in asthma.",
    "Serum leptin and resistin were higher in morbid obesity.",
]


def campaign(folder, write_documents, texts):
    records = [
        {"id": f"d{n}", "title": f"Study {n}", "abstract": texts[n % len(texts)], "source": "pubmed"} for n in range(40)
    ]
    corpus = write_documents(folder / "corpus.jsonl", records)
    return run_campaign(diseases=["obesity"], inputs=[corpus], out=folder / "run", workers=1)


def predications(*rows):
    table = pd.DataFrame(rows, columns=["subject", "predicate", "object", "document"])
    return table.astype(dict.fromkeys(["subject", "object", "document"], int))


def literature(presence, *stated, **columns):
    usual = {"category": "gene", "is_class": False, "is_drug": False, "known": True, "significance": 4, "taxon": 0}
    terms = pd.DataFrame(usual | columns, index=range(len(presence)))
    taxonomy = Taxonomy(*(np.array([value]) for value in ("root", "root", -1, 1, "gene")))
    return Literature(sparse.csr_array(presence.astype(np.float32)), terms, predications(*stated), taxonomy, seed=0)


def test_only_a_term_that_is_joined_indirectly_is_foreseen(tmp_path, write_documents, command):
    run = campaign(tmp_path, write_documents, TEXTS)
    first, again = (command("forecast", run.folder, "--json", "--top", 0) for _ in range(2))
    (row,) = map(json.loads, first.stdout.splitlines())
    assert (row["symbol"], row["object"], row["via"]) == ("KISS1", "obesity", ["leptin"])
    assert row["steps"][1]["sentence"] == "Leptin raises the level of kisspeptin in the brain."
    assert "linking terms alone" in first.stderr
    assert again.stdout == first.stdout
    assert "in the brain" in command("forecast", run.folder).stdout


def test_a_forecast_is_cached_until_the_documents_change(tmp_path, write_documents, monkeypatch):
    run = campaign(tmp_path, write_documents, TEXTS)
    fresh = forecast(run)
    with monkeypatch.context() as patch:
        patch.delattr(Literature, "signals")
        pd.testing.assert_frame_equal(forecast(run.folder), fresh, check_exact=True)
    shutil.rmtree(run.folder)
    run = campaign(tmp_path, write_documents, [text.replace("kisspeptin", "ghrelin") for text in TEXTS])
    assert forecast(run)["symbol"].tolist() == ["GHRL"]


def test_the_short_list_is_the_whole_without_class_words_and_materials(tmp_path, write_documents):
    others = ["Leptin acts on cytokines and periostin.", "We found leptin and periostin in wastewater."]
    run = campaign(tmp_path, write_documents, [*TEXTS, *others])
    whole, short = (forecast(run, top).set_index("term")["score"] for top in (0, 25))
    assert len(short) > 1
    assert short.equals(whole.drop(["cytokines", "wastewater"]))


def test_a_slice_of_time_knows_nothing_of_later_documents():
    presence = np.random.default_rng(0).random((60, 400)) < 0.05
    early, disease = [(0, "causes", 1, 5), (1, "causes", 2, 199)], np.array([0])
    sliced = literature(presence, *early, (1, "causes", 3, 200)).part(slice(200)).signals(disease)
    assert sliced.equals(literature(presence[:, :200], *early).signals(disease))
    assert (sliced["predication_paths"][[2, 3]] > 0).tolist() == [True, False]


def test_walks_reach_the_terms_of_like_documents():
    presence = np.random.default_rng(0).random((43, 200)) < 0.3
    presence[3:23, 100:] = presence[23:, :100] = presence[:3] = False  # two subjects
    presence[0, :30] = presence[1, 30:60] = presence[2, 100:130] = True
    walks = literature(presence).signals(np.array([0]))["walks"]
    assert walks[1] > walks[2] == 0


def test_likeness_needs_the_same_role():
    stated = [
        (1, "causes", 0, 0),
        (1, "inhibits", 5, 0),
        (2, "inhibits", 5, 0),
        (3, "causes", 5, 0),
        (5, "inhibits", 4, 0),
    ]
    likeness = Analogies(predications(*stated), 6).signals(np.array([0]))["like_tied_terms"]
    assert (likeness[2:5] > 0).tolist() == [True, False, False]


def test_sampled_predications_keep_their_documents(tmp_path, write_documents, monkeypatch):
    run = campaign(tmp_path, write_documents, ["Leptin inhibits kisspeptin.", *TEXTS[2:], "Resistin causes obesity."])
    whole = forecast_concepts.sample_predications(run, run.usable)
    monkeypatch.setattr(forecast_concepts, "_READ_DOCUMENTS", 15)
    sample = forecast_concepts.sample_predications(run, run.usable)
    assert 0 < len(sample.merge(whole)) == len(sample) < len(whole)


def test_a_bridge_of_many_documents_beats_a_chance_meeting():
    presence = np.zeros((4, 1000), bool)
    presence[0, :100] = presence[1, 100:200] = True
    presence[2, :10] = presence[2, 100:103] = presence[2, 300:305] = True
    presence[3, :10] = presence[3, 100] = True
    assert bridges(literature(presence), np.array([0]), np.array([1]), np.ones(4, bool)) == [[2, 3]]


def test_a_corpus_of_one_disease_is_told_the_remedy(tmp_path, write_documents):
    with pytest.raises(InputError, match=r"fetch --expand.*leptin"):
        forecast(campaign(tmp_path, write_documents, TEXTS[:1]))


def test_weights_are_learned_from_the_newest_documents():
    random = np.random.default_rng(0)
    presence = random.random((330, 2000)) < 0.01
    presence[180:, 1500:] = False  # no drug is named again
    rows = np.arange(330)
    known = literature(presence, category=np.where(rows < 30, "disease", "gene"), is_drug=rows >= 180)
    (cases,) = practice_cases(known, [rows >= 30])
    assert fit_weights(cases).idxmin() == "is_drug"


def test_an_undated_paper_is_placed_by_its_pmid():
    documents = {"id": ["30", "memo", "20", "10"], "year": [2001, 1990, None, 2001]}
    table = pa.table(documents | {"registry": ["pubmed", None, "pubmed", "pubmed"]})
    assert oldest_first(table).tolist() == [1, 3, 2, 0]
