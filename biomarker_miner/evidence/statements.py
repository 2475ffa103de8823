"""A table of what is said at each mention, before any disease is asked about."""

import numpy as np
import pandas as pd
import pyarrow as pa

from biomarker_miner.evidence import flags as f
from biomarker_miner.evidence.judging import JUDGEMENT, Batch, read_batch
from biomarker_miner.evidence.passages import Passages
from biomarker_miner.evidence.studies import (
    FINDINGS,
    INTRODUCTION,
    PLAN,
    body_sections,
    is_registry_record,
    sections_at,
)
from biomarker_miner.lexicon.diseases import CONDITIONS
from biomarker_miner.records import SPECIES, Array, Mentions

ORGANISMS = ("human", "animal", "cell")
_ORGANISM_OF = np.array([{None: -1, "human": 0, "yeast": 2, "microbe": 2, "plant": -1}.get(s, 1) for s in SPECIES])
_OPENING_SENTENCES = 3
_HEADING = 80  # characters at most


def term_bits(terms: pd.DataFrame) -> Array:
    condition = terms["category"].isin(CONDITIONS).to_numpy()
    drug = terms["is_drug"].to_numpy(bool) & (terms["category"] != "gene").to_numpy()
    return f.TERM | np.where(condition, f.CONDITION, np.where(drug, f.DRUG, 0)).astype(np.int64)


def judge_mentions(
    documents: pa.Table, passages: Passages, mentions: Mentions, terms: pd.DataFrame
) -> dict[str, Array]:
    """Columns with a row per mention: those of `JUDGEMENT`, its part of the document, `species`, and `background`."""
    judged = _read(documents["text"], mentions, term_bits(terms)[mentions.term])
    said = {name: judged[name].copy() for name in JUDGEMENT.names or ()}
    title_end, abstract_end, outcomes_end = (
        documents[name].to_numpy()[mentions.document] for name in ("title_end", "abstract_end", "outcomes_end")
    )
    in_body = mentions.start >= documents["body_start"].to_numpy()[mentions.document]
    said["in_title"], said["in_conditions"] = mentions.start < title_end, (mentions.start >= outcomes_end) & ~in_body
    said["in_outcome"] = (mentions.start >= abstract_end) & (mentions.start < outcomes_end)
    said["passage"] = passage = passages.numbers(mentions.document, mentions.start)
    said["in_heading"] = passages.open_at(mentions.document, said["sentence_start"]) & in_body
    said["in_heading"] &= (said["sentence_end"] - said["sentence_start"] <= _HEADING) & (said["stance"] == f.MENTIONS)
    cues, section = said["cues"], sections_at(documents, mentions.document, mentions.start)
    section[in_body] = body_sections(passages.places(mentions.document[in_body], mentions.start[in_body]))

    own = cues & (f.OWN | f.SIGNIFICANT | f.INSIGNIFICANT) > 0
    general = (cues & f.PRESENT > 0) & (mentions.sentence <= _OPENING_SENTENCES) & (section != FINDINGS) & ~in_body
    background = ~own & (general | (section == INTRODUCTION) | (cues & f.PRIOR > 0)) & (cues & (f.AIM | f.METHOD) == 0)
    background |= is_registry_record(documents)[mentions.document] & (said["stance"] != f.MENTIONS)
    said["background"] = background & ~said["in_title"] & ~said["in_outcome"] & ~said["in_conditions"]

    language = documents["language"].fill_null("en").to_numpy()
    planned = (section == PLAN) & ~background & (cues & (f.SIGNIFICANT | f.INSIGNIFICANT | f.REPORT) == 0)
    planned |= said["in_title"] & is_registry_record(documents)[mentions.document]  # a trial's title is a plan
    said["stance"][planned | said["in_outcome"] | (language != "en")[mentions.document]] = f.MENTIONS
    said["role"][said["in_outcome"] & (said["role"] != f.AS_TREATMENT)] = f.AS_MONITORING

    said["direction"][said["treated"]] = 0

    species = _ORGANISM_OF[mentions.species]
    of_animals = cues & (f.ANIMAL | f.CASE) == f.ANIMAL
    unsaid = (species < 0) & np.isin(passage, passage[of_animals])
    species[of_animals | unsaid] = ORGANISMS.index("animal")
    species[(species < 0) & (cues & f.CELL > 0)] = ORGANISMS.index("cell")
    species[said["in_cells"]] = ORGANISMS.index("cell")
    species[(species < 0) & is_registry_record(documents)[mentions.document]] = ORGANISMS.index("human")
    said["species"] = species.astype(np.int8)
    return said


def _read(texts: pa.ChunkedArray, mentions: Mentions, bits: Array) -> Array:
    if not len(mentions):
        return np.zeros(0, JUDGEMENT)
    return read_batch(Batch(texts.to_pylist(), mentions.document, mentions.start, mentions.end, bits)).judgements
