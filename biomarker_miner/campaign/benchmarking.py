"""Judging a finished run against curated vocabularies."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from biomarker_miner.callbacks import Progress, no_progress
from biomarker_miner.campaign.benchmark_notes import describe_benchmark
from biomarker_miner.campaign.references import choose_reference_set
from biomarker_miner.campaign.runs import Run, as_run
from biomarker_miner.corpus import Corpus
from biomarker_miner.corpus.columns import DOCUMENTS
from biomarker_miner.errors import InputError
from biomarker_miner.evaluation.agreement import Matcher, keyed
from biomarker_miner.evaluation.baselines import simple_methods
from biomarker_miner.evaluation.items import Items, listed_names
from biomarker_miner.evaluation.judging import detail_tables, score_table
from biomarker_miner.evaluation.map_quality import map_agreement
from biomarker_miner.evaluation.misses import stages
from biomarker_miner.evaluation.overlap import source_overlap
from biomarker_miner.evaluation.result import ALL, TRIPLES, Benchmark
from biomarker_miner.evaluation.sides import Sides, fair_sides
from biomarker_miner.evaluation.term_mapping import map_terms
from biomarker_miner.evaluation.triples import sentence_triples
from biomarker_miner.export.benchmark_files import write_benchmark
from biomarker_miner.lexicon.specimens import resolve_marker
from biomarker_miner.lexicon.vocabularies import match_vocabulary, read_vocabularies
from biomarker_miner.records import Array
from biomarker_miner.storage import load_stage


def benchmark(
    run: Run | Path | str,
    against: Path | str | Sequence[Path | str],
    *,
    genes: bool = False,
    out: Path | str | None = None,
    progress: Progress = no_progress,
) -> Benchmark:
    """Judge all of a run's candidates, or its genes alone. A sheet and a page go to `out`, or to RUN/benchmark."""
    run = as_run(run)
    paths = [Path(path) for path in ([against] if isinstance(against, Path | str) else against)]
    folder, seed = Path(out or run.folder / "benchmark"), run.settings["seed"]
    items = Items(run.terms, run.lexicon, same_lexicon=run.lexicon.version == run.manifest["lexicon"]["version"])
    if folder.is_file():
        raise InputError(f"{folder} is a file, and a benchmark needs a folder. Choose another with --out.")
    entries = _read_entries(run, paths, items, genes)
    until = run.settings.get("until") if entries["year"].notna().any() else None

    progress("Ranking with held-out weights", 0, 1)
    ranked = run.rerank(held_out=True).candidates
    ranked = ranked[ranked["listed"] & (items.are_genes(ranked["term"].to_numpy()) | (not genes))]
    progress("Ranking with held-out weights", 1, 1)

    progress("Judging", 0, 1)
    listed = keyed(pd.concat([entries, _triples(run, items, genes)], ignore_index=True))
    sides = {
        disease.name: _sides(run, number, ranked, listed, references, until)
        for number, (disease, references) in enumerate(zip(run.diseases, _references(run, items), strict=True))
    }
    if all((side.entries["source"] == TRIPLES).all() for side in sides.values()):
        later = f", or not dated after {until}" if until else ""
        raise InputError(f"All that the vocabularies list for the diseases is a reference term{later}. Name others.")
    matcher = _matcher(pd.concat(side.candidates for side in sides.values()), listed, items)
    result = Benchmark(
        title=f"{', '.join(sides)}: {'genes' if genes else 'all candidates'}",
        notes=describe_benchmark(run, paths, sides, until),
        scores=score_table(sides, matcher),
        **detail_tables(sides, matcher, seed),
        novel_terms=_novel_terms(run, ranked, entries),
        overlap=source_overlap(ranked, run.metadata["source"].to_numpy()),
        map_quality=map_agreement(_headings(run), run.index.counts, run.content.map.document_topics, seed),
        confidential=run.manifest["confidential"],
    )
    files = write_benchmark(result, folder, "benchmark-genes" if genes else "benchmark")
    progress("Judging", 1, 1)
    return replace(result, files=files)


def _headings(run: Run) -> pa.Table:
    return load_stage(run.stages / "corpus", Corpus, without_columns=set(DOCUMENTS.names) - {"mesh"}).documents


def _read_entries(run: Run, paths: list[Path], items: Items, genes: bool) -> pd.DataFrame:
    if not paths:
        raise InputError("There is nothing to judge the run against. Name a vocabulary file.")
    # A target that no document names counts too: dropping its entries would raise recall.
    named = (row for name in run.settings.get("targets", []) for row in run.lexicon.resolve(name, ("gene", "protein")))
    targets = sorted({*run.targets, *named})
    entries = match_vocabulary(read_vocabularies(paths), run.diseases, run.lexicon, targets).reset_index(drop=True)
    sources = entries["source"].astype(str)
    unknown = entries["term"][(sources == "GO primary") & (entries["concept"] < 0)]
    if len(unknown) and unknown.str.fullmatch(r"GO:\d+").all():
        raise InputError(
            f"The GO annotations hold no names, so terms such as {unknown.iloc[0]} could never match. "
            "Give GO's OBO file (go-basic.obo) beside them."
        )
    sources = sources.mask(sources.isin([ALL, TRIPLES]), sources + " (vocabulary)")
    entries = entries.assign(item=items.of_entries(entries), source=sources)
    if genes:
        # A name that the lexicon lacks may be a gene, and dropping it would raise recall.
        is_gene = items.are_genes(entries["item"].to_numpy())
        if not is_gene.any():
            raise InputError("The vocabularies list no gene for the run's diseases. Leave out --genes.")
        entries = entries[is_gene | (entries["concept"] < 0)]
    return entries[["disease", "source", "item", "term", "synonyms", "concept", "year"]]


def _triples(run: Run, items: Items, genes: bool) -> pd.DataFrame:
    triples = sentence_triples(run.evidence.items, run.terms)
    triples = triples[run.usable[triples["document"]]].drop_duplicates(["disease", "term"])
    triples = triples[items.are_genes(triples["term"].to_numpy()) | (not genes)]
    rows, diseases = triples["term"].to_numpy(), np.array([disease.name for disease in run.diseases])
    table = pd.DataFrame({"term": run.terms["name"].to_numpy()[rows], "concept": items.concepts(rows)})
    return table.assign(item=rows, disease=diseases[triples["disease"]], source=TRIPLES)


def _references(run: Run, items: Items) -> list[Array]:
    """Each disease's reference terms: those that the run found, and those that no document names."""
    found = [np.concatenate(list(brief.reference.values())) for brief in run.briefing.briefs]
    path = Path(run.settings["reference"]) if run.settings.get("reference") else None
    if path and not path.is_file():
        return found
    listed = choose_reference_set(path, run.diseases, run.lexicon, run.settings.get("until")).by_disease
    for number, disease in enumerate(run.diseases):
        meanings = [resolve_marker(term.term, run.lexicon) for term in listed[disease.name]]
        named = items.of_concepts(np.array([concepts[0] for concepts in meanings if len(concepts) == 1], int))
        found[number] = np.union1d(found[number], named[named >= len(run.terms)])
    return found


def _sides(
    run: Run, number: int, ranked: pd.DataFrame, entries: pd.DataFrame, references: Array, until: int | None
) -> Sides:
    disease, mentions = run.diseases[number].name, run.profile.mentions
    is_disease = np.isin(np.arange(len(run.terms)), run.briefing.briefs[number].members)
    ranked = ranked[ranked["object"] == disease].sort_values("rank", kind="stable").drop_duplicates("term")
    candidates = ranked.set_index("term")[["rank", "confidence", "infocodex_confidence"]]
    candidates = candidates.join(simple_methods(run.profile, is_disease, run.terms.index.isin(candidates.index)))
    entries = entries[entries["disease"] == disease]
    with_disease = np.unique(mentions.term[np.isin(mentions.document, mentions.document[is_disease[mentions.term]])])
    entries = entries.assign(
        stage=stages(entries, np.arange(len(run.terms)), with_disease, candidates["rank"], run.settings["top"]),
        rank=entries["item"].map(candidates["rank"]).astype("Int64"),
    )
    candidates = candidates.assign(item=candidates.index, term=run.terms["name"].to_numpy()[candidates.index])
    return fair_sides(keyed(candidates.reset_index(drop=True)), entries, references, until)


def _matcher(candidates: pd.DataFrame, entries: pd.DataFrame, items: Items) -> Matcher:
    return Matcher(
        pd.concat([candidates[["item", "term"]], items.lexicon_names(candidates["item"].to_numpy())]),
        pd.concat([listed_names(entries), items.lexicon_names(entries["item"].to_numpy())]),
    )


def _novel_terms(run: Run, ranked: pd.DataFrame, entries: pd.DataFrame) -> pd.DataFrame:
    novel = ranked[ranked["status"] == "novel"].reset_index(drop=True)
    mapped = map_terms(run.terms["name"].iloc[novel["term"]].tolist(), listed_names(entries)["term"].unique().tolist())
    return novel[["object", "relationship", "rank"]].join(mapped)
