"""`report.html`, one file that needs no network, and the review app's page, from the same templates."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from biomarker_miner.export.citations import Citations
from biomarker_miner.export.columns import FORECAST_STEPS
from biomarker_miner.export.map_figure import LINE_HEIGHT, draw_map
from biomarker_miner.export.overview import FORECAST_NOTE, RELATIONSHIP_NOUNS, count_lines, disease_lines, setting_lines
from biomarker_miner.export.pages import joined_templates, page_text, policy_digest
from biomarker_miner.export.report_data import lists, mailable
from biomarker_miner.export.results import Results

_SCRIPTS = ("dom.js", "figures.js", "dossier.js", "explorer.js")
_FORECAST_ROWS = 100  # of each list


def write_report(results: Results, citations: Citations, path: Path) -> None:
    data, left_out = mailable(results, citations)
    path.write_text(_page(results, citations, data, left_out, reviewer=None), encoding="utf-8", newline="\n")


def review_page(results: Results, reviewer: str) -> str:
    return _page(results, Citations(results.links), lists(results), [], reviewer)


def _page(
    results: Results, citations: Citations, data: dict[str, Any], left_out: list[str], reviewer: str | None
) -> str:
    script = joined_templates(*_SCRIPTS, "offline.js" if reviewer is None else "review.js")
    style = joined_templates("report.css", "explorer.css")
    policy = (
        f"default-src 'none'; script-src {policy_digest(script)}; style-src {policy_digest(style)}; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    overlap = results.dossiers.overlap().to_dict("records") if results.dossiers else []
    return page_text(
        "report.html",
        confidential=results.confidential,
        results=results,
        reviewer=reviewer,
        data=data,
        left_out=left_out,
        script=script,
        style=style,
        policy=policy if reviewer is None else f"{policy}; connect-src 'self'",
        nouns=RELATIONSHIP_NOUNS,
        diseases=[(disease, disease_lines(disease)) for disease in results.diseases],
        figure=draw_map(results.map),
        line_height=LINE_HEIGHT,
        overlap=overlap,
        citations=citations,
        forecast_note=FORECAST_NOTE,
        forecast_rows=_FORECAST_ROWS,
        forecast_steps=FORECAST_STEPS,
        counts=count_lines(results),
        settings=setting_lines(results.settings),
    )
