"""The counts, the consensus and the best sentences that stand beside each candidate."""

import numpy as np
import pandas as pd

from biomarker_miner.ranking.counting import counted_stances
from biomarker_miner.ranking.pairs import having, locate_items, run_starts, sum_by_term
from biomarker_miner.records import Array

_CONSENSUS = 0.6  # of the documents that say anything on the matter
_NO_DIRECTION, _OTHER_DIRECTION = 0.6, 0.01


def tally(pairs: pd.DataFrame, evidence: pd.DataFrame) -> pd.DataFrame:
    """A row per term. Documents are counted, not sentences, except in `sentences`."""
    supports, stance, located = pairs["supports"], counted_stances(evidence), locate_items(pairs, evidence)
    is_paired = located >= 0
    is_for, is_against = ((stance == name).to_numpy() & is_paired for name in ("supports", "contradicts"))
    table = sum_by_term(
        pairs,
        {
            "sentences": pairs["sentences"],
            "stating": pairs["sentences"] > 0,
            "supporting": supports,
            "contradicting": pairs["contradicts"],
            "supporting_primary": supports & (pairs["study"] == "primary"),
            "supporting_reviews": supports & (pairs["study"] == "review"),
            **{f"supporting_{species}": pairs[species] for species in ("human", "animal", "cell")},
            "trial_outcomes": pairs["outcome"],
            "as_treatment": pairs["given"],
        },
    )
    starts = run_starts(pairs["term"].to_numpy())
    for name, extreme in (("first_year", np.fmin), ("last_year", np.fmax)):
        table[name] = pd.array(extreme.reduceat(pairs["year"].to_numpy(), starts), "Int16")

    def documents_with(is_chosen: Array | pd.Series) -> Array:
        return np.add.reduceat(having(pairs, located, is_chosen), starts)

    table["own_findings"] = documents_with(is_for & (evidence["link"] == "sentence") & ~evidence["background"])
    voters = {"role": is_for | (evidence["role"] == "treatment"), "direction": is_for, "specimen": is_for}
    for name, votes in voters.items():
        said = evidence[name].astype("category")
        counts = pd.DataFrame(
            {value: documents_with(votes & (said == value)) for value in said.cat.categories}, table.index
        )
        table[name] = _commonest(counts, _CONSENSUS if name == "direction" else 0)

    owners = np.repeat(np.arange(len(table), dtype=np.int32), table["documents"])[located]
    strength = evidence["strength"].to_numpy()
    agrees = agreement(evidence.loc[is_for, ["term", "direction"]], table["direction"])
    for name, chosen, factor in (("for", is_for, agrees), ("against", is_against, 1), ("mention", is_paired, 1)):
        rows = np.flatnonzero(chosen)
        places, best = _strongest(owners[rows], strength[rows] * factor, len(table))
        table[f"best_{name}"] = pd.Series(evidence.index[rows[best]], table.index[places]).reindex(
            table.index, fill_value=-1
        )
    return table


def agreement(items: pd.DataFrame, directions: pd.Series) -> Array:
    """A factor on each item's strength, so that a row's best sentence shows the direction that the row states."""
    strays = np.zeros(len(items), bool)
    for stated in ("up", "down"):
        strays |= (
            np.isin(items["term"], directions.index[directions == stated]) & (items["direction"] != stated).to_numpy()
        )
    factors = np.ones(len(items))
    factors[strays] = np.where(items["direction"].isna().to_numpy()[strays], _NO_DIRECTION, _OTHER_DIRECTION)
    return factors


def _commonest(votes: pd.DataFrame, least_share: float) -> pd.Series:
    """The column with most votes in each row that has any, or "mixed" if it has too few of them."""
    votes = votes[votes.sum(axis=1) > 0]
    if votes.empty:
        return pd.Series(dtype="str")
    return votes.idxmax(axis=1).astype("str").where(votes.max(axis=1) / votes.sum(axis=1) >= least_share, "mixed")


def _strongest(owners: Array, strength: Array, count: int) -> tuple[Array, Array]:
    """The owners that have items, and the first of each one's strongest."""
    most = np.full(count, -np.inf, strength.dtype)
    np.maximum.at(most, owners, strength)
    tied = np.flatnonzero(strength == most[owners])
    found, first = np.unique(owners[tied], return_index=True)
    return found, tied[first]
