"""A baseline from the same corpus, like the paper's I2E benchmark: term, relation word and disease in one sentence."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_RELATION = (
    r"(?i)\b(bio-?markers?|markers?|predict\w*|indicat(?:or|ive)s?|risk factors?|correlates? of|phenotyp\w+|traits?"
    r"|hallmarks?|features? of|symptoms? of|signs? of|characteri[sz]ed by)\b"
)


def sentence_triples(items: pd.DataFrame, terms: pd.DataFrame) -> pd.DataFrame:
    """`term` (a row of `terms`), `disease` (its place in the run), `relation` and `document`.

    Like the paper's patterns, this takes no notice of negation or of who is the subject.
    """
    items = items[(items["link"] == "sentence") & ~terms["is_class"].to_numpy()[items["term"]]]
    # Arrow's search is many times quicker than Python's, which then reads only the sentences that have a match.
    items = items[
        pc.match_substring_regex(pa.array(items["text"], pa.large_string()), _RELATION)
        .fill_null(False)
        .to_numpy(zero_copy_only=False)
    ]
    sentences = items["text"].astype("category").cat
    relations = np.append(sentences.categories.str.extract(_RELATION, expand=False).str.lower(), np.nan)
    triples = items[["term", "disease", "document"]].assign(relation=relations[sentences.codes]).dropna()
    return triples[["term", "disease", "relation", "document"]].drop_duplicates(ignore_index=True)
