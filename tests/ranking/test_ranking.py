"""What the ranking must get right, on made-up studies of asthma that differ in one way at a time."""

import json
import math

import pandas as pd
import pytest

from biomarker_miner import Run, explain, run_campaign
from biomarker_miner.campaign import quotations
from biomarker_miner.ranking import pairs, profile
from biomarker_miner.ranking.ranker import general_ranker, shipped_model

FOUND = "Serum {} was higher in patients with asthma than in controls."
NULL = "Serum {} did not differ between patients with asthma and controls."
CROWD = "TP53, KRAS, BRAF, EGFR, PTEN, NRAS, ERBB2, PIK3CA, CDH1, SMAD4, STK11, CDKN2A, NOTCH1, FGFR2 and GATA3"
STUDIES = [
    *[(FOUND.format("chemerin"), {})] * 6,
    *[(NULL.format("visfatin"), {})] * 12,
    *[(FOUND.format("clusterin"), {"retracted": True})] * 6,
    *[("Serum vaspin was higher in mice with asthma.", {})] * 6,
    *[(f"Expression of {CROWD} was higher in patients with asthma.", {})] * 6,
    *[("Treatment with relaxin improved lung function in patients with asthma.", {})] * 8,
    ("We enrolled patients with asthma. Nephrin correlated with age.", {"year": 2020}),
    *[("Serum apelin was lower in asthma, as in some other groups that we saw.", {})] * 6,
    ("Serum apelin was higher in asthma than in controls (P = 0.01).", {}),
    (FOUND.format("galectin-3"), {"year": 2020}),
    (FOUND.format("tenascin C"), {"year": 2000}),
    ("Here we review the field. " + FOUND.format("calprotectin"), {}),
]
TRIAL = {"id": "NCT00000001", "title": "A trial in asthma", "outcomes": ["Change in serum tryptase"]}


@pytest.fixture(scope="module")
def run(tmp_path_factory, write_documents, abstracts):
    folder = tmp_path_factory.mktemp("ranking")
    studies = [
        {"id": str(5000 + number), "title": f"Study {number}", "abstract": text, "year": 2010, "source": "pubmed"}
        | more
        for number, (text, more) in enumerate(STUDIES)
    ]
    path = write_documents(folder / "all.jsonl", [*abstracts, *studies, TRIAL])
    return run_campaign(diseases="asthma", inputs=path, out=folder / "run", top=12, workers=1)


@pytest.fixture(scope="module")
def rows(run):
    table = run.candidates(0)
    table = table[table["relationship"] == "BiomarkerFor"]
    return table.set_index(table["symbol"].fillna(table["term"]))


@pytest.mark.parametrize("worse", ["NAMPT", "SERPINA12", "KRAS", "relaxin", "metformin"])
def test_null_results_animals_long_lists_and_treatments_rank_below_human_findings(rows, worse):
    assert rows.loc["RARRES2", "rank"] < rows.loc[worse, "rank"]


def test_counts_consensus_and_sentences(rows):
    chemerin, visfatin = rows.loc["RARRES2"], rows.loc["NAMPT"]
    assert chemerin[["supporting", "contradicting", "supporting_human", "first_year"]].tolist() == [6, 0, 6, 2010]
    assert chemerin[["direction", "specimen", "status"]].tolist() == ["up", "serum", "novel"]
    assert chemerin["best_sentence"] == FOUND.format("chemerin")
    assert visfatin[["supporting", "contradicting", "status"]].tolist() == [0, 12, "unsupported"]
    assert visfatin["against_sentence"] == NULL.format("visfatin")
    assert rows.loc["SERPINA12", ["supporting_animal", "supporting_human"]].tolist() == [6, 0]
    assert rows.loc["calprotectin", ["supporting_reviews", "supporting_primary"]].tolist() == [1, 0]
    assert rows["status"][rows["trial_outcomes"] > 0].tolist() == ["known"]
    assert "CLU" not in rows.index


def test_the_best_sentence_shows_the_rows_direction(run, rows):
    assert rows.loc["APLN", "direction"] == "down"
    assert "lower" in rows.loc["APLN", "best_sentence"]
    assert explain(run, "APLN")[0].supporting["sentence"].iat[0] == rows.loc["APLN", "best_sentence"]


def test_needles_are_novel_findings_of_few_papers_and_recent_ones_lead(run):
    assert run.needles()["symbol"].tolist() == ["LGALS3", "TNC"]
    assert pd.read_excel(run.workbook, "Needles", engine="openpyxl")["Symbol"].tolist() == ["LGALS3", "TNC"]


def test_the_parts_of_an_explanation_sum_to_the_confidence(run, rows):
    [found] = explain(run, "RARRES2")
    assert 100 / (1 + math.exp(-found.parts["log_odds"].sum())) == pytest.approx(rows["confidence"]["RARRES2"], abs=0.3)
    assert (found.stage, len(found.supporting), len(found.contradicting)) == ("listed", 3, 0)


@pytest.mark.parametrize(
    ("term", "stage"),
    [
        ("quexatinin", "lexicon"),
        ("renin", "corpus"),
        ("leptin", "disease"),
        ("clusterin", "disease"),
        ("asthma", "filter"),
        ("serum", "filter"),
        ("metformin", "rank"),
    ],
)
def test_a_term_that_is_not_listed_gets_the_stage_that_lost_it(command, run, term, stage):
    assert json.loads(command("explain", run.folder, term, "--json").stdout)["stage"] == stage
    assert f"Lost at the stage `{stage}`" in command("explain", run.folder, term).stdout


def test_the_shipped_model_knows_no_gene_and_its_bands_rise():
    model = shipped_model()
    assert "HGNC" not in json.dumps(model)
    shares = [band["curated"] for band in model["bands"]]
    assert len(shares) > 4
    assert shares == sorted(set(shares))


def test_a_fitted_disease_can_be_left_out():
    usual = general_ranker(0.05, 20).weights
    assert general_ranker(0.05, 20, without=["MESH:D009765"]).weights.equals(usual)
    assert not general_ranker(0.05, 20, without=["MESH:D011565"]).weights.equals(usual)


def test_the_size_of_blocks_changes_no_candidate_and_no_quotation(run, monkeypatch):
    def results():
        candidates = Run(run.folder).rerank().candidates
        quoted, left_out = quotations.quote_evidence(candidates.assign(row=candidates["rank"]), run.study)
        return candidates.assign(document_rows=candidates["document_rows"].map(list)), quoted, left_out

    whole = results()
    monkeypatch.setattr(profile, "_MENTIONS_AT_ONCE", 17)
    monkeypatch.setattr(pairs, "_ITEMS_AT_ONCE", 7)
    monkeypatch.setattr(quotations, "_ITEMS_AT_ONCE", 20)
    candidates, quoted, left_out = results()
    pd.testing.assert_frame_equal(candidates, whole[0], check_exact=True)
    pd.testing.assert_frame_equal(quoted, whole[1], check_exact=True)
    assert left_out == whole[2] > 0
