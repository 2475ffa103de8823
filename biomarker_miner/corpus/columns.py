"""Documents as Arrow columns. Each text is held once; offsets count characters and mark its parts."""

from itertools import accumulate
from operator import attrgetter
from typing import Any

import orjson
import pyarrow as pa
from pyarrow import json as arrow_json

from biomarker_miner.corpus.passages import passages_of
from biomarker_miner.records import Document

_LONGEST_ABSTRACT = 12_000  # characters; more is a whole text in an abstract's column
_LONGEST_PARSED = 900_000  # bytes; Arrow's JSON parser refuses a line of over a million
_TEXTS = pa.list_(pa.string())
_COPIED = {
    "id": pa.string(),
    "year": pa.int16(),
    "source": pa.string(),
    "registry": pa.string(),
    "version": pa.int16(),
    "doi": pa.string(),
    "language": pa.string(),
    "retracted": pa.bool_(),
    "notice": pa.bool_(),
    "retracts": _TEXTS,
    "conditions": _TEXTS,
    "mesh": _TEXTS,
    "publication_types": _TEXTS,
}
_COMPUTED = {
    "text": pa.large_string(),
    "title_end": pa.int32(),
    "abstract_end": pa.int32(),
    "outcomes_end": pa.int32(),
    "sections": pa.list_(pa.struct({"label": pa.string(), "start": pa.int32(), "end": pa.int32()})),
    "body_start": pa.int32(),  # the body comes last
    "passages": pa.list_(pa.struct({"place": pa.string(), "start": pa.int32()})),  # none in an abstract or a trial
    "public": pa.bool_(),
    "title_source": pa.string(),  # only where a public record's title stands above a private copy's abstract
    "origins": pa.list_(pa.struct({"file": pa.string(), "record": pa.int32(), "source": pa.string()})),
}
_copied_fields = attrgetter(*_COPIED)
DOCUMENTS = pa.schema(_COPIED | _COMPUTED)
REJECTIONS = pa.schema({"file": pa.string(), "record": pa.int32(), "id": pa.string(), "reason": pa.string()})


def document_row(document: Document, public: bool, file: str, record: int) -> bytes:
    """A document laid out by `DOCUMENTS`, as a line for `document_batches`."""
    row = dict(zip(_COPIED, _copied_fields(document), strict=True))
    passages = []
    if len(document.abstract) > _LONGEST_ABSTRACT and not (
        document.registry or document.sections or document.conditions
    ):
        parts = list(passages_of(document.abstract.split("\n")))
        document.abstract = "\n".join(parts)
        passages = _placed([("", part) for part in parts], len(document.title))[1:]
    text = f"{document.title}\n{document.abstract}" if document.abstract else document.title
    row["title_end"], row["abstract_end"] = len(document.title), len(text)
    text = "\n".join([text, *document.outcomes])
    row["outcomes_end"], row["text"] = len(text), "\n".join([text, *document.conditions])
    row["body_start"], row["passages"] = len(row["text"]), passages
    if document.body:
        passages += _placed(document.body, len(row["text"]))
        row["text"] = "\n".join([row["text"], *(passage for _, passage in document.body)])
        if not document.abstract:
            passages[0]["start"] = 0  # the title belongs to what follows it
    shift = len(document.title) + 1
    row["sections"] = [
        {"label": label, "start": shift + start, "end": shift + end} for label, start, end in document.sections
    ]
    row["public"], row["origins"] = public, [{"file": file, "record": record, "source": document.source}]
    return orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)


def _placed(passages: list[tuple[str, str]], after: int) -> list[dict[str, Any]]:
    starts = accumulate((len(text) + 1 for _, text in passages), initial=after + 1)
    return [{"place": place, "start": start} for (place, _), start in zip(passages, starts, strict=False)]


def document_batches(rows: bytes | bytearray) -> list[pa.RecordBatch]:
    """Rows reach Arrow as JSON because its constructors import pandas, which costs each worker most of a second."""
    lines = rows.split(b"\n")[:-1]
    if max(map(len, lines)) >= _LONGEST_PARSED:
        return [pa.RecordBatch.from_pylist(list(map(orjson.loads, lines)), DOCUMENTS)]
    table = arrow_json.read_json(
        pa.BufferReader(rows),
        arrow_json.ReadOptions(use_threads=False, block_size=len(rows)),
        arrow_json.ParseOptions(explicit_schema=DOCUMENTS),
    )
    return list(table.to_batches())


def is_confidential(documents: pa.Table) -> bool:
    return not documents["public"].to_numpy().all()


def title_of(row: dict[str, Any]) -> str:
    return str(row["text"][: row["title_end"]])


def abstract_of(row: dict[str, Any]) -> str:
    return str(row["text"][row["title_end"] + 1 : row["abstract_end"]])


def outcomes_of(row: dict[str, Any]) -> list[str]:
    return str(row["text"][row["abstract_end"] : row["outcomes_end"]]).split("\n")[1:]
