"""BioC, in XML and JSON. The `bioc` package is not used: it expands entities, and rejects PubTator 3's JSON."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from lxml.etree import _Element as Element

from biomarker_miner.corpus.fields import doi_in, year_in
from biomarker_miner.corpus.readers.base import Entry, Reader
from biomarker_miner.corpus.readers.blocks import Block, body_of, one_line
from biomarker_miner.corpus.readers.jats import add_abstract, public_id
from biomarker_miner.corpus.readers.limits import MB, whole
from biomarker_miner.corpus.readers.trees import Markup, opening, records
from biomarker_miner.corpus.sources import could_be_pmids
from biomarker_miner.records import Document

_TEXT = Markup(frozenset(), frozenset(), frozenset())
_SKIPPED = frozenset({"REF", "ACK_FUND", "AUTH_CONT", "COMP_INT", "REVIEW_INFO"})
_SPACE = re.compile(r"\s*")


def recognises_xml(head: bytes) -> bool:
    text = opening(head)
    return bool(re.match(r"<collection[\s>]", text) and re.search(r"<passage[\s>]", text))


def recognises_json(head: bytes) -> bool:
    text = opening(head)
    has_keys = all(re.search(rf'"{key}"\s*:', text) for key in ("passages", "infons", "offset"))
    return text.startswith(("{", "[")) and has_keys


def read_xml(stream: IO[bytes]) -> Iterator[Entry]:
    source = ""
    for number, element in enumerate(records(stream, "document"), 1):
        if number == 1:  # it precedes the documents, and a search passes all that were read
            source = element.getroottree().findtext("source") or ""
        passages = [
            {"infons": _infons(passage), "text": " ".join(map(_TEXT.line, passage.xpath("text|sentence/text")))}
            for passage in element.iterchildren("passage")
        ]
        record = {"id": element.findtext("id"), "infons": _infons(element), "passages": passages}
        yield number, _document(record, source)


def read_json(stream: IO[bytes]) -> Iterator[Entry]:
    """Services send a collection, a list of them, or one document after another."""
    content = whole(stream, 1000 * MB, "BioC JSON")
    text, values, at = content.decode(json.detect_encoding(content)), [], 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        value, at = json.JSONDecoder().raw_decode(text, space.end())
        values.append(value)
    yield from enumerate(_documents(values, ""), 1)


def _documents(values: list[Any], source: str) -> Iterator[Document]:
    for value in values:
        if isinstance(value, list):
            yield from _documents(value, source)
        elif "passages" in value:
            yield _document(value, source)
        elif "PubTator3" in value:
            yield from _documents(value["PubTator3"], "PubTator")
        else:
            yield from _documents(value["documents"], value.get("source") or "")


def _infons(element: Element) -> dict[str, str]:
    return {infon.get("key"): infon.text or "" for infon in element.iterchildren("infon")}


def _document(record: dict[str, Any], source: str) -> Document:
    passages = record["passages"]
    about = (record.get("infons") or {}) | (passages[0].get("infons") or {} if passages else {})
    own, source = str(record.get("id") or "").strip(), source.strip().casefold()
    # PubTator also annotates people's own texts, under their own numbers.
    is_pmid = source == "pubmed" or (source == "pubtator" and could_be_pmids([own]))
    pmid = about.get("article-id_pmid") or record.get("pmid") or (own if is_pmid else "")
    document = Document(
        id=public_id(str(pmid), str(about.get("article-id_pmc") or (own if source == "pmc" else ""))) or own,
        title="",
        year=year_in(str(about.get("year") or record.get("date"))),
        doi=doi_in(about.get("article-id_doi") or ""),
    )
    abstract: list[Block] = []
    body: list[Block] = []
    place = None
    for passage in passages:
        infons = passage.get("infons") or {}
        kind, section = str(infons.get("type")).casefold(), str(infons.get("section_type")).upper()
        text = one_line(passage.get("text") or " ".join(part["text"] for part in passage.get("sentences") or []))
        if kind in ("title", "front") and not (document.title or abstract or body):
            document.title = text
        elif kind.startswith("abstract") or section == "ABSTRACT":
            abstract.append(Block(text, "title" in kind))
        elif kind != "ref" and section not in _SKIPPED:
            place = text if kind in ("title", "title_1") else place
            body.append(
                Block(text, kind.startswith("title"), {"FIG": "Figures", "TABLE": "Tables"}.get(section, place))
            )
    add_abstract(document, abstract)
    document.body = body_of(body)
    return document


XML_READER = Reader("BioC XML", recognises_xml, read_xml)
JSON_READER = Reader("BioC JSON", recognises_json, read_json)
