"""Bringing a finished run up to date with the verdict log. No text is read."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from biomarker_miner.campaign.judgements import count_verdicts, locate_verdicts
from biomarker_miner.campaign.results import gather_results
from biomarker_miner.campaign.runs import Run, as_run
from biomarker_miner.campaign.sharing import SHAREABLE, public_settings, without_remarks
from biomarker_miner.export import write_outputs
from biomarker_miner.storage import load_stage, read_manifest, save_stage
from biomarker_miner.storage.revising import revise_run

_FORECAST = "stages/indirect/published_forecast"


def rerank(run: Run | Path | str) -> Run:
    """Rank again with the log's verdicts, and rewrite the outputs. An edited workbook stays, beside a new one."""
    return rewrite_outputs(as_run(run))


def published_forecast(run: Run) -> pd.DataFrame | None:
    listed = any(file.startswith(f"{_FORECAST}/") for file in read_manifest(run.folder)["files"])
    return load_stage(run.folder / _FORECAST, pd.DataFrame) if listed else None


def rewrite_outputs(run: Run, forecast: pd.DataFrame | None = None) -> Run:
    """A `forecast` is kept in place of the one that was published before."""
    settings, manifest = run.checked_settings, run.manifest
    logged = [] if settings.until else run.log.current()
    with revise_run(run.folder) as revision:
        if forecast is None:
            forecast = published_forecast(run)
        else:
            save_stage(revision.folder / _FORECAST, forecast)
        parts = [(run, "", settings.model_dump(mode="json"))]
        parts += [(run.public, SHAREABLE, public_settings(settings))] if run.public else []
        for part, folder, shown in parts:
            verdicts = locate_verdicts(
                without_remarks(logged) if folder else logged, part.terms, part.briefing, run.lexicon
            )
            discovery = part.rerank(verdicts=verdicts)
            notices = manifest["reading_notices"][folder or "own"]
            # A forecast rests on all documents, so the shareable outputs never have it.
            study, ahead = replace(part.study, discovery=discovery), None if folder else forecast
            results = gather_results(study, shown, notices, manifest["downloads"], ahead)
            (revision.folder / folder).mkdir(exist_ok=True)
            write_outputs(results, revision.folder / folder)
            save_stage(revision.folder / part.stages.relative_to(run.folder) / "discovery", discovery)
            if not folder:
                revision.details |= {"verdicts": count_verdicts(verdicts), "notices": results.notices}
    return Run(run.folder)
