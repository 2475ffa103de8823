"""How early a ranking finds what a vocabulary lists. Candidates that tie share their places, so no order flatters."""

import numpy as np
import pandas as pd

from biomarker_miner.records import Array

CUTS = (10, 50, 100)
BANDS = (0, 5, 10, 20, 40, 60, 80, 100)
DRAWS = 500
_CURVE_POINTS = 60


def rank_figures(scores: pd.DataFrame, listed: Array, seed: int) -> pd.DataFrame:
    """A row per method (a column of `scores`) and measure, with a 95% interval from resampling the candidates.

    `lead` is how far the first method is ahead of this one. Its interval compares them on the same resamples.
    """
    size, random = len(listed), np.random.default_rng(seed)
    cuts = [cut for cut in CUTS if cut <= size]
    places = [_places(scores[method].to_numpy()) for method in scores]
    figures = np.empty((DRAWS + 1, len(places), 1 + len(cuts)))
    for draw in range(DRAWS + 1):
        rows = random.integers(size, size=size) if draw else np.arange(size)
        drawn = np.flatnonzero(listed[rows])
        figures[draw] = [_measures(place[rows], drawn, cuts) for place in places]
    names = ["average precision", *(f"precision at {cut}" for cut in cuts)]
    table = pd.MultiIndex.from_product([scores.columns, names], names=["method", "measure"]).to_frame(index=False)
    for columns, values in (
        (("value", "low", "high"), figures),
        (("lead", "lead_low", "lead_high"), figures[:, :1] - figures),
    ):
        table[list(columns)] = np.column_stack(
            [values[0].ravel(), *np.quantile(values[1:].reshape(DRAWS, -1), [0.025, 0.975], axis=0)]
        )
    return table


def precision_curves(scores: pd.DataFrame, listed: Array) -> pd.DataFrame:
    """Precision among each method's first k, and recall of the listed candidates, for k from 1 to all."""
    cuts = np.unique(np.geomspace(1, len(listed), _CURVE_POINTS).round().astype(int))
    curves = []
    for method in scores:
        hits = np.interp(cuts, *_running_totals(_places(scores[method].to_numpy()), listed))
        curves.append(
            pd.DataFrame({"method": method, "k": cuts, "precision": hits / cuts, "recall": hits / listed.sum()})
        )
    return pd.concat(curves, ignore_index=True)


def precision_by_band(confidence: Array, listed: Array) -> pd.DataFrame:
    """The paper's Figure 4. A band includes its lower bound, and an empty one has no row."""
    band = np.digitize(confidence, BANDS[1:-1])
    sizes, hits = (np.bincount(band, weights, len(BANDS) - 1).astype(int) for weights in (None, listed))
    table = pd.DataFrame({"from": BANDS[:-1], "to": BANDS[1:], "candidates": sizes, "matched": hits})[sizes > 0]
    return table.assign(precision=table["matched"] / table["candidates"])


def _places(scores: Array) -> Array:
    return np.unique(-np.nan_to_num(scores.astype(float), nan=-np.inf), return_inverse=True)[1]


def _running_totals(places: Array, listed: Array) -> tuple[Array, Array]:
    """From zero, the candidates and the hits down to the end of each tie. `listed` is a mask, or its rows."""
    seen = np.bincount(places + 1)
    return seen.cumsum(), np.bincount(places[listed] + 1, minlength=len(seen)).cumsum()


def _measures(places: Array, listed: Array, cuts: list[int]) -> list[float]:
    seen, hits = _running_totals(places, listed)
    average = (np.diff(hits) * hits[1:] / np.maximum(seen[1:], 1)).sum() / max(hits[-1], 1)
    return [average, *np.interp(cuts, seen, hits) / cuts]
