"""A finished run, opened from its folder. Each stage is loaded when it is first used."""

import tomllib
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from biomarker_miner.campaign.briefing import Briefing, resolve_diseases
from biomarker_miner.campaign.discovery import Discovery, discover
from biomarker_miner.campaign.judgements import verdict_log
from biomarker_miner.campaign.study import Study, load_listing
from biomarker_miner.campaign.tables import best_candidates, best_needles, candidate_table
from biomarker_miner.content.analysis import Content
from biomarker_miner.content.similarity import nearest_documents
from biomarker_miner.corpus import Corpus
from biomarker_miner.corpus.columns import title_of
from biomarker_miner.lexicon.diseases import Disease
from biomarker_miner.lexicon.extend.folders import open_lexicon
from biomarker_miner.lexicon.extend.overrides import Override
from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.matching.index import index_texts
from biomarker_miner.ranking.profile import CorpusProfile, profile_corpus, usable_documents
from biomarker_miner.ranking.record import Evidence
from biomarker_miner.records import Array, Index
from biomarker_miner.settings import Settings
from biomarker_miner.storage import load_stage, read_manifest
from biomarker_miner.storage.verdicts import VerdictLog


def cache_beside(run_folder: Path) -> Path:
    return run_folder.resolve().parent / ".biomarker-miner-cache"


def kept_names(run_folder: Path, original: Path | str) -> Path:
    """Where a run keeps its copy of the user's names file."""
    return run_folder / f"own-names{Path(original).suffix}"


class Run:
    def __init__(self, folder: Path | str, stages: str = "stages") -> None:
        self.folder = Path(folder)
        self.stages = self.folder / stages
        self.manifest = read_manifest(self.folder)

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"

    @property
    def workbook(self) -> Path:
        return self._current("candidates.xlsx")

    @property
    def report(self) -> Path:
        return self._current("report.html")

    def _current(self, name: str) -> Path:
        return self.folder / self.manifest.get("current", {}).get(name, name)

    @cached_property
    def checked_settings(self) -> Settings:
        return Settings.checked(self.settings)

    @property
    def log(self) -> VerdictLog:
        return verdict_log(self.folder, self.settings.get("verdicts"))

    @cached_property
    def public(self) -> "Run | None":
        """The same campaign on the public documents alone, if there are internal ones too."""
        return Run(self.folder, "stages/public") if (self.stages / "public").is_dir() else None

    @cached_property
    def study(self) -> Study:
        """All stages, without the documents' text."""
        return Study(self._listing, self.index, self.content, self.terms, self.briefing, self.evidence, self.discovery)

    @cached_property
    def settings(self) -> dict[str, Any]:
        return tomllib.loads((self.folder / "settings.toml").read_text(encoding="utf-8"))

    @cached_property
    def lexicon(self) -> Lexicon:
        """The run's lexicon with the names and overrides that it kept. After an upgrade it is the newer one."""
        names = self.settings.get("names")
        kept = kept_names(self.folder, names) if names else None
        overrides = [Override(**override) for override in self.manifest.get("overrides", ())]
        return open_lexicon(self.settings.get("lexicon"), kept, cache_beside(self.folder), overrides)

    @cached_property
    def corpus(self) -> Corpus:
        return load_stage(self.stages / "corpus", Corpus)

    @cached_property
    def metadata(self) -> pa.Table:
        """The documents without their text, which are quick to load."""
        return self._listing.documents

    @cached_property
    def _listing(self) -> Corpus:
        return load_listing(self.stages / "corpus")

    @cached_property
    def usable(self) -> Array:
        return usable_documents(self.metadata)

    @cached_property
    def evidence(self) -> Evidence:
        return load_stage(self.stages / "evidence", Evidence)

    @cached_property
    def index(self) -> Index:
        return load_stage(self.stages / "index", Index)

    @cached_property
    def content(self) -> Content:
        return load_stage(self.stages / "content", Content)

    @cached_property
    def discovery(self) -> Discovery:
        return load_stage(self.stages / "discovery", Discovery)

    @cached_property
    def terms(self) -> pd.DataFrame:
        return load_stage(self.stages / "terms", pd.DataFrame)

    @cached_property
    def briefing(self) -> Briefing:
        return load_stage(self.stages / "briefing", Briefing)

    @cached_property
    def profile(self) -> CorpusProfile:
        return profile_corpus(self.metadata, self.terms, self.index.mentions, self.content, self.evidence.studies)

    @cached_property
    def diseases(self) -> list[Disease]:
        return resolve_diseases(self.checked_settings, self.lexicon)

    @property
    def targets(self) -> list[int]:
        """The lexicon's rows for the targets that occur."""
        found = self.terms.iloc[self.briefing.targets]
        return sorted(set(self.lexicon.rows_of(found["concept_id"], found["form"]).tolist()) - {-1})

    def rerank(self, *, held_out: bool = False, verdicts: pd.DataFrame | None = None) -> Discovery:
        """Rank again from the stored stages. With `held_out`, by weights that were not fitted on the disease."""
        method, seed = self.settings["method"], self.settings["seed"]
        verdicts = self.discovery.verdicts if verdicts is None else verdicts
        return discover(self.profile, self.evidence.items, self.briefing, verdicts, method, seed, held_out=held_out)

    def candidates(self, top: int | None = None) -> pd.DataFrame:
        """The table of candidates.csv, or with `top` that many rows per disease and relationship; 0 gives all."""
        top = self.settings["top"] if top is None else top
        return candidate_table(
            best_candidates(self.discovery.candidates, top), self.terms, self.metadata, self.evidence
        )

    def needles(self) -> pd.DataFrame:
        """The novel candidates of few papers that are most specific, supportive and recent."""
        return candidate_table(best_needles(self.discovery.candidates), self.terms, self.metadata, self.evidence)

    def documents(self) -> pd.DataFrame:
        """Each document's place on the map, its descriptors, and a column of probabilities for each main topic."""
        information_map, names = self.content.map, self.index.terms["name"].to_numpy()
        table = self.corpus.documents.select(["id", "year", "source"]).to_pandas()
        table = table.assign(
            title=self.corpus.titles(),
            descriptors=[names[row[row >= 0]].tolist() for row in self.content.space.descriptors],
            neuron=information_map.neurons,
            topic=information_map.topic_labels[information_map.document_topics],
        )
        return table.join(pd.DataFrame(information_map.topic_probabilities, columns=information_map.topic_labels))

    def nearest_documents(self, text: str, top: int = 10) -> pd.DataFrame:
        """The documents most like a text, by the paper's three-part similarity."""
        query = index_texts(pa.chunked_array([[text]]), self.lexicon, least_occurrences=1)
        own, asked = (pd.MultiIndex.from_frame(index.terms[["concept_id", "form"]]) for index in (self.index, query))
        columns = own.get_indexer(asked)
        counts = np.zeros((1, len(own)), np.int32)
        counts[0, columns[columns >= 0]] = query.counts.toarray()[0, columns >= 0]
        content = self.content
        found = nearest_documents(
            sparse.csr_array(counts), self.index, content.taxonomy, content.space, content.map, top
        )
        rows = self.corpus.documents.select(["id", "text", "title_end"]).take(found.pop("document").to_numpy())
        titles = [title_of(row) for row in rows.to_pylist()]
        return pd.DataFrame({"id": rows["id"].to_pylist(), "title": titles}).join(found)


def as_run(run: Run | Path | str) -> Run:
    return run if isinstance(run, Run) else Run(run)
