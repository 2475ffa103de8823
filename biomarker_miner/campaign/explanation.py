"""Why a term ranks where it does, or at which stage it was lost."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from biomarker_miner.campaign.references import ADD_A_NAME
from biomarker_miner.campaign.runs import Run, as_run
from biomarker_miner.campaign.tables import evidence_table
from biomarker_miner.campaign.term_names import terms_named
from biomarker_miner.lexicon.diseases import did_you_mean
from biomarker_miner.lexicon.specimens import resolve_marker
from biomarker_miner.matching.index import LEAST_OCCURRENCES
from biomarker_miner.ranking.candidates import PART
from biomarker_miner.ranking.counting import counted_stances
from biomarker_miner.ranking.feedback import VERDICTS
from biomarker_miner.ranking.ranker import START
from biomarker_miner.ranking.signals import MEANINGS
from biomarker_miner.ranking.tallies import agreement

_SENTENCES = 3
_NUMBERS = ("rank", "confidence", "infocodex_confidence", "documents", "supporting", "contradicting")


@dataclass(frozen=True)
class Explanation:
    """A term for one disease. `stage` is `listed`, or where it was lost: `lexicon`, `corpus`, `disease`, `filter` or
    `rank`. A term that was ranked has the rest too; its `parts` sum to the log odds of the default confidence."""

    term: str
    concept_id: str
    object: str
    stage: str
    reason: str
    relationship: str = ""
    status: str = ""
    figures: dict[str, float] = field(default_factory=dict)
    sub_model: str = ""
    parts: pd.DataFrame = field(default_factory=pd.DataFrame)
    supporting: pd.DataFrame = field(default_factory=pd.DataFrame)
    contradicting: pd.DataFrame = field(default_factory=pd.DataFrame)


def explain(run: Run | Path | str, term: str) -> list[Explanation]:
    """An explanation for each of the run's diseases, and each thing that the term can mean."""
    run = as_run(run)
    with ThreadPoolExecutor(1) as beside:
        beside.submit(lambda: run.evidence)  # Read while the lexicon starts. Damage shows when it is used.
        diseases, rows = [disease["name"] for disease in run.manifest["diseases"]], terms_named(run, [term])[term]
    if not rows:
        name, identifier, stage, reason = _absent(run, term)
        return [Explanation(name, identifier, disease, stage, reason) for disease in diseases]
    candidates = run.discovery.candidates
    explanations = []
    for row in rows:
        name, identifier = run.terms["name"].iat[row], run.terms["concept_id"].iat[row]
        for number, disease in enumerate(diseases):
            ranked = candidates[(candidates["term"] == row) & (candidates["object"] == disease)]
            explanations += [_ranked(run, candidate, number) for _, candidate in ranked.iterrows()]
            if ranked.empty:
                explanations.append(Explanation(name, identifier, disease, *why_no_candidate(run, row, number)))
    return explanations


def why_no_candidate(run: Run, row: int, disease: int) -> tuple[str, str]:
    """The stage and the reason for a term of the corpus that was not ranked for the disease at this place."""
    about = run.terms.iloc[row]
    if about["category"] == "other":
        kind = f"filed under {about['hypernym']}" if about["known"] else "an unknown term, not inferred to be new"
        return "filter", f"It is {kind}, so it is no molecule, measurement or phenotype."
    if row in run.briefing.briefs[disease].itself:
        return "filter", "It is the disease itself, a subtype, or a class above it."
    return (
        "disease",
        "It occurs, but no document names it with the disease, except within a longer name or if retracted.",
    )


def _absent(run: Run, term: str) -> tuple[str, str, str, str]:
    if concepts := resolve_marker(term, run.lexicon):
        concept = run.lexicon.concept(concepts[0])
        reason = "The lexicon has it, but no document names it beyond doubt. `lexicon lookup` shows if a name is risky."
        return concept["name"], concept["concept_id"], "corpus", reason
    reason = f"The lexicon lacks it. It occurs fewer than {LEAST_OCCURRENCES} times, or is made of known words."
    remedy = f"{did_you_mean(run.lexicon.suggest(term))} {ADD_A_NAME}".strip()
    return term, "", "lexicon", f"{reason} {remedy}"


def _ranked(run: Run, candidate: pd.Series, disease: int) -> Explanation:
    about, top, items = run.terms.iloc[candidate["term"]], run.settings["top"], run.evidence.items
    if not candidate["listed"]:
        stage, reason = "filter", "Most of its documents are too far from every reference sub-model for `infocodex`."
    elif top and candidate["rank"] > top and not candidate["reviews"]:
        stage, reason = "rank", f"It ranks {candidate['rank']}, and the run shows the first {top}."
    else:
        stage, reason = "listed", f"It ranks {candidate['rank']}."
    meanings = MEANINGS | {START: "where a typical gene starts", VERDICTS: "the verdicts on it and on terms like it"}
    parts = pd.DataFrame(
        [(name, round(float(candidate[PART + name]), 3), meaning) for name, meaning in meanings.items()],
        columns=["signal", "log_odds", "meaning"],
    )
    items = items[(items["term"] == candidate["term"]) & (items["disease"] == disease)]
    items = items[(counted_stances(items) != "mentions") & run.usable[items["document"]]]
    agrees = agreement(items, pd.Series({candidate["term"]: candidate["direction"]}))
    items = items.assign(strength=items["strength"] * agrees)
    table = evidence_table(items, run.metadata, run.evidence).drop_duplicates(["stance", "document_id"])
    supporting, contradicting = (table[table["stance"] == s].head(_SENTENCES) for s in ("supports", "contradicts"))
    return Explanation(
        about["name"],
        about["concept_id"],
        candidate["object"],
        stage,
        reason,
        candidate["relationship"],
        candidate["status"],
        {name: round(candidate[name], 2) for name in _NUMBERS},
        candidate["sub_model"],
        parts[parts["log_odds"] != 0].sort_values("log_odds", ascending=False, ignore_index=True),
        supporting,
        contradicting,
    )
