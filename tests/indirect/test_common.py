import shutil

import numpy as np
import pandas as pd
import pytest

from biomarker_miner import InputError, Run, query_documents, run_campaign
from biomarker_miner.campaign.indirect import common
from biomarker_miner.campaign.indirect.common import cite, kept_index, resolve_term, with_subtypes
from biomarker_miner.campaign.term_names import terms_named


def test_a_term_is_found_by_any_synonym_or_names_are_suggested(finished_run):
    rows = resolve_term(finished_run, "Acrp30")
    assert finished_run.terms["name"].iloc[with_subtypes(finished_run, rows)].tolist() == ["adiponectin"]
    with pytest.raises(InputError, match="adiponectin"):
        resolve_term(finished_run, "adiponectn")


def test_many_names_are_looked_up_at_once(finished_run):
    row = finished_run.terms["name"].tolist().index("adiponectin")
    identifier = finished_run.terms["concept_id"][row]
    found = terms_named(finished_run, ["Acrp30", identifier, "no such thing"])
    assert found == {"Acrp30": [row], identifier: [row], "no such thing": []}


def test_an_index_is_built_once_and_goes_with_its_run(finished_run, corpus_file, tmp_path):
    run = Run(shutil.copytree(finished_run.folder, tmp_path / "run"))
    for value in (1, 2):
        assert kept_index(run, "trial", np.ndarray, lambda value=value: np.array([value])).tolist() == [1]
    run = run_campaign(diseases=["obesity"], inputs=[corpus_file], out=run.folder, overwrite=True, workers=1)
    assert kept_index(run, "trial", np.ndarray, lambda: np.array([3])).tolist() == [3]


def test_documents_are_cited_in_the_order_given(finished_run):
    titles = finished_run.corpus.titles()
    assert cite(finished_run, np.array([5, 0]))["title"].tolist() == [titles[5], titles[0]]


def test_a_first_citation_is_streamed_and_equals_later_ones(finished_run, monkeypatch):
    monkeypatch.setattr(common, "BATCH_DOCUMENTS", 7)
    run = Run(finished_run.folder)
    rows = np.array([len(run.metadata) - 1, 7, 6, 0, 7])
    streamed = cite(run, rows)
    assert "corpus" not in vars(run)
    assert streamed.equals(cite(run, rows))
    assert streamed["id"].tolist() == run.metadata["id"].take(rows).to_pylist()


def test_cells_of_another_run_are_refused(finished_run):
    with pytest.raises(InputError, match="that the run lacks"):
        query_documents(finished_run, pd.DataFrame({"document_ids": [["elsewhere"]]}))


def test_a_disease_that_only_its_subtypes_stand_for_leads_to_them(finished_run):
    with pytest.raises(InputError, match="Ask for a subtype that they name: type 2 diabetes mellitus"):
        resolve_term(finished_run, "diabetes mellitus")


def test_an_index_never_goes_into_the_run_that_replaced_its_own(corpus_file, tmp_path):
    options = {"diseases": "obesity", "inputs": corpus_file, "out": tmp_path / "run", "overwrite": True}

    def build_while_replaced():
        run_campaign(**options, until=2010)
        return [1]

    with pytest.raises(InputError, match="has replaced"):
        kept_index(run_campaign(**options), "list", list, build_while_replaced)
    assert not (tmp_path / "run/stages/indirect").exists()
