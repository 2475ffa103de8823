"""What changed from one run to another."""

from pathlib import Path

import numpy as np
import pandas as pd

from biomarker_miner.campaign.runs import Run, as_run
from biomarker_miner.errors import InputError
from biomarker_miner.ranking.counting import counted_stances

_KEYS = ["disease_id", "relationship", "concept_id", "form"]
_LEAST_MOVE, _LEAST_RELATIVE_MOVE = 5, 0.2
CHANGES = ("judged, evidence changed", "new", "dropped", "evidence changed", "moved")


def diff(old: Run | Path | str, new: Run | Path | str) -> pd.DataFrame:
    """A row per changed candidate that either run shows or a reviewer has judged, the most pressing kind first.

    `new_evidence` and `lost_evidence` list documents with their stance. A rank is that among all candidates.
    """
    old, new = (as_run(run) for run in (old, new))
    before, after = _candidates(old), _candidates(new)
    shared = set(before["disease_id"]) & set(after["disease_id"])
    if not shared:
        raise InputError(f"{old.folder} and {new.folder} have no disease in common, so there is nothing to compare.")
    both = after.merge(before, "outer", on=_KEYS, suffixes=("", "_old"))
    shown, was_shown = both["shown"].eq(True), both["shown_old"].eq(True)
    both = both.assign(shown=shown, shown_old=was_shown)[shown | was_shown]
    for column in ("term", "object"):
        both[column] = both[column].fillna(both[f"{column}_old"])
    both["verdict"] = both["verdict"].where(both["verdict"].fillna("") != "", both["verdict_old"]).fillna("")
    now, then = _or_empty(both["evidence"]), _or_empty(both["evidence_old"])
    both["new_evidence"] = pd.Series([sorted(a - b) for a, b in zip(now, then, strict=True)], both.index, object)
    both["lost_evidence"] = pd.Series([sorted(b - a) for a, b in zip(now, then, strict=True)], both.index, object)

    changed = (both["new_evidence"].map(len) + both["lost_evidence"].map(len)) > 0
    move = (both["rank"] - both["rank_old"]).abs()
    moved = move >= np.maximum(_LEAST_MOVE, _LEAST_RELATIVE_MOVE * both["rank_old"])
    kinds = [changed & (both["verdict"] != ""), ~both["shown_old"], ~both["shown"], changed, moved]
    both["change"] = pd.Categorical.from_codes(np.select(kinds, range(len(CHANGES)), -1), CHANGES)
    both = both.rename(columns={"rank_old": "old_rank", "rank": "new_rank"}).dropna(subset="change")
    both = both.sort_values(["change", "object", "relationship", "new_rank", "old_rank"], ignore_index=True)
    columns = ["change", "object", "relationship", "term", "concept_id", "form", "verdict", "old_rank", "new_rank"]
    table = both[[*columns, "new_evidence", "lost_evidence"]]
    return table.astype({"change": "str", "old_rank": "Int64", "new_rank": "Int64"})


def _or_empty(evidence: pd.Series) -> list[set[str]]:
    return [found if isinstance(found, set) else set() for found in evidence]


def _candidates(run: Run) -> pd.DataFrame:
    candidates, diseases = run.discovery.candidates, run.discovery.diseases
    about = run.terms.iloc[candidates["term"]].set_index(candidates.index)
    items = run.evidence.items
    items = items[(counted_stances(items) != "mentions") & run.usable[items["document"]]]
    cited = run.metadata["id"].to_numpy()[items["document"]] + " " + items["stance"].astype(object)
    evidence = cited.groupby([items["disease"], items["term"]]).agg(set).to_dict()
    numbers = candidates["object"].map({disease.name: number for number, disease in enumerate(diseases)})
    within_top = candidates["rank"] <= (run.settings["top"] or len(candidates))
    table = candidates[["object", "relationship", "rank", "verdict"]].assign(
        disease_id=[diseases[number].concept_id for number in numbers],
        term=about["name"],
        concept_id=about["concept_id"],
        form=about["form"],
        shown=candidates["listed"] & within_top | (candidates["reviews"] != ""),
        evidence=[evidence.get(key, set()) for key in zip(numbers, candidates["term"], strict=True)],
    )
    return table.drop_duplicates(_KEYS)
