"""A run's candidates and evidence as the tables that people read."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from biomarker_miner.campaign.judgements import REMARKS
from biomarker_miner.corpus.sources import TRIALS
from biomarker_miner.ranking.record import Evidence
from biomarker_miner.records import Array

NEEDLES_SHOWN = 100  # for each disease and relationship
INTERNAL_MARK = "internal"
_COUNTS = [
    *("documents", "sentences", "supporting", "contradicting", "supporting_primary", "supporting_reviews"),
    *("supporting_human", "supporting_animal", "supporting_cell", "trial_outcomes"),
]


def best_candidates(candidates: pd.DataFrame, top: int) -> pd.DataFrame:
    """The first `top` of each list, and every candidate that was reviewed, however far it sank."""
    shown = candidates["listed"] & (candidates["rank"] <= (top or len(candidates)))
    return candidates[shown | (candidates["reviews"] != "")]


def best_needles(candidates: pd.DataFrame) -> pd.DataFrame:
    """With `rank` as the place among the needles, and the place among all candidates as `overall_rank`."""
    lists = candidates[candidates["needle"] > 0].groupby(["object", "relationship"], sort=False)
    best = pd.concat([candidates[:0], *(rows.nlargest(NEEDLES_SHOWN, "needle") for _, rows in lists)])
    return best.assign(overall_rank=best["rank"], rank=best.groupby(["object", "relationship"]).cumcount() + 1)


def source_views(candidates: pd.DataFrame, documents: pa.Table, top: int) -> dict[str, pd.DataFrame]:
    """The best candidates that only internal documents name with the disease, and those that only trials do."""
    internal = ~documents["public"].to_numpy()
    kinds = {"Only internal": internal, "Only in trials": pc.equal(documents["source"], TRIALS).to_numpy() & ~internal}
    views = {}
    for name, is_kind in kinds.items():
        if is_kind.any() and not is_kind.all():
            only = candidates[candidates["listed"] & (_count_among(candidates, is_kind) == candidates["documents"])]
            views[name] = only.groupby(["object", "relationship"], sort=False).head(top or len(only))
    return views


def _count_among(candidates: pd.DataFrame, is_counted: Array) -> Array:
    """How many of each candidate's documents are marked."""
    sizes = candidates["documents"].to_numpy()
    return np.add.reduceat(is_counted[_all_documents(candidates)], sizes.cumsum() - sizes, dtype=np.int64)


def _all_documents(candidates: pd.DataFrame) -> Array:
    return np.concatenate([np.zeros(0, np.int32), *candidates["document_rows"]])


def _identifiers(candidates: pd.DataFrame, documents: pa.Table) -> Array:
    """The id of each document that these candidates cite, made once however many do."""
    cited, identifiers = np.zeros(len(documents), bool), np.empty(len(documents), object)
    cited[_all_documents(candidates)] = True
    identifiers[cited] = documents["id"].filter(cited).to_numpy()
    return identifiers


def candidate_table(
    candidates: pd.DataFrame, terms: pd.DataFrame, documents: pa.Table, evidence: Evidence
) -> pd.DataFrame:
    shown = candidates.reset_index(drop=True)
    about = terms.iloc[shown["term"]].reset_index(drop=True)
    identifiers, internal = _identifiers(shown, documents), ~documents["public"].to_numpy()
    codes, sources = pd.factorize(documents["source"].to_pandas(), sort=True)
    by_source = {f"documents_{name}": _count_among(shown, codes == code) for code, name in enumerate(sources)}
    # A term with no finding in its favour shows the finding against it, or else any sentence.
    best = shown["best_for"].where(shown["best_for"] >= 0, shown["best_against"])
    best = best.where(best >= 0, shown["best_mention"])
    table = pd.concat(
        [
            shown["rank"],
            about["name"].rename("term"),
            about[["concept_id", "form", "symbol", "category", "hypernym"]],
            shown[["relationship", "object"]],
            shown[["confidence", "infocodex_confidence"]].round(2),
            shown[["status", *_COUNTS, "role", "direction", "specimen", "first_year"]],
            _quoted(best, evidence, documents, "best_sentence"),
            _quoted(shown["best_against"], evidence, documents, "against_sentence"),
            pd.DataFrame(by_source),
            shown["document_rows"].map(lambda rows: identifiers[rows].tolist()).rename("document_ids"),
        ],
        axis=1,
    )
    if internal.any():
        table.insert(2, "confidential", np.where(_count_among(shown, internal) > 0, INTERNAL_MARK, ""))
    if "target" in shown:
        table.insert(table.columns.get_loc("object") + 1, "target", shown["target"])
    if "overall_rank" in shown:
        table.insert(1, "overall_rank", shown["overall_rank"])
        table.insert(2, "needle_score", shown["needle"].round(2))
    remarks = shown.reindex(columns=REMARKS).fillna("").astype("str")
    return table.join(shown[["verdict", "relevance", "reviews"]]).join(remarks)


def evidence_table(items: pd.DataFrame, documents: pa.Table, evidence: Evidence) -> pd.DataFrame:
    """These items, the plainest statement first."""
    items = items.sort_values("strength", ascending=False, kind="stable").reset_index(drop=True)
    about = documents.select(["id", "year", "source"]).take(items["document"].to_numpy()).to_pandas()
    judged = items[["stance", "role", "direction", "specimen", "species"]].astype("str")
    about = about.astype({"year": "Int16"}).rename(columns={"id": "document_id"})
    return judged.join(about).assign(
        study=evidence.studies[items["document"]],
        place=items["place"].astype("str"),
        sentence=_sentences(items, documents),
    )


def _sentences(items: pd.DataFrame, documents: pa.Table) -> pd.Series:
    """The items' sentences. One from an internal document says so, wherever it is copied to."""
    stored = items["text"].astype("category").array  # `astype("str")` would convert every sentence of the run.
    text = pd.Series(stored.categories.take(stored.codes), items.index, "str")
    return text.where(documents["public"].to_numpy()[items["document"]], "[INTERNAL] " + text)


def _quoted(rows: pd.Series, evidence: Evidence, documents: pa.Table, name: str) -> pd.DataFrame:
    items = evidence.items.iloc[rows[rows >= 0]].set_index(rows.index[rows >= 0])
    quoted = pd.DataFrame(
        {
            name: _sentences(items, documents),
            f"{name}_id": documents["id"].take(items["document"].to_numpy()).to_numpy(),
            f"{name}_place": items["place"].astype("str"),
        }
    )
    return quoted.reindex(rows.index, fill_value="")
