"""Tying judged mentions to the diseases that their sentences bear on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from biomarker_miner.evidence import flags as f
from biomarker_miner.evidence.clauses import ADJUSTED, COMPARED, EXCEPTED, LACKING
from biomarker_miner.evidence.passages import Passages
from biomarker_miner.evidence.statements import ORGANISMS, judge_mentions
from biomarker_miner.evidence.wording import SPECIMENS
from biomarker_miner.lexicon.diseases import CONDITIONS
from biomarker_miner.matching.spans import Rule, first_of_each
from biomarker_miner.records import Array, Mentions

LINKS = ("sentence", "context", "outcome")
_SENTENCE, _CONTEXT, _OUTCOME = range(3)
_LABELS = {
    "link": LINKS,
    "stance": f.STANCES,
    "role": f.ROLES,
    "direction": ("up", "down"),
    "specimen": tuple(SPECIMENS),
    "species": ORGANISMS,
}
_FAR = 120  # characters between a term and the disease that halve a sentence's strength
_INTRODUCES = f.CASE | f.CONTROL | f.ANIMAL | f.AIM | f.METHOD | f.OWN


def find_evidence(
    documents: pa.Table,
    mentions: Mentions,
    terms: pd.DataFrame,
    diseases: Sequence[Array],
    *,
    broader: Sequence[Array] | None = None,
) -> pd.DataFrame:
    """A row per disease, document, sentence and term, in that order. docs/evidence.md describes the columns.

    Each of `diseases` is a mask over `terms`. So is each of `broader`, the disease's supertypes: a sentence that says
    "diabetes" in a paper on type 2 diabetes is not about another disease.
    """
    masks = [np.asarray(mask, bool) for mask in diseases] or [np.zeros(len(terms), bool)]
    wanted = np.logical_or.reduce(masks)
    passages = Passages(documents)
    about = passages.sharing(mentions.document, mentions.start, wanted[mentions.term])
    candidate = (terms["category"] != "other").to_numpy() | wanted
    is_condition = terms["category"].isin(CONDITIONS).to_numpy()
    mentions = mentions[about & candidate[mentions.term]]
    # "Obese mice" names obesity, though a qualifier is never a candidate.
    mentions = mentions[(mentions.rule != Rule.QUALIFIER) | is_condition[mentions.term]]
    said = judge_mentions(documents, passages, mentions, terms)
    said |= {name: getattr(mentions, name) for name in ("document", "sentence", "term", "start", "end")}
    said["is_condition"] = is_condition[mentions.term]
    said["qualifies"] = mentions.rule == Rule.QUALIFIER
    rivals = (terms["category"] == "disease").to_numpy() & ~terms["is_class"].to_numpy(bool)

    parts = []
    for position, mask in enumerate(masks):
        rows = np.flatnonzero(passages.sharing(mentions.document, mentions.start, mask[mentions.term]))
        others = rivals & ~mask & ~(broader[position] if broader else mask)
        items = _items({name: column[rows] for name, column in said.items()}, mask, others)
        parts.append({"disease": np.full(len(items["term"]), position, np.int16), **items})
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    labelled = {name: pd.Categorical.from_codes(columns[name], labels) for name, labels in _LABELS.items()}
    return pd.DataFrame(columns | labelled | {"place": passages.places(columns["document"], columns["start"])})


def _items(said: dict[str, Array], is_disease: Array, is_rival: Array) -> dict[str, Array]:
    sentence = np.cumsum(first_of_each(said["document"].astype(np.int64) << 32 | said["sentence"])) - 1

    def count(marked: Array) -> Array:
        """For each mention, how many in its sentence are marked."""
        return np.bincount(sentence[marked], minlength=len(sentence))[sentence]

    itself, scope = is_disease[said["term"]], said["scope"]
    named = itself & (scope & ADJUSTED == 0) & (said["cues"] & f.EXCLUSION == 0)
    affirmed = named & (scope & LACKING == 0)
    naming, affirming = count(named), count(affirmed)
    subject = said["sentence"] >= _subject_from(said, affirmed, sentence)
    elsewhere = (count(is_rival[said["term"]] & (scope & (ADJUSTED | LACKING) == 0)) > 0) & ~said["is_condition"]
    outcome = said["in_outcome"] & (subject | (naming > 0))
    link = np.where(outcome, _OUTCOME, np.where(naming > 0, _SENTENCE, _CONTEXT)).astype(np.int8)
    bears = ((naming > 0) | outcome | (subject & ~elsewhere)) & ~(itself | said["in_conditions"] | said["qualifies"])

    # "A rose in asthma but not in obesity", and "A was higher in asthma than in obesity", read from obesity's side.
    stance = said["stance"].copy()
    excepted = (affirming > 0) & (count(affirmed & (scope & EXCEPTED > 0)) == affirming)
    stance[excepted & (stance == f.SUPPORTS)] = f.CONTRADICTS
    compared = (affirming > 0) & (count(affirmed & (scope & COMPARED > 0)) == affirming)
    sign = np.where(said["of_controls"] | compared, -said["direction"], said["direction"]) * (stance == f.SUPPORTS)
    strength = _strength(said, link, stance, sign, count(~itself), _distance(said, sentence, affirmed))

    # Of a term's mentions in a sentence the most telling stands, and a null result before a finding.
    telling = np.array([1, 0, 2])[stance]
    rows = np.flatnonzero(bears)
    keys = sentence[rows] << 32 | said["term"][rows]
    order = np.lexsort((-strength[rows], telling[rows], keys))
    rows = rows[order][first_of_each(keys[order])]
    direction = np.array([-1, 0, 1], np.int8)[sign]
    found = said | {"link": link, "stance": stance, "direction": direction, "strength": strength}
    places = ("document", "sentence", "term", "sentence_start", "sentence_end", "start", "end")
    return {name: found[name][rows] for name in (*places, *_LABELS, "background", "strength")}


def _subject_from(said: dict[str, Array], affirmed: Array, sentence: Array) -> Array:
    """For each mention, the sentence from which on its passage is about the disease."""
    passage = np.cumsum(first_of_each(said["passage"])) - 1
    naming = np.flatnonzero(affirmed)
    naming = naming[first_of_each(sentence[naming])]
    again = ~first_of_each(passage[naming])
    studied = (said["cues"][naming] & _INTRODUCES > 0) | (said["stance"][naming] != f.MENTIONS) | again
    introducing = naming[(said["in_title"] | said["in_heading"])[naming] | (studied & ~said["background"][naming])]
    since = np.full(len(passage), np.iinfo(np.int32).max)
    np.minimum.at(since, passage[introducing], said["sentence"][introducing])
    since[passage[affirmed & said["in_conditions"]]] = 0
    return since[passage]


def _distance(said: dict[str, Array], sentence: Array, affirmed: Array) -> Array:
    """The characters from each mention to the disease within its clause, or infinity."""
    clause = sentence << 16 | said["clause"]
    distance, named = np.full(len(clause), np.inf), np.flatnonzero(affirmed)
    if len(named):
        after = np.searchsorted(named, np.arange(len(clause)))
        for other in (named[np.maximum(after - 1, 0)], named[np.minimum(after, len(named) - 1)]):
            gap = np.maximum(said["start"][other] - said["end"], said["start"] - said["end"][other])
            distance = np.minimum(distance, np.where(clause[other] == clause, np.maximum(gap, 0), np.inf))
    return distance


def _strength(
    said: dict[str, Array], link: Array, stance: Array, sign: Array, candidates: Array, distance: Array
) -> Array:
    cues, length = said["cues"], said["sentence_end"] - said["sentence_start"]
    named = said["document"].astype(np.int64) << 32 | said["term"]
    factors = (
        (stance == f.MENTIONS, 0.3),
        (link != _SENTENCE, 0.6),
        (said["in_passing"], 0.5),
        (said["treated"] | (cues & (f.INTERVENTION | f.GIVES | f.ENGINEERED) > 0), 0.6),
        (cues & (f.CONTROL | f.RISK | f.DIAGNOSTIC) == 0, 0.8),  # the disease may be only the setting
        (~cues & (f.CONTROL | f.THAN) > 0, 0.55),  # patients are not compared with controls
        ((cues & f.VARIANT > 0) & (sign != 0), 0.6),  # a level that differs by genotype
        (cues & (f.AIM | f.METHOD) > 0, 0.6),
        (said["species"] > ORGANISMS.index("human"), 0.8),
        (said["background"], 0.6),
        (cues & f.HEDGE > 0, 0.8),
        (cues & (f.SIGNIFICANT | f.INSIGNIFICANT) == 0, 0.8),
        (cues & (f.PRESENT | f.OWN | f.SIGNIFICANT | f.INSIGNIFICANT) == f.PRESENT, 0.8),
        (~np.isin(named, named[said["in_title"]]), 0.8),  # a paper is about what its title names
        (~np.isin(said["document"], said["document"][said["in_title"] & (distance == 0)]), 0.9),
        ((stance == f.SUPPORTS) & (sign == 0), 0.8),
        (said["role"] == f.AS_TREATMENT, 0.8),
    )
    strength = np.minimum(1, np.sqrt(160 / np.maximum(length, 1))) / (1 + 0.12 * np.maximum(candidates - 1, 0))
    strength /= 1 + np.minimum(distance, _FAR) / _FAR
    for applies, factor in factors:
        strength[applies] *= factor
    return strength.astype(np.float32)
