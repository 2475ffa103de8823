"""What each of a disease's documents says of each term in it."""

import numpy as np
import pandas as pd

from biomarker_miner.evidence.passages import Passages
from biomarker_miner.ranking.counting import counted_stances
from biomarker_miner.ranking.pairs import having, locate_items, opens_run
from biomarker_miner.ranking.profile import CorpusProfile
from biomarker_miner.records import Array, Mentions


def pair_with_disease(profile: CorpusProfile, is_disease: Array, evidence: pd.DataFrame) -> pd.DataFrame:
    """A row for each term and document in which they share a passage, by term. `evidence` is that disease's."""
    passages, title_ends = Passages(profile.documents), profile.documents["title_end"].to_numpy()
    blocks = []
    for found in profile.mentions_beside(is_disease):
        found = found[passages.sharing(found.document, found.start, is_disease[found.term])]
        blocks.append(_pair(profile, found, is_disease, title_ends))
    order = np.argsort(np.concatenate([block["term"] for block in blocks]), kind="stable")
    columns = {name: np.concatenate([block.pop(name) for block in blocks])[order] for name in list(blocks[0])}
    document = columns["document"]
    columns["year"] = profile.documents["year"].to_numpy().astype(np.float32)[document]
    pairs = pd.DataFrame(columns | {"study": profile.study_kinds[document]}, copy=False)
    return pairs.assign(**_findings(pairs, evidence))


def _pair(profile: CorpusProfile, found: Mentions, is_disease: Array, title_ends: Array) -> dict[str, Array]:
    """The pairs of some whole documents."""
    sentence = np.cumsum(opens_run(found.document) | opens_run(found.sentence))
    rows = np.flatnonzero(profile.is_candidate[found.term])
    keys = found.document[rows].astype(np.int64) << 32 | found.term[rows]
    order = np.argsort(keys, kind="stable")
    rows, opens = rows[order], opens_run(keys[order])
    starts = np.flatnonzero(opens)

    def in_sentence_with(is_wanted: Array) -> Array:
        return np.isin(sentence[rows], sentence[is_wanted[found.term]], kind="table")

    term, document = found.term[rows[starts]], found.document[rows[starts]]
    mentions, category = np.diff(starts, append=len(rows)), profile.categories[term]
    owner = np.cumsum(opens_run(document)) - 1
    peers = owner * (category.max(initial=0) + 1) + category
    of_conditions = np.bincount(owner, mentions * np.isin(category, profile.categories[is_disease]))
    stating = in_sentence_with(is_disease) & (opens | opens_run(sentence[rows]))
    return {
        "term": term,
        "document": document,
        "mentions": mentions.astype(np.int32),
        "sentences": np.add.reduceat(stating, starts, dtype=np.int32),
        "in_title": found.start[rows[starts]] < title_ends[document],
        "genetic": np.logical_or.reduceat(in_sentence_with(profile.is_genetic), starts),
        "crowd": np.bincount(peers)[peers].astype(np.int32),
        "focus": (np.bincount(owner, mentions * is_disease[term]) / of_conditions.clip(1))[owner],
    }


def _findings(pairs: pd.DataFrame, evidence: pd.DataFrame) -> dict[str, Array]:
    stance, located = counted_stances(evidence), locate_items(pairs, evidence)
    supports = (stance == "supports").to_numpy() & (located >= 0)
    flags = {
        "supports": supports,
        "contradicts": stance == "contradicts",
        "given": evidence["role"] == "treatment",
        "outcome": evidence["link"] == "outcome",
        **{species: supports & (evidence["species"] == species) for species in ("human", "animal", "cell")},
    }
    strength = np.zeros(len(pairs), np.float32)
    np.maximum.at(strength, located[supports], evidence["strength"].to_numpy()[supports])
    return {name: having(pairs, located, flag) for name, flag in flags.items()} | {"strength": strength}
