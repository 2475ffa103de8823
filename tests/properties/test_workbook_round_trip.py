import io
import tempfile
from pathlib import Path

import openpyxl
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from biomarker_miner.export.citations import Citations
from biomarker_miner.export.returned import cell_text, returned_rows
from biomarker_miner.export.sheets import Book
from biomarker_miner.export.workbook import CANDIDATE_COLUMNS, write_sample

# What a spreadsheet, or its XML, would take for something other than text.
AWKWARD = ["=1+1", "+A1", "@x", "'", "SEPT2", "007", "1E5", "#N/A", "TRUE", "<b>", "&amp;", "]]>", "_x000D_", "_x005F_"]
TEXT = st.lists(st.sampled_from([*AWKWARD, *" \n\r\t\0\x0b\ud800\uffff😀β"]) | st.characters(), max_size=5).map("".join)
ROW = st.fixed_dictionaries(
    dict.fromkeys(["term", "concept_id", "comment", "reviews"], TEXT)
    | {"verdict": st.sampled_from(["", "accept", "reject"]), "relevance": st.none() | st.integers(0, 10)}
)


def saved(write):
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, "book.xlsx"))
        return path.read_bytes()


@settings(max_examples=60)
@given(st.lists(ROW, min_size=1, max_size=4), TEXT)
def test_cells_come_back_as_they_were_issued(rows, disease):
    """Or else `curate` would take a cell that nobody touched for the reviewer's entry."""
    columns = [column for column in CANDIDATE_COLUMNS if column.key in rows[0]]

    def write(path):
        with Book(confidential=False) as book:
            cells = [[row[column.key] for column in columns] for row in rows]
            book.add_table(book.free_name(disease), columns, [*cells, ["end"] * len(columns)])
            book.save(path)

    *returned, _ = returned_rows(saved(write), "book")
    assert not any(cell.fault for row in returned for cell in row.values())
    assert [{key: cell.text for key, cell in row.items()} for row in returned] == [
        {key: cell_text(value) for key, value in row.items()} for row in rows
    ]


@settings(max_examples=15)
@given(st.lists(st.sampled_from([None, "accept", "reject"]), min_size=1, max_size=5), st.randoms(), st.integers(0, 5))
def test_verdicts_stay_with_their_terms_when_rows_and_columns_move(verdicts, choose, title_rows):
    terms = [f"term {number}" for number in range(len(verdicts))]
    table = pd.DataFrame({"term": terms, "concept_id": terms, "document_ids": [[]] * len(terms)})
    issued = saved(lambda path: write_sample(table, Citations({}), path, confidential=False))
    header, *rows = map(list, openpyxl.load_workbook(io.BytesIO(issued))["Sample"].values)
    for row, verdict in zip(rows, verdicts, strict=True):
        row[header.index("Verdict")] = verdict
    order = choose.sample(range(len(header)), len(header))
    book = openpyxl.Workbook()
    for row in [*[["My notes"] * len(header)] * title_rows, header, *choose.sample(rows, len(rows))]:
        book.active.append([row[place] for place in order])
    returned = {row["term"].text: row["verdict"].text or None for row in returned_rows(saved(book.save), "book")}
    assert returned == dict(zip(terms, verdicts, strict=True))
