"""The facts about a campaign that the workbook and the report both state, as labelled lines."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from biomarker_miner.export.results import DiseaseSummary, Results
from biomarker_miner.records import BIOMARKER, PHENOTYPE

Lines = list[tuple[str, str]]

FORECAST_NOTE = (
    "These terms are not findings: no document of this run ties them to the disease. They are ranked by the concepts "
    "that both are named with, which Via lists. Two quotations lead from the disease over the first of those to the "
    "term. The score orders one list, and the documents counted are those that name the term. Unless all "
    "rows were asked for, class words, drugs and materials are left out."
)
CONFIDENTIAL_NOTE = (
    "This holds text from internal documents. Rows and sentences that come from one are marked. "
    "To share results, use the run's folder `shareable`."
)
RELATIONSHIP_NOUNS = {BIOMARKER: "biomarkers", PHENOTYPE: "phenotypes"}


def disease_lines(disease: DiseaseSummary) -> Lines:
    # Names such as "Obesity, Morbid" hold commas.
    lines = [
        ("Resolved to", f"{disease.preferred_name} ({disease.concept_id})"),
        ("Documents naming it", f"{disease.documents:,}"),
        ("Synonyms", "; ".join(disease.synonyms)),
        ("Subtypes included", "; ".join(disease.subtypes)),
        ("Subtypes excluded", "; ".join(disease.excluded_subtypes)),
        ("Reference set", disease.reference_note),
    ]
    for relationship, terms in disease.reference_terms.items():
        noun = RELATIONSHIP_NOUNS.get(relationship, relationship)
        lines.append((f"Reference {noun} ({len(terms)})", "; ".join(terms)))
    return [(label, text or "none") for label, text in lines]


def count_lines(results: Results) -> list[tuple[str, int]]:
    counts = results.counts
    return [
        ("Records read", counts.read),
        ("Documents kept", counts.kept),
        *((f"Kept from {source}", number) for source, number in results.sources.items()),
        ("Merged as duplicates", counts.merged),
        ("Rejected (see rejections.csv)", counts.rejected),
    ]


def setting_lines(settings: Mapping[str, Any], prefix: str = "") -> Lines:
    lines = []
    for key, value in settings.items():
        if isinstance(value, Mapping) and value:
            lines += setting_lines(value, f"{prefix}{key}.")
        else:
            lines.append((f"{prefix}{key}", _setting_text(value)))
    return lines


def _setting_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "; ".join(map(_setting_text, value)) or "none"
    if isinstance(value, Mapping):
        return ", ".join(f"{key} = {_setting_text(item)}" for key, item in value.items()) or "none"
    if isinstance(value, bool):
        return json.dumps(value)
    return "not set" if value is None else str(value)
