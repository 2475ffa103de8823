"""Vocabulary files as their providers publish them, each read as a stream of records."""

from __future__ import annotations

import csv
import gzip
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import IO, Any, cast

from biomarker_miner.errors import InputError
from biomarker_miner.lexicon.compile.hgnc import NOT_GENES
from biomarker_miner.lexicon.extend.changes import LANGUAGE_CODES

SIGNATURES = {
    "MeSH": r"<(Descriptor|Supplemental)RecordSet",
    "HGNC": r'\A"?hgnc_id"?\t',
    "babelon": r"\A[^\n]*\btranslation_value\b",
    "OBO": r"(?m)^(format-version:|\[Term\])",
    "MRSTY": r"\AC\w{7}\|T\d{3}\|",
    "MRCONSO": r"\AC\w{7}\|[A-Z]{3}\|[PSps]\|",
    "MRREL": r"\AC\w{7}\|\w*\|\w*\|[A-Z]{2,3}\|C\w{7}\|",
}
_GENE_XREFS = {"NCBIGene": "entrez_id", "UniProt": "uniprot_ids", "ENSEMBL": "ensembl_gene_id"}
_OBO_CATEGORIES = {"MONDO": "disease", "DOID": "disease", "HP": "phenotype", "CHEBI": "chemical", "PR": "protein"}
_OBO_PREFIXES = {"MSH": "MESH", "MeSH": "MESH", "UMLS_CUI": "UMLS", "NCI": "NCIT"}
_IDENTIFYING = ("MESH:", "UMLS:", "MONDO:", "DOID:", "HP:", "CHEBI:", "NCIT:", "OMIM:", "Orphanet:", "EFO:", "HMDB:")
_OF_SPECIES = re.compile(r"(.+) (?:protein|microRNA|RNA), ([A-Za-z][a-z ].*)")
_SEMANTIC_TYPES = {
    "disease": "T019 T020 T037 T047 T048 T191",
    "phenotype": "T033 T046 T184 T190",
    "measurement": "T034 T059 T201",
    "protein": "T116 T126 T192",
    "chemical": "T109 T114 T121 T123 T125 T127 T131 T195 T196 T197",
}


@dataclass
class Record:
    id: str
    name: str = ""  # in English. A record without one can only add to a concept that exists.
    names: list[tuple[str, str, str]] = field(default_factory=list)  # text, language and standing
    category: str | None = None  # if None, that of what it is filed under
    symbol: str | None = None
    xrefs: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    filed_under: list[str] = field(default_factory=list)  # looser than is-a
    places: list[str] = field(default_factory=list)  # by which other records of the file refer to it
    skip: str = ""  # why it makes no new concept


def recognise(path: Path) -> str:
    with open_vocabulary(path) as file:
        start = file.read(20_000).decode("utf-8-sig", "replace")
    for kind, signature in SIGNATURES.items():
        if re.search(signature, start):
            return kind
    raise InputError(
        f"{path} is none of the formats that a lexicon is built from: HGNC's complete set, MeSH XML, OBO, "
        "UMLS's MRCONSO, MRSTY and MRREL, or babelon TSV. Give a table of your own names with --names."
    )


def open_vocabulary(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        is_zipped = file.read(2) == b"\x1f\x8b"
    return cast("IO[bytes]", gzip.open(path)) if is_zipped else path.open("rb")


def _lines(path: Path) -> Iterator[str]:
    with io.TextIOWrapper(open_vocabulary(path), encoding="utf-8-sig", newline="") as file:
        yield from file


def read_hgnc(path: Path) -> Iterator[Record]:
    for row in csv.DictReader(_lines(path), delimiter="\t"):
        if None in row.values():
            raise ValueError(f"the row of {row['hgnc_id']} is cut short")
        if row.get("status", "Approved") != "Approved":
            yield Record("", skip="withdrawn")
            continue
        names = [(row["symbol"], "en", "symbol")]
        if "pseudogene" not in row.get("locus_type", ""):
            names.append((row["name"], "en", "name"))
        for column in ("alias_symbol", "prev_symbol", "alias_name", "prev_name"):
            names += [(text.strip(' "'), "en", "alias") for text in row.get(column, "").split("|")]
        xrefs = [f"{kind}:{one}" for kind, key in _GENE_XREFS.items() for one in row.get(key, "").split("|") if one]
        skip = "no gene product" if row.get("locus_type") in NOT_GENES else ""
        yield Record(row["hgnc_id"], row["name"], names, "gene", row["symbol"], xrefs, skip=skip)


def read_babelon(path: Path) -> Iterator[Record]:
    for row in csv.DictReader(_lines(path), delimiter="\t", restval=""):
        language = LANGUAGE_CODES.get(row["translation_language"].lower().partition("-")[0])
        is_name = re.search("label|ExactSynonym", row["predicate_id"])
        if not language or not is_name or row.get("translation_status") == "NOT_TRANSLATED":
            yield Record("", skip="no translated name" if language else "another language")
        else:
            yield Record(row["subject_id"], names=[(row["translation_value"], language, "synonym")])


def read_obo(path: Path) -> Iterator[Record]:
    import fastobo

    with open_vocabulary(path) as file:
        try:
            frames = fastobo.iter(file, threads=1)
        except TypeError as error:  # fastobo's answer to any header that it cannot read
            raise ValueError("its header is not UTF-8 text") from error
        for frame in frames:
            if isinstance(frame, fastobo.term.TermFrame):
                yield _obo_term(frame)


def _obo_term(frame: Any) -> Record:
    record = Record(str(frame.id), category=_OBO_CATEGORIES.get(str(frame.id).partition(":")[0]))
    for clause in frame:
        match clause.raw_tag():
            case "is_obsolete" if clause.obsolete:
                return Record("", skip="obsolete")
            case "name":
                record.name = clause.name
                record.names.append((clause.name, "en", "name"))
            case "synonym" if clause.synonym.scope == "EXACT" and "obsolete" not in str(clause.synonym.type).lower():
                record.names.append((clause.synonym.desc, "en", "synonym"))
            case "is_a":
                record.parents.append(str(clause.term))
            case "xref":
                prefix, _, local = str(clause.xref.id).partition(":")
                if (curie := f"{_OBO_PREFIXES.get(prefix, prefix)}:{local}").startswith(_IDENTIFYING):
                    record.xrefs.append(curie)
    return record


def read_mesh(path: Path) -> Iterator[Record]:
    from lxml import etree

    with open_vocabulary(path) as file:
        tags = ("DescriptorRecord", "SupplementalRecord")
        for _, element in etree.iterparse(file, tag=tags, resolve_entities=False):
            records = element.getparent()
            yield _mesh_record(element, LANGUAGE_CODES.get(records.get("LanguageCode", "eng").lower()))
            element.clear()
            while element.getprevious() is not None:
                del records[0]


def _mesh_record(element: Any, language: str | None) -> Record:
    if language is None:
        return Record("", skip="another language")
    record = Record("MESH:" + (element.findtext("DescriptorUI") or element.findtext("SupplementalRecordUI", "")))
    heading = element.findtext("DescriptorName/String") or element.findtext("SupplementalRecordName/String") or ""
    terms = [(t.findtext("TermUI", ""), t.findtext("String", "")) for t in element.iterfind("ConceptList//Term")]
    if language != "en":
        # A translation may repeat NLM's English terms, whose identifiers start with T, and add "[English heading]".
        translated = [text for identifier, text in terms if not re.fullmatch(r"T\d+", identifier)]
        texts = [re.sub(r"(?<=.)\[.*\]$", "", heading).strip(), *translated]
        record.names = [(text, language, "synonym") for text in texts]
        return record
    spoken = [text for _, text in terms if ", " not in text]
    words = sorted(heading.replace(",", "").split())
    record.name = next((text for text in spoken if sorted(text.split()) == words), heading)
    record.names = [(record.name, "en", "name"), *((text, "en", "synonym") for text in spoken)]
    trees = [tree.text or "" for tree in element.iterfind("TreeNumberList/TreeNumber")]
    record.places = [f"TREE:{tree}" for tree in trees]
    record.parents = [f"TREE:{tree.rpartition('.')[0]}" for tree in trees if "." in tree]
    mapped = element.iterfind("HeadingMappedToList//DescriptorUI")
    record.filed_under = [f"MESH:{(identifier.text or '').lstrip('*')}" for identifier in mapped]
    if element.get("SCRClass") == "3" or any(re.match("C(?!23|10.597)|F03", tree) for tree in trees):
        record.category = "disease"
    elif trees and trees[0].startswith("D"):
        record.category = "protein" if trees[0].startswith(("D12.776", "D08")) else "chemical"
    if species := _OF_SPECIES.fullmatch(heading):
        record.skip = "a protein of one species that matches no human gene"
        record.xrefs = [f"SYMBOL:{species[1]}"] if species[2] == "human" else []
        record.name = ""
    return record


def read_umls(path: Path, types: Sequence[Path], relations: Sequence[Path]) -> Iterator[Record]:
    """MRCONSO has a row per name, in order of concept."""
    category_of_type = {kind: category for category, kinds in _SEMANTIC_TYPES.items() for kind in kinds.split()}
    categories: dict[str, str] = {}
    for row in _rrf(types, 6):
        if row[1] in category_of_type and categories.get(row[0]) != "protein":
            categories[row[0]] = category_of_type[row[1]]
    parents = defaultdict(list)
    for row in _rrf(relations, 16):
        # REL and RELA say what the second concept is to the first.
        if row[3] == "PAR" and row[7] == "inverse_isa" and row[14] in ("N", ""):
            parents[row[0]].append(f"UMLS:{row[4]}")
    for cui, rows in groupby(_rrf([path], 18), lambda row: row[0]):
        record = Record(f"UMLS:{cui}", category=categories.get(cui), parents=parents.get(cui, []))
        record.skip = "another semantic type" if types and not record.category else ""
        for row in rows:
            source, kind, code, text = row[11:15]
            if row[16] != "N" or not (language := LANGUAGE_CODES.get(row[1].lower())):
                continue
            is_preferred = language == "en" and (row[2], row[4], row[6]) == ("P", "PF", "Y")
            if is_preferred or (language == "en" and not record.name):
                record.name = text
            record.names.append((text, language, "name" if is_preferred else "synonym"))
            if source.startswith("MSH"):  # an entry term may be a narrower concept than its heading
                (record.xrefs if kind in ("MH", "NM") else record.filed_under).append(f"MESH:{code}")
            elif source in ("HGNC", "HPO") and ":" in code:
                record.xrefs.append(code)
        yield record


def _rrf(paths: Sequence[Path], columns: int) -> Iterator[list[str]]:
    for path in paths:
        for number, line in enumerate(_lines(path), 1):
            if len(row := line.split("|")) > columns:
                yield row
            elif line.strip():
                raise ValueError(f"line {number} of {path.name} has fewer than {columns} columns")
