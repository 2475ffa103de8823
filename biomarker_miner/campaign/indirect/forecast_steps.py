"""The words with which a document takes one step of a path between concepts."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from biomarker_miner.campaign.runs import Run
from biomarker_miner.records import Array
from biomarker_miner.text.sentences import split_sentences
from biomarker_miner.text.tokens import tokenise

_USUAL_GAP = 40  # characters; nearer names tend to be items of one list


def quote_steps(run: Run, concept_of_term: Array, paths: Sequence[Sequence[Array]]) -> list[list[dict[str, Any]]]:
    """A path is a list of stops, each some concepts. Public documents are preferred, then a single sentence."""
    found = run.index.mentions
    is_stop = np.isin(concept_of_term, [concept for path in paths for stop in path for concept in stop.tolist()])
    found = found[np.flatnonzero(run.usable[found.document] & is_stop[found.term])]
    mentions = pd.DataFrame({name: getattr(found, name) for name in ("document", "sentence", "start", "term")})
    rows_of = mentions.groupby(concept_of_term[found.term]).indices
    internal = ~run.metadata["public"].to_numpy()

    @cache  # many paths start alike
    def step(first: tuple[int, ...], second: tuple[int, ...]) -> dict[str, Any]:
        one, other = (
            mentions.iloc[np.concatenate([rows_of[c] for c in stop if c in rows_of])] for stop in (first, second)
        )
        pairs = one.merge(other, on="document")
        awkwardness = ((pairs["start_x"] - pairs["start_y"]).abs() - _USUAL_GAP).abs()
        apart = pairs["sentence_x"] != pairs["sentence_y"]
        best = pairs.iloc[np.lexsort((awkwardness, apart, internal[pairs["document"]]))[0]]
        return {
            "from": run.terms["name"].iat[best["term_x"]],
            "to": run.terms["name"].iat[best["term_y"]],
            "document_id": run.metadata["id"][best["document"]].as_py(),
            "internal": bool(internal[best["document"]]),
            "sentence": _sentences_at(
                run.corpus.documents["text"][best["document"]].as_py(), best[["start_x", "start_y"]].to_numpy()
            ),
        }

    return [[dict(step(*stops)) for stops in pairwise(tuple(stop.tolist()) for stop in path)] for path in paths]


def _sentences_at(text: str, offsets: Array) -> str:
    tokens = tokenise([text])
    sentences, columns = split_sentences(tokens), tokens.columns
    numbers = np.unique(sentences.of_token[np.searchsorted(columns.end, offsets, "right")])
    spans = zip(columns.start[sentences.bounds[numbers]], columns.end[sentences.bounds[numbers + 1] - 1], strict=True)
    return " … ".join(text[start:end] for start, end in spans)
