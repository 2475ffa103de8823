"""The stages from a corpus to its ranked candidates, and their results together."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa

from biomarker_miner.callbacks import Progress
from biomarker_miner.campaign.briefing import Briefing, Request, brief_campaign, check_named
from biomarker_miner.campaign.discovery import Discovery, discover
from biomarker_miner.campaign.judgements import locate_verdicts
from biomarker_miner.campaign.stages import Stages
from biomarker_miner.content.analysis import Content, analyse, classify_terms
from biomarker_miner.corpus import Corpus
from biomarker_miner.corpus.shards import BATCH_DOCUMENTS
from biomarker_miner.lexicon.background import with_background
from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.matching.index import MATCHED_COLUMNS, index_documents
from biomarker_miner.parallel import Workers
from biomarker_miner.ranking.profile import profile_corpus
from biomarker_miner.ranking.record import JUDGED_COLUMNS, Evidence, record_evidence
from biomarker_miner.records import Index
from biomarker_miner.settings import Settings
from biomarker_miner.storage.stages import load_stage, stream_table
from biomarker_miner.storage.verdicts import Verdict

_BULKY = ("text", "mesh", "sections", "origins", "conditions", "publication_types")


@dataclass(frozen=True)
class Study:
    """Each field is stored as a stage of that name. `corpus` has its text only there."""

    corpus: Corpus
    index: Index
    content: Content
    terms: pd.DataFrame
    briefing: Briefing
    evidence: Evidence
    discovery: Discovery

    @property
    def notices(self) -> list[str]:
        retracted = int(self.corpus.documents["retracted"].to_numpy().sum())
        own = [f"{retracted:,} of the documents are retracted, and count for nothing."] * bool(retracted)
        return own + self.briefing.notices + self.discovery.notices


def conduct_study(
    stages: Stages,
    part: str,
    request: Request,
    lexicon: Lexicon,
    settings: Settings,
    verdicts: Sequence[Verdict],
    workers: Workers,
    progress: Progress,
) -> Study:
    """From the corpus that is stored in the run's folder `part`, beside which the other stages go."""
    stored = stages.folder / part / "corpus"
    corpus = load_listing(stored)
    documents, size = corpus.documents, len(corpus)

    def stream(columns: Sequence[str]) -> AbstractContextManager[Iterator[pa.RecordBatch]]:
        """Closed after a fault too, since Windows removes no folder that has an open file."""
        return closing(stream_table(stored, "documents", columns, BATCH_DOCUMENTS))

    depends = [stages.checksum(f"{part}/corpus/documents.parquet"), lexicon.version]
    with stream(MATCHED_COLUMNS) as batches:
        match = partial(index_documents, batches, size, lexicon, workers, progress)
        index = stages.obtain(f"{part}/index", Index, match, *depends)
    check_named(request.diseases, index.terms, size)

    depends.append(str(settings.seed))
    chart = partial(analyse, index, lexicon.taxonomy, settings.seed, workers.count, progress)
    content = stages.obtain(f"{part}/content", Content, chart, *depends)
    terms = with_background(classify_terms(index, content), lexicon)
    briefing = brief_campaign(request, terms, lexicon)

    members = [terms.index.isin(brief.members) for brief in briefing.briefs]
    broader = [terms.index.isin(brief.broader) for brief in briefing.briefs]
    with stream(JUDGED_COLUMNS) as batches:
        judge = partial(record_evidence, batches, size, index.mentions, terms, members, broader, workers, progress)
        evidence = stages.obtain(f"{part}/evidence", Evidence, judge, *depends, *members, *broader)

    progress("Ranking", 0, 1)
    profile = profile_corpus(documents, terms, index.mentions, content, evidence.studies)
    located = locate_verdicts(verdicts, terms, briefing, lexicon)
    discovery = discover(profile, evidence.items, briefing, located, settings.method, settings.seed)
    progress("Ranking", 1, 1)
    for name, stage in {"terms": terms, "briefing": briefing, "discovery": discovery}.items():
        stages.save(f"{part}/{name}", stage)
    return Study(corpus, index, content, terms, briefing, evidence, discovery)


def load_listing(folder: Path) -> Corpus:
    """A stored corpus without its text."""
    return load_stage(folder, Corpus, without_columns=_BULKY)
