"""Molecules and phenotypes that no document ties to a disease yet."""

from pathlib import Path

import numpy as np
import pandas as pd

from biomarker_miner.callbacks import Notify, no_notices
from biomarker_miner.campaign.briefing import Brief
from biomarker_miner.campaign.indirect.common import cached_answer, kept_index
from biomarker_miner.campaign.indirect.forecast_concepts import Concepts, sample_predications
from biomarker_miner.campaign.indirect.forecast_steps import quote_steps
from biomarker_miner.campaign.runs import Run, as_run
from biomarker_miner.errors import InputError
from biomarker_miner.indirect.forecasting.model import (
    bridges,
    fit_weights,
    is_specific,
    open_terms,
    practice_cases,
    score,
)
from biomarker_miner.records import Array

QUOTED = 100  # rows of each list that get sentences
_ABOUT = ["name", "concept_id", "symbol", "category", "is_class", "is_drug"]
_MOST_ABOUT_THE_DISEASE = 0.6  # of the documents


def forecast(run: Run | Path | str, top: int = 25, *, notify: Notify = no_notices) -> pd.DataFrame:
    """The best `top` specific terms per disease and relationship, or with 0 all, class words and drugs included.

    `via` names the bridging concepts, and `steps` quotes the documents that lead over the first of them to the term.
    """
    if top < 0:
        raise InputError("`top` is a number of rows, or 0 for all.")
    run = as_run(run)
    table, is_learned = cached_answer(run, ("forecast", str(top)), tuple, lambda: _forecast(run, top))
    if not is_learned:
        notify("The corpus has too few new links to learn from, so some lists are ranked by their linking terms alone.")
    return table.assign(**{name: pd.Series(map(list, table[name]), dtype=object) for name in ("via", "steps")})


def _forecast(run: Run, top: int) -> tuple[pd.DataFrame, bool]:
    """The table, and whether all of its lists have learned weights."""
    predications = kept_index(run, "forecast-predications", pd.DataFrame, lambda: sample_predications(run, run.usable))
    concepts = Concepts(run, run.usable, predications)
    for brief in run.briefing.briefs:
        _check_breadth(concepts, brief)
    weights = kept_index(run, "forecast-weights", pd.DataFrame, lambda: _learn(concepts))
    table = pd.concat([_foresee(concepts, brief, weights, top) for brief in run.briefing.briefs], ignore_index=True)
    paths: list[list[Array]] = [
        path if rank <= QUOTED else [] for path, rank in zip(table.pop("path"), table["rank"], strict=True)
    ]
    return table.assign(steps=quote_steps(run, concepts.of_term, paths)), set(concepts.kinds) <= set(weights)


def _learn(concepts: Concepts) -> pd.DataFrame:
    fitted = map(fit_weights, practice_cases(concepts.literature, list(concepts.kinds.values())))
    return pd.DataFrame({kind: w for kind, w in zip(concepts.kinds, fitted, strict=True) if w is not None})


def _check_breadth(concepts: Concepts, brief: Brief) -> None:
    disease, literature = concepts.rows(brief.members), concepts.literature
    if (share := literature.naming(disease).mean()) <= _MOST_ABOUT_THE_DISEASE:
        return
    table = concepts.table.assign(weight=literature.shared(disease)).drop(concepts.rows(brief.itself))
    names = table[~table["is_class"] & ~table["is_drug"]].nlargest(8, "weight")["name"]
    raise InputError(
        f"{share:.0%} of the documents name {brief.summary.name}, and a forecast needs literature beyond it. Download "
        "that of the bridging terms you approve with `biomarker-miner fetch --expand TERM`, and run again with it as "
        f"another input. The commonest are: {'; '.join(names)}."
    )


def _foresee(concepts: Concepts, brief: Brief, weights: pd.DataFrame, top: int) -> pd.DataFrame:
    literature, about, disease = concepts.literature, concepts.table, concepts.rows(brief.members)
    signals, itself = literature.signals(disease), about.index.isin(concepts.rows(brief.itself))
    reachable = open_terms(literature, disease) & (signals["linking_terms"] > 0).to_numpy() & ~itself
    is_class, names = about["is_class"].to_numpy(bool), about["name"].tolist()
    lists = []
    for relationship, kind in concepts.kinds.items():
        rows = np.flatnonzero(reachable & kind)
        scores = score(signals.iloc[rows], weights.get(relationship))
        order = np.argsort(-scores, kind="stable")
        if top:
            order = order[is_specific(about)[rows[order]]][:top]
        rows, via = rows[order], bridges(literature, disease, rows[order], ~is_class & ~itself)
        table = about.loc[rows, _ABOUT].rename(columns={"name": "term"})
        table.insert(0, "rank", np.arange(1, len(rows) + 1))
        lists.append(
            table.assign(
                relationship=relationship,
                object=brief.summary.name,
                score=scores[order].round(4),
                documents=literature.frequency[rows],
                via=[[names[bridge] for bridge in found] for found in via],
                path=[[disease, np.array(found[:1]), np.array([row])] for row, found in zip(rows, via, strict=True)],
            )
        )
    return pd.concat(lists)
