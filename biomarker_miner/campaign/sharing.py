"""What a run with internal documents may show outside: the campaign again, on the public documents alone."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from biomarker_miner.campaign.briefing import Request
from biomarker_miner.campaign.judgements import merged_terms
from biomarker_miner.corpus import Corpus, Counts
from biomarker_miner.corpus.merging import without_private_abstracts
from biomarker_miner.corpus.sources import PUBLIC_SOURCES
from biomarker_miner.settings import Settings
from biomarker_miner.storage.verdicts import Verdict

SHAREABLE = "shareable"
CONFIDENTIAL_NOTICE = "CONFIDENTIAL: this run has internal documents."
# Settings are shown only if they are listed here, so that a new one stays private until someone decides otherwise.
_SHOWN_SETTINGS = ("diseases", "exclude", "method", "top", "until", "seed")
_DELETING_FILE = re.compile(r"(?<=^Deleted from PubMed) by .*", re.DOTALL)


def public_part(corpus: Corpus) -> Corpus:
    """The corpus as it would be had the internal documents never been read, with numbers for its files' names."""
    documents = without_private_abstracts(corpus.documents)
    public = documents.filter(documents["public"])
    origins = documents["origins"].combine_chunks().flatten()
    is_public = pc.is_in(origins.field("source"), pa.array({*PUBLIC_SOURCES, *public["source"].unique().to_pylist()}))
    public_origins = pc.and_(is_public, documents["public"].take(pc.list_parent_indices(documents["origins"])))
    # A rejected record may be private, unless every document of its file is public.
    files = origins.field("file")
    open_files = set(files.filter(public_origins).to_pylist()) - set(
        files.filter(pc.invert(public_origins)).to_pylist()
    )
    rejections = corpus.rejections.filter(pc.is_in(corpus.rejections["file"], pa.array(open_files, pa.string())))
    owners = pc.list_parent_indices(documents["origins"]).to_numpy()[public_origins.to_numpy()]
    offsets, copies = np.append(np.unique(owners, return_index=True)[1], len(owners)), len(owners)
    origins = origins.filter(public_origins.combine_chunks())
    names = origins.field("file").dictionary_encode()
    numbered = {name: f"file {number}" for number, name in enumerate(names.dictionary.to_pylist(), 1)}
    unnamed = pa.array(numbered.values(), pa.string()).take(names.indices)
    origins = pa.StructArray.from_arrays([unnamed, *origins.flatten()[1:]], fields=list(origins.type))
    kept = pa.ListArray.from_arrays(offsets.astype(np.int32), origins)
    public = public.set_column(public.column_names.index("origins"), "origins", kept)
    ids = [_without_file_name(id_, numbered) for id_ in public["id"].to_pylist()]
    public = public.set_column(public.column_names.index("id"), "id", pa.array(ids, pa.string()))
    rows = [
        row | {"file": numbered[row["file"]], "reason": _DELETING_FILE.sub(".", row["reason"])}
        for row in rejections.to_pylist()
    ]
    rejections = pa.Table.from_pylist(rows, rejections.schema)
    counts = Counts(copies + len(rejections), len(public), copies - len(public), len(rejections))
    return Corpus(public, counts, rejections, ())


def _without_file_name(document_id: str, numbered: dict[str, str]) -> str:
    """A record without an id of its own is known by its file and line."""
    file, _, record = document_id.rpartition(":")
    return f"{numbered[file]}:{record}" if file in numbered else document_id


def public_request(request: Request) -> Request:
    """The request without the targets, and without the names of the user's files or their own names for a disease."""
    references, known = request.references, request.known
    origin = references.origin if references.shipped else "the campaign's own reference set"
    return replace(
        request,
        references=replace(references, origin=origin),
        known=known[~known["by_target"]],
        vocabularies=request.vocabularies and "one of the campaign's vocabularies",
        targets=[],
        shareable=True,
    )


def without_remarks(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The verdicts without what the reviewers wrote, and without their names."""
    duplicates = merged_terms(verdicts)  # without their merge, these would pass to the concept that they join
    shown = (v for v in verdicts if v.verdict and (v.concept_id, v.form) not in duplicates)
    return [replace(v, reviewer="", comment="", wrong_match="", merge_into="") for v in shown]


def public_settings(settings: Settings) -> dict[str, Any]:
    return settings.model_dump(mode="json", include=set(_SHOWN_SETTINGS))
