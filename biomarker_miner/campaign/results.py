"""Turning a campaign's stages into the tables that people read."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from biomarker_miner.campaign.quotations import quote_evidence
from biomarker_miner.campaign.report_data import StudyDossiers
from biomarker_miner.campaign.study import Study
from biomarker_miner.campaign.tables import INTERNAL_MARK, best_candidates, best_needles, candidate_table, source_views
from biomarker_miner.content.analysis import Content
from biomarker_miner.content.neuron_labels import label_neurons
from biomarker_miner.content.weighting import column_sums
from biomarker_miner.corpus.columns import is_confidential
from biomarker_miner.corpus.sources import PUBMED, TRIALS
from biomarker_miner.export import MapSummary, Results
from biomarker_miner.ranking.candidates import WIDELY_NAMED, WIDELY_REPORTED
from biomarker_miner.ranking.ranker import shipped_model
from biomarker_miner.records import Index

_NOVELTY_NOTE = (
    "Novelty was checked against the reference set, the outcome measures of the trials that were read, and this corpus "
    f"itself, where a term is known once {WIDELY_REPORTED} documents support it, or {WIDELY_NAMED} name it in one "
    "sentence with the disease. "
)


def gather_results(
    study: Study,
    settings: dict[str, Any],
    notices: Sequence[str],
    downloads: Sequence[dict[str, Any]] = (),
    forecast: pd.DataFrame | None = None,
) -> Results:
    documents, counts, candidates = study.corpus.documents, study.corpus.counts, study.discovery.candidates
    by_source = documents["source"].to_pandas().value_counts(sort=False).sort_values(ascending=False, kind="stable")
    listing = study.briefing.vocabularies
    outside = f"So is a term that {listing} lists." if listing else "No outside vocabulary was consulted."

    def table(rows: pd.DataFrame) -> pd.DataFrame:
        return candidate_table(rows, study.terms, documents, study.evidence)

    best, needles = best_candidates(candidates, settings["top"]), best_needles(candidates)
    views = source_views(candidates, documents, settings["top"])
    lists = [rows.assign(row=rows["rank"]) for rows in (best, needles, *views.values())]
    lists[1]["rank"] = needles["overall_rank"]
    shown = pd.concat(lists, ignore_index=True)
    quoted, unquoted = quote_evidence(shown, study)
    return Results(
        candidates=table(best),
        needles=table(needles),
        source_views={name: table(rows) for name, rows in views.items()},
        bands=shipped_model()["bands"],
        unknown_terms=_unknown_terms(study),
        rejections=study.corpus.rejections.to_pandas(integer_object_nulls=True),
        diseases=study.discovery.diseases,
        counts=counts,
        sources=by_source.to_dict(),
        map=_map_summary(study.index, study.content),
        settings=settings,
        notices=[*notices, *study.notices],
        links=document_links(documents if forecast is not None else _about_diseases(study)),
        novelty_note=_NOVELTY_NOTE + outside,
        downloads=downloads,
        confidential=is_confidential(documents),
        quoted_evidence=quoted,
        unquoted_findings=unquoted,
        dossiers=StudyDossiers(study),
        forecast=forecast,
    )


def _about_diseases(study: Study) -> pa.Table:
    """Only a forecast cites any other documents."""
    cited = np.zeros(len(study.corpus), bool)
    for rows in (study.evidence.items["document"].to_numpy(), *study.discovery.candidates["document_rows"]):
        cited[rows] = True
    return study.corpus.documents.select(["id", "registry", "public"]).filter(cited)


def _unknown_terms(study: Study) -> pd.DataFrame:
    terms, index, content = study.terms, study.index, study.content
    inferred, meanings = content.hypernyms, content.meanings
    about, names = terms[["name", "category", "hypernym"]].iloc[inferred["term"]], terms["name"].array
    table = pd.DataFrame(
        {
            "term": about["name"].array,
            "documents": inferred["documents"],
            "occurrences": column_sums(index.counts)[inferred["term"]].astype(int),
            "category": about["category"].array,
            "hypernym": about["hypernym"].array,
            "kind": meanings["kind"],
            "probability": meanings["probability"].astype(float).round(2),
            "variant_of": meanings["variant_of"],
            "infocodex_hypernym": np.where(inferred["taxon"] >= 0, content.taxonomy.names[inferred["taxon"]], ""),
            "descriptor": names.take(inferred["descriptor"].to_numpy(), allow_fill=True, fill_value=""),
        }
    )
    if is_confidential(study.corpus.documents):
        internal = column_sums(index.counts, counted=~study.corpus.documents["public"].to_numpy())
        table.insert(1, "confidential", np.where(internal[inferred["term"]] > 0, INTERNAL_MARK, ""))
    # New single things lead, the surest and most reported first. Classes follow, then all else.
    is_new = meanings["kind"] == "new"
    table["group"] = np.select([is_new & ~meanings["is_class"], is_new, meanings["kind"] == "unsure"], [0, 1, 2], 3)
    table["weight"] = np.log1p(table["documents"]) * np.where(is_new, table["probability"] ** 3, 1)
    table = table.sort_values(["group", "weight", "term"], ascending=[True, False, True], ignore_index=True)
    return table.drop(columns=["group", "weight"])


def _map_summary(index: Index, content: Content) -> MapSummary:
    information_map = content.map
    rows, columns = np.divmod(np.arange(len(information_map.neuron_topics)), information_map.shape[1])
    neurons = pd.DataFrame(
        {
            "row": rows,
            "column": columns,
            "documents": information_map.hits,
            "topic": information_map.neuron_topics,
            "label": label_neurons(information_map.neurons, content.space.descriptors, len(rows), index.terms),
        }
    )
    errors = information_map.quantization_error, information_map.topographic_error
    return MapSummary(neurons, information_map.topic_labels.tolist(), *errors)


def document_links(documents: pa.Table) -> dict[str, str]:
    public = documents.select(["id", "registry"]).filter(documents["public"])
    links: dict[str, str] = {}
    for registry in (PUBMED, TRIALS):
        links |= dict.fromkeys(public["id"].filter(pc.equal(public["registry"], registry)).to_pylist(), registry)
    return links
