"""The bridges and sentences behind the answers of an analogy."""

from functools import cache
from typing import Any

import numpy as np

from biomarker_miner.campaign.indirect.analogy_sources import Predications
from biomarker_miner.indirect.predications.search import Relation, bridges
from biomarker_miner.records import Array

_BRIDGES, _QUOTED = 3, 3

PerAnswer = list[list[dict[str, Any]]]


def explain(source: Predications, relation: Relation, cue: int, answers: Array) -> tuple[PerAnswer, PerAnswer]:
    """Each answer's bridges, and what the source says of it and the cue themselves, such as that it causes the cue."""
    space = source.space
    names, documents = space.concepts["name"].tolist(), space.statements["document"].to_numpy()
    quoted: list[tuple[int, list[dict[str, Any]]]] = []

    @cache
    def step(concept: int, role: int, other: int) -> dict[str, Any]:
        subject, predicate, target = space.predication(concept, role, other)
        rows = space.stating(subject, predicate, target)
        rows = rows[np.sort(np.unique(documents[rows], return_index=True)[1])]
        evidence: list[dict[str, Any]] = []
        quoted.extend((row, evidence) for row in rows[:_QUOTED].tolist())
        said = {"subject": names[subject], "predicate": predicate, "object": names[target]}
        return said | {"documents": len(rows), "evidence": evidence}

    bridged: dict[int, list[dict[str, Any]]] = {answer: [] for answer in answers.tolist()}
    found = bridges(space, relation, cue, answers).groupby("answer").head(_BRIDGES)
    for answer, other, first, second, pattern in found.to_numpy(object).tolist():
        steps = [step(answer, first, other), step(cue, second, other)]
        bridged[answer].append({"term": names[other], "pattern": pattern, "steps": steps})
    direct: dict[int, list[dict[str, Any]]] = {answer: [] for answer in bridged}
    links = space.links[(space.links["other"] == cue) & space.links["concept"].isin(answers)]
    for answer, role in links[["concept", "role"]].to_numpy().tolist():
        direct[answer].append(step(answer, role, cue))
    # All sentences are fetched at once: a fetch for each step costs far more than the search.
    quotes = source.quote(space.statements.iloc[[row for row, _ in quoted]])
    for (_, evidence), quote in zip(quoted, quotes, strict=True):
        evidence.append(quote)
    return list(bridged.values()), list(direct.values())
