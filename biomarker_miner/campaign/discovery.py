"""Ranking the candidates of each disease on an analysed corpus. Neither text nor the lexicon is read here."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from biomarker_miner.campaign.briefing import Brief, Briefing
from biomarker_miner.campaign.judgements import KEYS, consensus
from biomarker_miner.errors import InputError
from biomarker_miner.export import DiseaseSummary
from biomarker_miner.ranking.candidates import campaign_ranker, compare, gather_findings, rank_candidates
from biomarker_miner.ranking.eligibility import eligible
from biomarker_miner.ranking.needles import needle_scores
from biomarker_miner.ranking.profile import CorpusProfile
from biomarker_miner.ranking.targets import tied_targets
from biomarker_miner.records import PHENOTYPE

_WHEREABOUTS = ["sentence", "sentence_start", "sentence_end", "start", "end", "place", "text"]


@dataclass(frozen=True)
class Discovery:
    """`candidates` has all of them, whatever `top` shows, each with its row in the index's terms as `term`."""

    candidates: pd.DataFrame
    diseases: list[DiseaseSummary]
    notices: list[str]
    verdicts: pd.DataFrame = field(default_factory=pd.DataFrame)  # those that it was ranked with, by reviewer


def discover(
    profile: CorpusProfile,
    evidence: pd.DataFrame,
    briefing: Briefing,
    verdicts: pd.DataFrame,
    method: str,
    seed: int,
    *,
    held_out: bool = False,
) -> Discovery:
    """With `held_out`, each disease is ranked by weights that were not fitted on it."""
    judged = consensus(verdicts)
    parts = [
        _discover_for(brief, profile, _evidence_on(number, evidence), judged, method, seed, held_out)
        for number, brief in enumerate(briefing.briefs)
    ]
    candidates = pd.concat([part.candidates for part in parts], ignore_index=True)
    if candidates.empty:
        raise InputError("No document names a molecule, measurement or phenotype with the disease. Add documents.")
    candidates = candidates.merge(judged, "left", on=KEYS).fillna({"verdict": "", "reviews": ""})
    if len(briefing.targets):
        tied = candidates["term"].map(tied_targets(profile, briefing.targets))
        candidates["target"] = tied.where(candidates["relationship"] == PHENOTYPE).fillna("").astype("str")
    return Discovery(
        candidates, [part.diseases[0] for part in parts], [n for part in parts for n in part.notices], verdicts
    )


def _evidence_on(disease: int, evidence: pd.DataFrame) -> pd.DataFrame:
    """Copies no more than it must."""
    is_own = evidence["disease"] == disease
    return evidence if is_own.all() else evidence.drop(columns=_WHEREABOUTS, errors="ignore")[is_own]


def _discover_for(
    brief: Brief,
    profile: CorpusProfile,
    evidence: pd.DataFrame,
    judged: pd.DataFrame,
    method: str,
    seed: int,
    held_out: bool,
) -> Discovery:
    terms, name = profile.terms, brief.summary.name
    if not profile.frequency[brief.members].any():
        raise InputError(f"Only retracted documents name {name!r}, or it is only part of longer names.")
    findings = gather_findings(profile, terms.index.isin(brief.members), evidence)
    found = findings.signals.index.difference(pd.Index(brief.itself))

    tables, used, started = [], {}, []
    for relationship, allowed in eligible(profile).items():
        said = judged[(judged["object"] == name) & (judged["relationship"] == relationship)].set_index("term")[
            "verdict"
        ]
        accepted = said[said.isin(("accept", "reject"))] == "accept"
        reference = np.setdiff1d(
            np.union1d(brief.reference[relationship], accepted.index[accepted]), accepted.index[~accepted]
        )
        reference = reference[profile.frequency[reference] > 0]
        rows = found[allowed[found] | found.isin(reference) | found.isin(brief.reference[relationship])].to_numpy()
        if not len(rows):
            continue
        comparison = compare(profile, findings, rows, reference, seed)
        used[relationship] = terms["name"].iloc[comparison.examples].tolist()
        started += [] if np.isin(comparison.examples, reference).any() else [relationship]
        ranker = campaign_ranker(profile, comparison, brief.identifiers if held_out else ())
        ranked = rank_candidates(profile, findings, comparison, ranker, method, brief.known, accepted)
        ranked = ranked.rename_axis("term").reset_index().assign(relationship=relationship, object=name)
        tables.append(ranked.assign(rank=np.arange(1, len(ranked) + 1), needle=needle_scores(ranked)))

    note = _reference_note(brief.summary.reference_note, started)
    members = terms.iloc[brief.members[np.argsort(-profile.frequency[brief.members], kind="stable")]]
    subtypes = members["name"][members["concept_id"] != brief.summary.concept_id].tolist()
    summary = replace(
        brief.summary, subtypes=subtypes, documents=findings.documents, reference_terms=used, reference_note=note
    )
    return Discovery(pd.concat(tables) if tables else pd.DataFrame(), [summary], [f"{name}: {note}"] * bool(started))


def _reference_note(origin: str, started: list[str]) -> str:
    fallback = "started from the corpus's clearest statements instead"
    if not origin:
        return f"No reference terms are listed for this disease, so the reference models {fallback}."
    if started:
        return f"{origin} None for {' or '.join(started)} occurs with the disease, so there the model {fallback}."
    return origin
