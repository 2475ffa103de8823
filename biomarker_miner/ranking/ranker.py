"""From signals to a confidence: a logistic model that is shipped as readable data, and adapted to each campaign."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from biomarker_miner.content.blocks import one_blas_thread
from biomarker_miner.lexicon.tables import BUILT
from biomarker_miner.records import Array

START = "start"  # the intercept
_HALF_TRUST = 2  # reference terms
_ADAPTATION = 0.003  # the prior variance of a weight, per standard deviation of its signal


@cache
def shipped_model() -> dict[str, Any]:
    return json.loads((BUILT / "ranker.json").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Ranker:
    centres: pd.Series
    weights: pd.Series  # log odds per unit of each signal, and START

    def parts(self, signals: pd.DataFrame) -> pd.DataFrame:
        """Each signal's part in each candidate's log odds. A signal that is missing has none."""
        centred = signals.reindex(columns=self.centres.index) - self.centres
        return centred.fillna(0).assign(**{START: 1.0}) * self.weights

    def confidence(self, signals: pd.DataFrame) -> pd.Series:
        """From 0 to 100."""
        return 100 * expit(self.parts(signals).sum(axis=1))

    def adapted(self, signals: pd.DataFrame, wanted: Array, firmness: float = 1 / _ADAPTATION) -> "Ranker":
        """Weights moved towards those that tell the `wanted` rows from the rest. None changes its sign."""
        names = [name for name in shipped_model()["adaptable"] if name in signals and signals[name].std() > 1e-6]
        if not names or wanted.all() or not wanted.any():
            return self
        scale = signals[names].std()
        design = np.column_stack([np.ones(len(signals)), (signals[names] - signals[names].mean()) / scale])
        offset = self.parts(signals).sum(axis=1).to_numpy()
        change, penalty = np.zeros(len(names) + 1), np.diag([0.01] + [firmness] * len(names))
        with one_blas_thread():
            for _ in range(12):
                chance = expit(offset + design @ change)
                curvature = (design.T * (chance * (1 - chance))) @ design + penalty
                change += np.linalg.solve(curvature, design.T @ (wanted - chance) - penalty @ change).clip(-1, 1)
        weights = self.weights.copy()
        weights[names] = (weights[names] + change[1:] / scale).clip(lower=0)
        return Ranker(self.centres, weights)


def general_ranker(
    disease_share: float, references: int, without: Collection[str] = (), model: dict[str, Any] | None = None
) -> Ranker:
    """The shipped weights for a corpus of which this share is on the disease, and for so many reference terms.

    `without` has identifiers of a disease and then of its kin. The first that was fitted on is left out.
    """
    model = model or shipped_model()
    fits = (fit for identifier in without for fit in model["fits"] if identifier in fit["left_out"])
    fit = next(fits, model["fits"][0])
    focused, trust = np.clip((disease_share - 0.1) / 0.4, 0, 1), references / (references + _HALF_TRUST)
    mixture = {
        "many diseases, with references": (1 - focused) * trust,
        "many diseases, without": (1 - focused) * (1 - trust),
        "one disease, with references": focused * trust,
        "one disease, without": focused * (1 - trust),
    }
    weights = pd.DataFrame(fit["weights"]).fillna(0).mul(pd.Series(mixture)).sum(axis=1)
    return Ranker(pd.Series(model["centres"]), weights)
