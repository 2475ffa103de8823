"""Kinds of damage that the quick round of fuzzing may not hit, each with its right outcome."""

import json
import re
from pathlib import Path

import openpyxl
import pytest

from biomarker_miner.campaign.loading import load_settings
from biomarker_miner.corpus import Input, read_corpus
from biomarker_miner.corpus.tables import read_table
from biomarker_miner.errors import InputError
from biomarker_miner.lexicon.vocabularies import read_vocabularies
from biomarker_miner.storage.verdicts import VerdictLog

SAMPLES = Path(__file__).parents[1] / "fixtures" / "samples"


@pytest.fixture(params=["csv", "xlsx"])
def table(request, tmp_path):
    def save(*rows):
        path = tmp_path / f"table.{request.param}"
        if request.param == "csv":
            path.write_text("".join(",".join(row) + "\n" for row in rows), encoding="utf-8")
        else:
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append(row)
            book.save(path)
        return path

    return save


@pytest.mark.parametrize("error", ["#NAME?", "#N/A", "#DIV/0!", "#¿NOMBRE?"])
def test_an_error_value_in_place_of_a_term_is_refused(table, error):
    path = table(["term"], ["leptin"], [error], ["resistin"])
    for read in (lambda: read_table(path, {"term": []}), lambda: read_vocabularies([path])):
        with pytest.raises(InputError, match=r"(line |cell A)3,? holds an error"):
            read()


def test_an_error_value_is_no_heading(table):
    with pytest.raises(InputError, match=r"(line |cell A)2 holds an error"):
        read_vocabularies([table(["leptin"], ["#NAME?"], ["resistin"])])


def test_an_error_value_in_an_optional_column_is_empty_and_comments_stay_comments(table):
    path = table(["term", "id"], ["leptin", "#N/A"], ["#resistin"], ["", "#N/A"])
    assert [row.cells for row in read_table(path, {"term": []}, {"id": []})] == [{"term": "leptin", "id": ""}]


def test_no_document_is_taken_for_a_comment(table):
    rows = [["#MeToo in medicine", ""], ["# 2", "It rose."], ["#NAME?", ""], ["#NAME?", "It fell."], ["# a comment"]]
    corpus = read_corpus([table(["title", "abstract"], *rows)])
    assert [row["text"].strip() for row in corpus.records()] == ["#MeToo in medicine", "# 2\nIt rose.", "It fell."]
    assert corpus.counts.rejected == 1


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("MRCONSO.RRF", rb"\|ghrelin.*", b"", "row 2 has too few columns"),
        ("annotations.gaf", rb"\tGO:0019372.*", b"", "row 2 has too few columns"),
        ("morbidmap.txt", b"Gene Symbols", b"Genes", "Gene Symbols"),
        ("ontology.obo", b"1.2", b"1.\xcc", "not UTF-8"),
    ],
)
def test_a_damaged_vocabulary_is_refused(tmp_path, name, old, new, cause):
    (tmp_path / name).write_bytes(re.sub(old, new, (SAMPLES / "vocabulary" / name).read_bytes()))
    with pytest.raises(InputError, match=cause):
        read_vocabularies([tmp_path / name])


@pytest.mark.parametrize("ending", ["\n", ""])
@pytest.mark.parametrize("slip", [{"verdict": "acept"}, {"relevance": "7"}, {"relevance": 11}, {"reviewer": None}])
def test_a_log_that_was_mended_wrongly_is_refused(tmp_path, slip, ending):
    line = (SAMPLES / "verdict-log/verdicts.jsonl").read_text(encoding="utf-8").splitlines()[0]
    (path := tmp_path / "log").write_text(f"{line}\n{json.dumps(json.loads(line) | slip)}{ending}", encoding="utf-8")
    with pytest.raises(InputError, match="Line 2"):
        VerdictLog(path).history()


def test_a_name_that_starts_with_a_tilde_need_not_be_a_home(tmp_path):
    (path := tmp_path / "campaign.toml").write_text('diseases = "gout"\nreference = "~$old.csv"', encoding="utf-8")
    assert load_settings(path).reference.name == Input.parse("~$old.csv").path.name == "~$old.csv"
