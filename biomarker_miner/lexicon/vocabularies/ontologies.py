"""Vocabularies of concepts and relations: OBO, GO annotations and UMLS."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import pandas as pd

from biomarker_miner.errors import InputError
from biomarker_miner.lexicon.extend.formats import Record, read_obo
from biomarker_miner.lexicon.vocabularies.downloads import CHUNK_ROWS
from biomarker_miner.lexicon.vocabularies.entries import curie, each_distinct

_GAF_COLUMNS = {0: "database", 1: "accession", 2: "object", 3: "qualifier", 4: "id", 6: "evidence", 13: "date"}


def read_ontology(path: Path) -> pd.DataFrame:
    """Terms by identifier, with their parents."""
    records = [record for record in read_obo(path) if record.name]
    rows = [(record.id, record.name, _identifiers(record), _synonyms(record), record.parents) for record in records]
    return pd.DataFrame(rows, columns=["id", "term", "identifiers", "synonyms", "parents"]).set_index("id")


def _identifiers(record: Record) -> str:
    return "|".join(map(curie, [record.id, *record.xrefs]))


def _synonyms(record: Record) -> str:
    return "|".join(text for text, _, _ in record.names if text != record.name)


def _chunks(
    file: IO[bytes], separator: str, columns: dict[int, str], always_filled: int, skip: int = 0
) -> Iterator[pd.DataFrame]:
    """pandas pads a row that is cut short, which shows in a late column that the format never leaves empty."""
    for chunk in pd.read_csv(
        file,
        sep=separator,
        header=None,
        usecols=list(columns),
        skiprows=skip,
        dtype=str,
        na_filter=False,
        quoting=csv.QUOTE_NONE,
        chunksize=CHUNK_ROWS,
    ):
        if set(chunk.columns) != set(columns):
            raise ValueError("its first row has too few columns")
        if len(cut := chunk.index[(chunk[always_filled] == "") & ~chunk[0].str.startswith("!")]):
            raise ValueError(f"row {cut[0] + 1:,} has too few columns")
        yield chunk


def read_annotations(file: IO[bytes], start: str, ontologies: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Each gene's GO terms, and as secondary relations the direct parents of those."""
    skip = next(number for number, line in enumerate(start.splitlines()) if line.strip() and line[0] != "!")
    rows = pd.concat(_chunks(file, "\t", _GAF_COLUMNS, 6, skip)).rename(columns=_GAF_COLUMNS)
    # ND marks that nothing is known of a gene.
    rows = rows[~rows["qualifier"].str.contains("NOT") & (rows["evidence"] != "ND") & rows["id"].str.startswith("GO:")]
    rows = rows.assign(
        object_identifiers=each_distinct(rows["database"] + ":" + rows["accession"], curie),
        year=pd.to_numeric(rows["date"].str.extract(r"^([0-9]{4})", expand=False), errors="coerce"),
        source="GO primary",
    )
    if not ontologies:
        return rows.assign(term=rows["id"], identifiers=rows["id"])
    terms = pd.concat(ontologies)
    terms = terms[~terms.index.duplicated()]
    secondary = rows.join(terms["parents"].explode().dropna(), on="id", how="inner")
    secondary = secondary.assign(id=secondary["parents"], source="GO secondary")
    pairs = pd.MultiIndex.from_frame(secondary[["object", "id"]])
    secondary = secondary[~pairs.isin(pd.MultiIndex.from_frame(rows[["object", "id"]]))]
    rows = pd.concat([rows, secondary], ignore_index=True).join(terms.drop(columns="parents"), on="id")
    return rows.fillna({"term": rows["id"], "identifiers": rows["id"]})


def read_umls_concepts(file: IO[bytes]) -> pd.DataFrame:
    """MRCONSO's concepts by CUI, with their English names that are not suppressed."""
    columns = {0: "cui", 1: "language", 2: "ts", 4: "stt", 6: "ispref", 11: "sab", 12: "tty", 13: "code", 14: "term"}
    parts = []
    for chunk in _chunks(file, "|", columns | {16: ""}, 16):
        rows = chunk[(chunk[1] == "ENG") & (chunk[16] == "N")].rename(columns=columns)
        is_heading = (rows["sab"] == "MSH") & rows["tty"].isin(["MH", "NM"])
        codes = rows["code"].where(rows["sab"].isin(["HGNC", "HPO", "GO"]), "").mask(is_heading, "MESH:" + rows["code"])
        is_preferred = (rows["ts"] == "P") & (rows["stt"] == "PF") & (rows["ispref"] == "Y")
        parts.append(rows[["cui", "term"]].assign(code=codes, preferred=is_preferred))
    names = pd.concat(parts).sort_values("preferred", ascending=False, kind="stable")
    distinct = names.drop_duplicates(["cui", "term"])
    is_synonym = distinct.duplicated("cui")
    concepts = distinct[~is_synonym].set_index("cui")[["term"]]
    codes = _joined(names[names["code"].str.contains(":")].drop_duplicates(["cui", "code"]), "code")
    concepts["identifiers"] = "UMLS:" + concepts.index + "|" + codes.reindex(concepts.index, fill_value="")
    return concepts.assign(synonyms=_joined(distinct[is_synonym], "term"))


def _joined(rows: pd.DataFrame, column: str) -> pd.Series:
    import pyarrow as pa
    import pyarrow.compute as pc

    table = pa.table({name: pa.array(rows[name]).cast(pa.string()) for name in ("cui", column)})
    lists = table.group_by("cui", use_threads=False).aggregate([(column, "list")])
    return pc.binary_join(lists[f"{column}_list"], "|").to_pandas().set_axis(lists["cui"].to_pandas())


def read_umls_relations(path: Path, file: IO[bytes], concepts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The related (RO), narrower (RN) and broader (RB) concepts of each concept, both ways round."""
    if not concepts:
        raise InputError(f"{path} is UMLS's MRREL, which holds no names. Give MRCONSO beside it.")
    columns = {0: "first", 3: "kind", 4: "second", 10: "source", 14: "suppressed"}
    parts = []
    for chunk in _chunks(file, "|", columns, 10):
        kept = chunk[3].isin(["RO", "RN", "RB"]) & chunk[14].isin(["N", ""]) & (chunk[0] != chunk[4])
        parts.append(chunk.loc[kept, [0, 4, 10]].rename(columns=columns).drop_duplicates())
    pairs = pd.concat(parts)
    pairs = pd.concat([pairs, pairs.rename(columns={"first": "second", "second": "first"})]).drop_duplicates()
    terms = pd.concat(concepts)
    objects = terms[["term", "identifiers"]].set_axis(["object", "object_identifiers"], axis="columns")
    return pairs.join(terms, on="second", how="inner").join(objects, on="first", how="inner").reset_index(drop=True)
