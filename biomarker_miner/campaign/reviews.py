"""Comparing reviewers with each other and with the ranking, and the blind sample for doing so fairly."""

import itertools
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from biomarker_miner.campaign.judgements import DISPUTED, KEYS, REMARKS, consensus, locate_verdicts
from biomarker_miner.campaign.results import document_links
from biomarker_miner.campaign.runs import Run, as_run
from biomarker_miner.campaign.sharing import SHAREABLE
from biomarker_miner.campaign.tables import candidate_table
from biomarker_miner.corpus.columns import is_confidential
from biomarker_miner.errors import InputError
from biomarker_miner.export.citations import Citations
from biomarker_miner.export.workbook import write_sample

BAND_EDGES = (0, 10, 25, 50, 75, 100)


@dataclass(frozen=True)
class Reviews:
    verdicts: pd.DataFrame  # a row per reviewer and candidate
    disagreements: pd.DataFrame  # candidates with more than one kind of verdict
    agreement: pd.DataFrame  # a row per pair of reviewers
    relevance: pd.DataFrame  # a row per disease, relationship and confidence band
    confidential: bool


def list_verdicts(run: Run | Path | str) -> Reviews:
    """What the log now holds on the run's terms and diseases."""
    run = as_run(run)
    said = locate_verdicts(run.log.current(), run.terms, run.briefing, run.lexicon)
    said["reviewer"] = said.groupby(said["reviewer"].str.casefold())["reviewer"].transform("first")
    decided = said[said["verdict"] != ""]
    differing = decided[decided.groupby(KEYS)["verdict"].transform("nunique") > 1]
    disagreements = consensus(differing).assign(disputed=lambda table: table["verdict"] == DISPUTED)

    def named(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
        about = run.terms.iloc[table["term"]][["name", "concept_id", "form"]].rename(columns={"name": "term"})
        return about.reset_index(drop=True).join(table[[*KEYS[1:], *columns]].reset_index(drop=True))

    return Reviews(
        named(said.sort_values("reviewer", kind="stable"), ["reviewer", "verdict", "relevance", *REMARKS, "time"]),
        named(disagreements, ["disputed", "reviews"]),
        _agreement(decided),
        _relevance_by_band(consensus(said).dropna(subset="relevance"), run),
        is_confidential(run.metadata),
    )


def _agreement(decided: pd.DataFrame) -> pd.DataFrame:
    """Cohen's kappa is missing where chance alone would give full agreement."""
    rows = []
    for (first, one), (second, other) in itertools.combinations(decided.groupby("reviewer"), 2):
        both = one.merge(other, on=KEYS)
        if len(both):
            ours, theirs = both["verdict_x"], both["verdict_y"]
            share = (ours == theirs).mean()
            chance = (ours.value_counts(normalize=True) * theirs.value_counts(normalize=True)).sum()
            rows.append((first, second, len(both), share, (share - chance) / (1 - chance) if chance < 1 else np.nan))
    return pd.DataFrame(rows, columns=["reviewer", "other", "both_judged", "share", "kappa"]).round(3)


def _unswayed(run: Run) -> pd.DataFrame:
    """The candidates as they rank without verdicts, which would put a judged term in the band that they gave it."""
    used = run.discovery.verdicts
    candidates = (run.rerank(verdicts=used[:0]) if len(used) else run.discovery).candidates
    names = np.array([f"{low}-{high}" for low, high in itertools.pairwise(BAND_EDGES)])
    return candidates.assign(band=names[np.digitize(candidates["confidence"], BAND_EDGES[1:-1])])


def _relevance_by_band(rated: pd.DataFrame, run: Run) -> pd.DataFrame:
    groups = ["object", "relationship", "band"]
    if rated.empty:
        return pd.DataFrame(columns=[*groups, "candidates", "mean_relevance"])
    bands = rated.merge(_unswayed(run)[[*KEYS, "band"]], on=KEYS).groupby(groups)["relevance"]
    return bands.agg(candidates="size", mean_relevance="mean").round(2).reset_index()


def export_sample(run: Run | Path | str, out: Path | str, size: int = 100, seed: int = 0) -> pd.DataFrame:
    """Write a shuffled sample to be judged blind, and return how many rows each list and band gave."""
    run, out = as_run(run), Path(out)
    if out.suffix.lower() != ".xlsx":
        raise InputError(f"The sample is a workbook, so end the name {out} with .xlsx.")
    if size < 1 or seed < 0:
        raise InputError("The sample's size must be 1 or more, and its seed 0 or more.")
    confidential = is_confidential(run.metadata)
    # Folders are compared without their case, as macOS and Windows do.
    within, shareable = (Path(str(path.resolve()).casefold()) for path in (out, run.folder / SHAREABLE))
    if confidential and within.is_relative_to(shareable):
        raise InputError(f"The sample is confidential, so write it outside `{SHAREABLE}`.")
    groups, random = ["object", "relationship", "band"], np.random.default_rng(seed)
    candidates = _unswayed(run).query("listed").sample(frac=1, random_state=random)
    # The bands take turns, so a small one is used up and the others fill its share.
    turns = np.argsort(candidates.groupby(groups).cumcount().to_numpy(), kind="stable")
    chosen = candidates.iloc[turns[:size]].sample(frac=1, random_state=random)
    table = candidate_table(chosen, run.terms, run.metadata, run.evidence)
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "sample.xlsx")
        write_sample(table, Citations(document_links(run.metadata)), draft, confidential=confidential)
        out.parent.mkdir(parents=True, exist_ok=True)
        try:
            with out.open("xb") as file:
                file.write(draft.read_bytes())
        except FileExistsError:
            raise InputError(f"{out} exists, and may hold someone's verdicts. Choose another name.") from None
    return chosen.groupby(groups).size().reset_index(name="candidates")
