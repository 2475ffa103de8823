"""Which sentences count for a candidate, and which against."""

import numpy as np
import pandas as pd


def counted_stances(items: pd.DataFrame) -> pd.Series:
    """Each item's stance, or `mentions` where it counts neither way.

    A treatment's failure refutes no marker, and a document's own null result outranks what it repeats as background.
    """
    stance, role, own = items["stance"], items["role"], ~items["background"]
    stance = stance.mask((role == "treatment") | ((stance == "contradicts") & (role == "monitoring")), "mentions")
    # Few documents have a null result of their own, and only they need grouping.
    document = items["document"].to_numpy()
    rows = np.flatnonzero(np.isin(document, document[own & (stance == "contradicts")], kind="table"))
    findings = pd.DataFrame({name: (own & (stance == name)).to_numpy()[rows] for name in ("supports", "contradicts")})
    found = findings.groupby([items[key].to_numpy()[rows] for key in ("disease", "term", "document")]).transform("any")
    refuted = np.zeros(len(items), bool)
    refuted[rows] = found["contradicts"] & ~found["supports"]
    return stance.mask((stance == "supports") & refuted, "mentions")
