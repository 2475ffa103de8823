"""What `candidates.xlsx` holds: a summary, a sheet per disease, the evidence, the unknown terms and the settings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from biomarker_miner.export.citations import Citations, concept_link
from biomarker_miner.export.columns import (
    CANDIDATE_COLUMNS,
    ENTRY_COLUMNS,
    EVIDENCE_COLUMNS,
    FORECAST_COLUMNS,
    FORECAST_STEPS,
    NEEDLE_COLUMNS,
    RELEVANCE_SCALE,
    SAMPLE_COLUMNS,
    UNKNOWN_TERM_COLUMNS,
)
from biomarker_miner.export.overview import (
    CONFIDENTIAL_NOTE,
    FORECAST_NOTE,
    RELATIONSHIP_NOUNS,
    count_lines,
    disease_lines,
    setting_lines,
)
from biomarker_miner.export.results import Results
from biomarker_miner.export.sheets import CONFIDENTIAL, Book, Column, Sheet

SUMMARY, NEEDLES, UNKNOWN_TERMS, SETTINGS = "Summary", "Needles", "Unknown terms", "Settings"
EVIDENCE, FORECAST, SAMPLE = "Evidence", "Forecast", "Sample"
UNKNOWN_TERMS_SHOWN = 2_000

_PAGE_WIDTHS = (32, 120)
_PARAGRAPH = 1_500  # characters; Excel cannot make a row tall enough for many more


def write_workbook(results: Results, citations: Citations, path: Path) -> list[str]:
    """Write the workbook, and return a notice for each limit of Excel's that was met."""
    with Book(
        reserved_names=(SUMMARY, NEEDLES, EVIDENCE, FORECAST, UNKNOWN_TERMS, SETTINGS, *results.source_views),
        confidential=results.confidential,
    ) as book:
        by_source = [Column(f"documents_{name}", f"#Docs {name}", 14, "count") for name in results.sources]
        columns = [*CANDIDATE_COLUMNS, *by_source]
        summary = book.add_sheet(SUMMARY, _PAGE_WIDTHS)  # Filled last, when the notices are known.
        sheet_names = [book.free_name(disease.name) for disease in results.diseases]
        for disease, name in zip(results.diseases, sheet_names, strict=True):
            candidates = _with_citations(results.candidates_for(disease), citations)
            _add_table(book, name, columns, candidates, frozen=2)
        _add_table(book, NEEDLES, NEEDLE_COLUMNS, _with_citations(results.needles, citations), frozen=2)
        for title, view in results.source_views.items():
            _add_table(book, title, columns, _with_citations(view, citations), frozen=2)
        if results.forecast is not None:
            _add_table(book, FORECAST, FORECAST_COLUMNS, _linked_forecast(results.forecast, citations), frozen=2)
        if (quoted := results.quoted_evidence) is not None:
            linked = quoted.assign(document_id=[citations.link(one) for one in quoted["document_id"]])
            _add_table(book, EVIDENCE, EVIDENCE_COLUMNS, linked, frozen=2)
        _add_table(book, UNKNOWN_TERMS, UNKNOWN_TERM_COLUMNS, results.unknown_terms.head(UNKNOWN_TERMS_SHOWN), frozen=1)

        settings = [Column("setting", "Setting", _PAGE_WIDTHS[0], "label"), Column("value", "Value", 100, "paragraph")]
        book.add_table(SETTINGS, settings, list(_paragraphs(setting_lines(results.settings))))
        _fill_summary(summary, book, results, sheet_names)
        book.save(path)
    return book.notices


def write_sample(candidates: pd.DataFrame, citations: Citations, path: Path, *, confidential: bool) -> None:
    """Write candidates to be judged blind, in the order given."""
    blank = dict.fromkeys(column.key for column in ENTRY_COLUMNS)
    table = _with_citations(candidates, citations).assign(sample_item=range(1, len(candidates) + 1), **blank)
    with Book(confidential=confidential) as book:
        _add_table(book, SAMPLE, SAMPLE_COLUMNS, table, frozen=2)
        sheet = book.add_sheet("How to review", _PAGE_WIDTHS)
        _add_title(sheet, "A sample to judge blind", confidential)
        _add_instructions(sheet)
        book.save(path)


def _with_citations(candidates: pd.DataFrame, citations: Citations) -> pd.DataFrame:
    cited = candidates["document_ids"].tolist()
    return candidates.assign(
        concept_id=[concept_link(one) for one in candidates["concept_id"]],
        pmids=[citations.pmids(ids) for ids in cited],
        best_document=[citations.best(ids) for ids in cited],
        best_sentence_id=[
            citations.best([one]) if one else None for one in candidates.get("best_sentence_id", [""] * len(cited))
        ],
        against_sentence_id=[
            citations.best([one]) if one else None for one in candidates.get("against_sentence_id", [""] * len(cited))
        ],
        best_trial=[citations.best_trial(ids) for ids in cited],
        other_documents=[citations.others(ids) for ids in cited],
    )


def _linked_forecast(forecast: pd.DataFrame, citations: Citations) -> pd.DataFrame:
    table = forecast.assign(concept_id=[concept_link(one) for one in forecast["concept_id"]])
    for step in FORECAST_STEPS:
        cited = zip(table[f"{step}_document_id"], table[f"{step}_mark"], strict=True)
        table[f"{step}_document_id"] = [one if internal else citations.link(one) for one, internal in cited]
        if not table[f"{step}_mark"].ne("").any():
            del table[f"{step}_mark"]
    return table


def _add_table(book: Book, name: str, columns: Sequence[Column], table: pd.DataFrame, frozen: int) -> None:
    present = [column for column in columns if column.key in table]
    present = [column for column in present if not column.key.endswith("_place") or table[column.key].ne("").any()]
    values = table[[column.key for column in present]].astype(object)
    book.add_table(name, present, values.where(values.notna(), None).to_numpy().tolist(), frozen)


def _add_title(sheet: Sheet, title: str, confidential: bool) -> None:
    sheet.worksheet.sheet_view.showGridLines = False
    sheet.append([title], ["title"])
    if confidential:
        sheet.append([CONFIDENTIAL, CONFIDENTIAL_NOTE], ["warning", "paragraph"])


def _add_section(sheet: Sheet, title: str, lines: Iterable[tuple[str, Any]]) -> None:
    sheet.append([], [])
    sheet.append([title, None], ["section", "section"])
    for line in _paragraphs(lines):
        sheet.append(line, ["label", "paragraph"])


def _add_instructions(sheet: Sheet) -> None:
    steps = [
        (
            "1. Judge",
            "Fill in the yellow cells of any rows. You may sort, filter and add columns. "
            "Clear a cell to withdraw your entry.",
        ),
        (
            "2. Hand it back",
            "Save the workbook. `biomarker-miner curate RUN WORKBOOK --reviewer NAME` "
            "keeps your entries and ranks again.",
        ),
    ]
    _add_section(sheet, "How to use it", [*steps, *((column.header, column.meaning) for column in ENTRY_COLUMNS)])
    _add_section(sheet, "The relevance scale", RELEVANCE_SCALE.items())


def _fill_summary(sheet: Sheet, book: Book, results: Results, sheet_names: Sequence[str]) -> None:
    section = partial(_add_section, sheet)
    _add_title(sheet, "Biomarker and phenotype candidates", results.confidential)
    section("What was asked", _contents(results, sheet_names))
    if notices := [*results.notices, *book.notices]:
        section("Notices", [("Notice", notice) for notice in notices])
    _add_instructions(sheet)
    section("What was read", [(label, f"{number:,}") for label, number in count_lines(results)])
    for download in results.downloads:
        section("Download", setting_lines(download))
    for disease in results.diseases:
        section(f"Disease: {disease.name}", disease_lines(disease))
    section(
        "How to read it",
        [
            ("Candidates", "Each row is a lead found by text mining. Read its documents before you rely on it."),
            ("Novelty", results.novelty_note),
            *(
                (column.header, column.meaning)
                for column in CANDIDATE_COLUMNS
                if column.meaning and column not in ENTRY_COLUMNS
            ),
        ],
    )


def _contents(results: Results, sheet_names: Sequence[str]) -> Iterator[tuple[str, str]]:
    for disease, name in zip(results.diseases, sheet_names, strict=True):
        found = results.candidates_for(disease)["relationship"].value_counts()
        numbers = " and ".join(f"{found.get(key, 0):,} {noun}" for key, noun in RELATIONSHIP_NOUNS.items())
        yield disease.name, f"{numbers}, on sheet '{name}'. Filter Relationship to see one kind."
    yield NEEDLES, f"{len(results.needles):,} novel candidates of few papers, but specific, supportive and recent."
    for title, view in results.source_views.items():
        yield title, f"{len(view):,} candidates that no other source names with the disease."
    if results.forecast is not None:
        yield FORECAST, f"{len(results.forecast):,} rows. {FORECAST_NOTE}"
    if results.quoted_evidence is not None:
        yield (
            EVIDENCE,
            f"{len(results.quoted_evidence):,} sentences: the plainest few for and against a candidate, "
            "and most for those that lead a list. "
            f"{results.unquoted_findings:,} more findings are left out. `biomarker-miner explain RUN TERM` shows "
            "those of any term, and candidates.csv lists every document.",
        )
    if len(judged := results.candidates["verdict"][results.candidates["verdict"] != ""]):
        counted = ", ".join(f"{number:,} {verdict}" for verdict, number in sorted(judged.value_counts().items()))
        yield "Verdicts so far", f"{counted}. The column 'Who said what' has each reviewer's."
    total = len(results.unknown_terms)
    shown = f"The first {UNKNOWN_TERMS_SHOWN:,}" if total > UNKNOWN_TERMS_SHOWN else "They"
    yield (
        UNKNOWN_TERMS,
        f"{total:,} words and phrases that the lexicon lacks. {shown} are on sheet '{UNKNOWN_TERMS}'; "
        "unknown_terms.csv has them all.",
    )


def _paragraphs(lines: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Carry long text over to more rows, breaking after a list's item where there is one."""
    for label, text in lines:
        while len(text) > _PARAGRAPH:
            end = text.rfind("; ", 1, _PARAGRAPH - 1) + 2
            end = end if end > 1 else _PARAGRAPH
            yield label, text[:end]
            label, text = "", text[end:]
        yield label, text
