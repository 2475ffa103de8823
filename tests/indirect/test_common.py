import shutil

import numpy as np
import pytest

from biomarker_miner import InputError, Run, run_campaign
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
