"""Documents with their mentions and evidence, as plain records."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from biomarker_miner.callbacks import Progress, no_progress
from biomarker_miner.campaign.documents import Inputs, read_documents
from biomarker_miner.corpus import Corpus
from biomarker_miner.corpus.shards import BATCH_DOCUMENTS
from biomarker_miner.lexicon.diseases import Disease, resolve_disease
from biomarker_miner.lexicon.extend.folders import open_lexicon
from biomarker_miner.matching.index import index_texts
from biomarker_miner.matching.spans import Rule
from biomarker_miner.matching.terms import cross_references
from biomarker_miner.parallel import Workers
from biomarker_miner.ranking.record import JUDGED_COLUMNS, record_evidence
from biomarker_miner.records import SPECIES, Index

_TERM_FIELDS = ["concept_id", "form", "name", "symbol", "category"]


def annotate(
    inputs: Inputs | Corpus,
    *,
    diseases: Sequence[str] = (),
    names: Path | str | None = None,
    lexicon: Path | str | None = None,
    workers: int = 1,
    progress: Progress = no_progress,
) -> Iterator[dict[str, Any]]:
    """A record per document with its `id`, `text` and the `mentions` of biomedical concepts.

    With `diseases`, it also has the `evidence` on them.
    """
    opened = open_lexicon(lexicon, names)
    typed = [diseases] if isinstance(diseases, str) else dict.fromkeys(diseases)
    resolved = [resolve_disease(name, opened) for name in typed]
    corpus = inputs if isinstance(inputs, Corpus) else read_documents(inputs, workers=workers, progress=progress)
    with Workers(workers) as pool:
        index = index_texts(corpus.documents["text"], opened, workers=pool, progress=progress)
        evidence = _by_document(_evidence(corpus, index, resolved, pool, progress), len(corpus)) if resolved else None
    mentions = index.mentions[index.terms["known"].to_numpy()[index.mentions.term]]
    mentioned = index.terms.iloc[np.unique(mentions.term)]
    described = pa.Table.from_pandas(mentioned[_TERM_FIELDS], preserve_index=False)
    described = described.append_column("xrefs", pa.array(cross_references(mentioned, opened), pa.list_(pa.string())))
    about = dict(zip(mentioned.index.tolist(), described.to_pylist(), strict=True))
    rules = {rule.value: rule.name.lower().replace("_", " ") for rule in Rule}
    bounds = np.searchsorted(mentions.document, np.arange(len(corpus) + 1, dtype=np.int32))
    table = np.column_stack(
        [mentions.start, mentions.end, mentions.sentence, mentions.term, mentions.rule, mentions.species]
    )
    for row, (identifier, cell) in enumerate(zip(corpus.documents["id"], corpus.documents["text"], strict=True)):
        text = cell.as_py()
        found = [
            {
                "start": start,
                "end": end,
                "text": text[start:end],
                "sentence": sentence,
                **about[term],
                "rule": rules[rule],
                "species": SPECIES[species],
            }
            for start, end, sentence, term, rule, species in table[bounds[row] : bounds[row + 1]].tolist()
        ]
        record = {"id": identifier.as_py(), "text": text, "mentions": found}
        if evidence is not None:
            record["evidence"] = next(evidence)
        yield record


def _evidence(corpus: Corpus, index: Index, diseases: list[Disease], workers: Workers, progress: Progress) -> pa.Table:
    concepts = index.terms["concept"]
    items = record_evidence(
        corpus.documents.select(JUDGED_COLUMNS).to_batches(BATCH_DOCUMENTS),
        len(corpus),
        index.mentions,
        index.terms,
        [np.isin(concepts, disease.members) for disease in diseases],
        [np.isin(concepts, disease.broader) for disease in diseases],
        workers,
        progress,
    ).items
    items = items[index.terms["known"].to_numpy()[items["term"]]].sort_values("document", kind="stable")
    described = index.terms[["concept_id", "name", "symbol"]].iloc[items["term"]].set_axis(items.index)
    described["object"] = np.array([disease.name for disease in diseases], object)[items["disease"]]
    shown = items.drop(columns=["disease", "term"]).rename(columns={"sentence": "sentence_number", "text": "sentence"})
    shown["strength"] = shown["strength"].astype(float).round(3)
    return pa.Table.from_pandas(pd.concat([described, shown], axis=1), preserve_index=False)


def _by_document(items: pa.Table, documents: int) -> Iterator[list[dict[str, Any]]]:
    shown = items.drop_columns("document")
    # Most documents have none, and even an empty slice of so many columns is slow to convert.
    rows = (row for batch in shown.to_batches(BATCH_DOCUMENTS) for row in batch.to_pylist())
    for count in np.bincount(items["document"].to_numpy(), minlength=documents).tolist():
        yield list(islice(rows, count))
