"""Count what abstracts name and how they define short forms, for models/. No annotation is used."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from biomarker_miner import read_documents
from biomarker_miner.lexicon.background import ALL_DOCUMENTS
from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.matching.combining import combine_shards
from biomarker_miner.matching.index import MATCHED_COLUMNS, match_documents
from biomarker_miner.matching.shard import ShardMatches
from biomarker_miner.parallel import Workers
from biomarker_miner.text.keys import name_keys

MODELS = Path(__file__).resolve().parent.parent / "models"
LEAST_DOCUMENTS = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/pubmed")
    corpus = read_documents(parser.parse_args().shared / "data" / "pubmed", workers=2)
    lexicon = Lexicon()
    with Workers(2) as workers:
        shards = list(match_documents(corpus.documents.select(MATCHED_COLUMNS).to_batches(), lexicon, workers))
    credit = f"# How many of {len(corpus):,} PubMed abstracts (NLM)"
    defining = f"{credit} define each short form as each concept. An empty concept stands for any other meaning."
    write(
        short_forms(shards, lexicon),
        "short-forms.tsv",
        defining,
    )
    write(named_concepts(shards, lexicon), "background.tsv", f"{credit} name each concept.")


def write(table: pd.DataFrame, name: str, comment: str) -> None:
    with (MODELS / name).open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{comment}\n# Written by benchmarks/fit_counts.py.\n")
        table.to_csv(file, sep="\t", index=False)


def named_concepts(shards: list[ShardMatches], lexicon: Lexicon) -> pd.DataFrame:
    index = combine_shards(shards, lexicon, least_occurrences=3)
    terms = index.terms.assign(documents=(index.counts > 0).sum(axis=0))
    wanted = (terms["category"] != "other") & (terms["concept"] >= 0) & (terms["documents"] >= LEAST_DOCUMENTS)
    terms = terms[wanted & (terms["form"] == lexicon.column("form")[terms["concept"]])]
    everything = pd.DataFrame({"concept_id": [ALL_DOCUMENTS], "form": "", "documents": index.counts.shape[0]})
    return pd.concat([everything, terms[everything.columns].sort_values(["concept_id", "form"])])


def short_forms(shards: list[ShardMatches], lexicon: Lexicon) -> pd.DataFrame:
    found = pa.concat_tables(shard.definitions for shard in shards).to_pandas()
    found["term"] = found["term"].where((found["term"] >= 0) & ~lexicon.column("general")[found["term"].clip(0)], -1)
    spellings = found[["short", "written"]].value_counts().reset_index().drop_duplicates("short").set_index("short")
    senses = found.groupby(["short", "term"]).size().rename("documents").reset_index()
    senses["short_form"] = senses["short"].map(spellings["written"])

    # Only a short form that is a name in the lexicon, or that is defined as one of its concepts, can be misread.
    is_name = np.isin(name_keys(senses["short_form"].tolist()), lexicon.index.entries["key"])
    by_short = senses.assign(matters=is_name | (senses["term"] >= 0)).groupby("short")
    total = by_short["documents"].transform("sum")
    wanted = by_short["matters"].transform("any") & (total >= LEAST_DOCUMENTS) & (senses["documents"] >= 0.02 * total)
    senses = senses[wanted & senses["short_form"].map(lambda short: len(short) > 1 and not short.islower())]
    for column in ("concept_id", "form"):
        senses[column] = np.where(senses["term"] >= 0, lexicon.column(column)[senses["term"]], "")
    senses = senses.sort_values(["short_form", "documents", "concept_id"], ascending=[True, False, True])
    return senses[["short_form", "concept_id", "form", "documents"]]


if __name__ == "__main__":
    main()
