import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest

from biomarker_miner.export import DiseaseSummary, sheets, workbook, write_outputs
from biomarker_miner.export.citations import Link


@pytest.fixture
def written(tmp_path):
    def write(results):
        notices = write_outputs(results, tmp_path)
        return openpyxl.load_workbook(tmp_path / "candidates.xlsx"), notices

    return write


def rows(sheet):
    header, *body = sheet.iter_rows()
    return [{name.value: cell for name, cell in zip(header, row, strict=True)} for row in body]


def text_of(sheet):
    return "\n".join(str(value) for row in sheet.values for value in row if value is not None)


def test_the_sheets_and_the_papers_columns(written, make_results):
    book, notices = written(make_results({}, notices=["One file was empty."]))
    assert (book.sheetnames, notices) == (["Summary", "obesity", "Needles", "Unknown terms", "Settings"], [])
    sheet = book["obesity"]
    assert [row[:7] for row in sheet.values] == [
        ("Rank", "Term", "Relationship", "Object", "Conf%", "#Docs", "PMIDs"),
        (1, "leptin", "BiomarkerFor", "obesity", 91.5, 4, "111, 222"),
    ]
    assert {"Concept ID", "Verdict"} <= set(rows(sheet)[0])
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("C2", sheet.dimensions)
    for fact in ("Obesity (MESH:D009765)", "Morbid", "One file was empty.", "Novelty was checked", "Records read\n13"):
        assert fact in text_of(book["Summary"])
    assert ("map.rows", "2") in book["Settings"].values


def test_a_row_is_judged_from_a_drop_down_beside_its_sentence(written, make_results):
    results = make_results({}, {"concept_id": "TERM:zorbin"})
    results.candidates[["relevance", "best_sentence"]] = None, "Leptin rose. " * 12
    sheet = written(results)[0]["obesity"]
    assert [cell.value for cell in sheet[1][7:10]] == ["Verdict", "Relevance", "Best sentence"]
    assert sum(sheet.column_dimensions[letter].width for letter in "ABCDEFGHIJ") < 185  # 1,366 pixels
    assert sheet.row_dimensions[2].height >= 45  # three lines
    verdict, relevance = sheet.data_validations.dataValidation
    assert (str(verdict.sqref), verdict.formula1) == ("H2:H3", '"accept,reject,unsure"')
    assert "too general" in relevance.prompt and len(relevance.prompt) <= 255
    assert rows(sheet)[1]["Concept ID"].hyperlink is None


def test_only_public_documents_are_linked(written, make_results):
    book, _ = written(make_results({}, {"document_ids": ["222"]}, {"document_ids": []}))
    links = [
        {name: cell.hyperlink.target for name, cell in row.items() if cell.hyperlink} for row in rows(book["obesity"])
    ]
    gene_page = "https://www.genenames.org/data/gene-symbol-report/#!/hgnc_id/HGNC:6553"
    assert [row.pop("Concept ID") for row in links] == [gene_page] * 3
    assert links == [
        {
            "PMIDs": "https://pubmed.ncbi.nlm.nih.gov/?term=111,222",
            "Best trial": "https://clinicaltrials.gov/study/NCT00000001",
        },
        dict.fromkeys(["PMIDs", "Best document"], "https://pubmed.ncbi.nlm.nih.gov/222/"),
        {},
    ]
    assert rows(book["obesity"])[0]["Other documents"].value == "777, NCT00000001"


def test_documents_left_out_of_a_cell_are_counted_and_in_the_csv(written, make_results, tmp_path):
    ids = [str(number) for number in range(1, 5001)]
    book, _ = written(make_results({"document_ids": ids}, links=dict.fromkeys(ids, "pubmed")))
    assert rows(book["obesity"])[0]["PMIDs"].value == "1, 2, 3 and 4,997 more"
    assert pd.read_csv(tmp_path / "candidates.csv")["document_ids"][0].split(";") == ids


def test_text_never_becomes_a_date_formula_or_error(written, make_results, tmp_path):
    texts = ["SEPT2", "MARCH1", "OCT4", "=== Draft ===", "=2+3", "#N/A", "007"]
    book, _ = written(
        make_results(*({"term": text, "symbol": text, "category": text} for text in texts), notices=texts)
    )
    for column in ("Term", "Symbol", "Category"):
        assert [(row[column].value, row[column].data_type) for row in rows(book["obesity"])] == [
            (t, "s") for t in texts
        ]
    with zipfile.ZipFile(tmp_path / "candidates.xlsx") as archive:
        assert not any(b"<f>" in archive.read(name) for name in archive.namelist())


def test_text_that_looks_like_an_escape_is_read_back_whole(written, make_results, tmp_path):
    written(make_results({"term": "probe_x0041_"}))
    assert pd.read_excel(tmp_path / "candidates.xlsx", "obesity", engine="calamine")["Term"][0] == "probe_x0041_"


def test_control_characters_keep_words_apart(written, make_results):
    book, notices = written(make_results({"term": "serum\x0bferritin\uffff"}))
    assert rows(book["obesity"])[0]["Term"].value == "serum ferritin\ufffd"
    assert len(notices) == 1 and notices[0] in text_of(book["Summary"])


@pytest.mark.parametrize("text", ["a" * 40_000, "𝛼" * 20_000], ids=["ascii", "astral"])
def test_an_overlong_cell_is_marked_and_announced(written, make_results, text):
    book, notices = written(make_results({"term": text}))
    cell = rows(book["obesity"])[0]["Term"].value
    assert cell.endswith("limit]") and len(cell.encode("utf-16-le")) <= 2 * 32_767
    assert len(notices) == 1


def test_a_long_list_in_the_summary_is_carried_over(written, make_results):
    subtypes = [f"subtype {number}" for number in range(5000)]
    book, notices = written(make_results({}, diseases=[DiseaseSummary("obesity", "X:1", "Obesity", subtypes=subtypes)]))
    assert "; ".join(subtypes) in text_of(book["Summary"]).replace("\n", "")
    assert not notices


def test_links_past_the_limit_stay_visible_with_one_notice(tmp_path):
    pmids = [str(number) for number in range(1, 70_001)]
    book = sheets.Book()
    links = [[Link(pmid, f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/")] for pmid in pmids]
    book.add_table("Evidence", [sheets.Column("pmid", "PMID", 10)], links)
    book.save(tmp_path / "a.xlsx")
    assert pd.read_excel(tmp_path / "a.xlsx", engine="calamine", dtype=str)["PMID"].tolist() == pmids
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert archive.read("xl/worksheets/sheet1.xml").count(b"<hyperlink ") == 65_530
    assert len(book.notices) == 1


def test_rows_past_the_limit_go_to_another_sheet(written, make_results, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_ROWS", 3)
    book, notices = written(make_results(*({"rank": rank} for rank in (1, 2, 3))))
    assert [[row["Rank"].value for row in rows(book[name])] for name in ("obesity", "obesity (2)")] == [[1, 2], [3]]
    assert len(notices) == 1


def test_any_disease_gets_its_own_valid_sheet(written, make_results):
    names = ["HIV/AIDS", "hiv:aids", "summary", "History", "'Crohn's'", "[?]", "x" * 40, "x" * 41, "a\x00b", "=1"]
    book, _ = written(make_results(*({"object": name, "rank": rank} for rank, name in enumerate(names))))
    expected = ["HIV AIDS", "hiv aids (2)", "summary (2)", "History (2)", "Crohn's", "Sheet", "x" * 31]
    assert book.sheetnames[1:-3] == [*expected, "x" * 27 + " (2)", "a b", "=1"]
    assert [sheet["A2"].value for sheet in book.worksheets[1:-3]] == list(range(len(names)))


def test_the_summary_says_where_the_other_unknown_terms_are(written, make_results, monkeypatch, tmp_path):
    monkeypatch.setattr(workbook, "UNKNOWN_TERMS_SHOWN", 2)
    book, _ = written(make_results({}, unknown_terms=pd.DataFrame({"term": ["a", "b", "c"]})))
    assert book["Unknown terms"].max_row == 3
    assert "The first 2 are on sheet 'Unknown terms'; unknown_terms.csv has them all" in text_of(book["Summary"])
    assert len(pd.read_csv(tmp_path / "unknown_terms.csv")) == 3


def test_a_disease_without_candidates_has_a_sheet_with_a_header(written, make_results):
    book, _ = written(make_results())
    assert (book["obesity"].max_row, book["obesity"]["B1"].value) == (1, "Term")


OUT_OF_ROOM = """
import resource
from biomarker_miner.errors import BiomarkerMinerError
from biomarker_miner.export.sheets import Book, Column
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
try:
    with Book() as book:
        book.add_table("Small", [Column("a", "A", 10)], [["text"]])
        book.add_table("Large", [Column("a", "A", 10)], [["text"]] * 5000)
except BiomarkerMinerError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_running_out_of_room_is_one_message():
    result = subprocess.run([sys.executable, "-c", OUT_OF_ROOM], capture_output=True, encoding="utf-8")
    assert ("Free some space" in result.stdout, result.stderr) == (True, "")
