"""Adding a forecast to a run's workbook, report and review app."""

from pathlib import Path

import numpy as np
import pandas as pd

from biomarker_miner.callbacks import Notify, no_notices
from biomarker_miner.campaign.indirect.forecast import forecast
from biomarker_miner.campaign.reranking import rewrite_outputs
from biomarker_miner.campaign.runs import Run, as_run
from biomarker_miner.campaign.tables import INTERNAL_MARK
from biomarker_miner.corpus.columns import is_confidential
from biomarker_miner.export.columns import FORECAST_STEPS

_NO_STEP = {"from": "", "to": "", "document_id": "", "internal": False, "sentence": ""}


def publish_forecast(run: Run | Path | str, top: int = 25, *, notify: Notify = no_notices) -> pd.DataFrame:
    """Return `forecast(run, top)`, keep it in the run, and rewrite the outputs as `rerank` does."""
    run = as_run(run)
    table = forecast(run, top, notify=notify)
    revised = rewrite_outputs(run, _as_shown(table, run))
    notify(f"The forecast is in {revised.workbook} and {revised.report}.")
    return table


def _as_shown(table: pd.DataFrame, run: Run) -> pd.DataFrame:
    shown = table.drop(columns="steps").assign(via=["; ".join(names) for names in table["via"]])
    quotes_internal = np.zeros(len(table), bool)
    for number, name in enumerate(FORECAST_STEPS):
        steps = [path[number] if path else _NO_STEP for path in table["steps"]]
        step = pd.DataFrame(steps, columns=list(_NO_STEP), index=table.index)
        internal = step.pop("internal").to_numpy(bool)
        quotes_internal |= internal
        shown = shown.join(step.assign(mark=np.where(internal, INTERNAL_MARK, "")).add_prefix(f"{name}_"))
    if not is_confidential(run.metadata):
        return shown
    named = run.index.counts[~run.metadata["public"].to_numpy()].sum(axis=0) > 0
    named_internally = table["concept_id"].isin(run.terms["concept_id"][named]).to_numpy()
    return shown.assign(confidential=np.where(quotes_internal | named_internally, INTERNAL_MARK, ""))
