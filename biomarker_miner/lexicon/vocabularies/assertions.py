"""From the cells of any layout to terms, objects and their identifiers."""

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import pandas as pd

from biomarker_miner.corpus.tables import ERROR_REMEDY, is_error
from biomarker_miner.errors import InputError
from biomarker_miner.lexicon.reference_sets import DATE_OR_NUMBER
from biomarker_miner.lexicon.vocabularies.entries import curies, each_distinct
from biomarker_miner.lexicon.vocabularies.layouts import OWN_TABLE, Layout

_FAULTS_SHOWN = 10


def assertions(path: Path, layout: Layout, rows: pd.DataFrame) -> pd.DataFrame:
    rows = layout.prepare(rows).reset_index(drop=True)
    blank = pd.Series("", index=rows.index, dtype="string")
    found = pd.DataFrame(
        {role: rows.get(role, blank) for role in ("term", "object", "source", "synonyms")}, dtype="string"
    )
    _refuse_dates(
        path, rows[each_distinct(found["term"], lambda term: bool(DATE_OR_NUMBER.fullmatch(term))).astype(bool)]
    )
    errors = rows[each_distinct(found["term"], is_error).astype(bool)]
    _refuse(path, (f"{_place(row['place'])} {ERROR_REMEDY}" for row in errors.to_dict("records")))
    for name, target in (("term", "identifiers"), ("object", "object_identifiers")):
        joined = blank
        roles = [role for role in rows if role.partition(":")[0] == target]
        for role in roles:
            joined = (
                joined
                + "|"
                + each_distinct(rows[role], partial(curies, prefix=role.partition(":")[2])).astype("string")
            )
        found[target] = joined.str.strip("|")
        # Without a name, an identifier stands in for it, or else whatever was written in its place.
        for other in (found[target].str.replace(r"\|.*", "", regex=True), *(rows[role] for role in roles)):
            found[name] = found[name].mask(found[name] == "", other)
    if "object" in rows and (found["object"] != "").any():
        unplaced = (found["object"] == "") & (found["term"] != "")
        if layout is OWN_TABLE:
            _refuse(path, (f"{_place(at)}: the disease is missing. Fill it in." for at in rows["place"][unplaced]))
        found = found[~unplaced]
    found["synonyms"] = found["synonyms"].str.replace(r";|, |,(?=[A-Z]{2})", "|", regex=True)
    if "year" in rows:
        found["year"] = each_distinct(rows["year"], _year)
    return found


def _year(text: str) -> int | None:
    text = re.sub(r"^(\d)\W(\d{3})$", r"\1\2", text)  # formatted with a thousands separator
    found = re.search(r"(?<!\d)(1[89]|20)\d\d(?=(\d{4})?(?!\d))", text)
    return int(found[0]) if found else None


def _refuse_dates(path: Path, rows: pd.DataFrame) -> None:
    _refuse(
        path,
        (
            f'{_place(row["place"])}: the term "{row["term"]}" is a date or a number, which is what Excel makes of '
            'symbols such as SEPT2. Format the column as text and type the name again, or head numbers "Entrez ID".'
            for row in rows.to_dict("records")
        ),
    )


def _place(place: object) -> str:
    return place if isinstance(place, str) else f"line {place}"


def _refuse(path: Path, problems: Iterable[str]) -> None:
    if faults := list(problems):
        more = [f"… and {len(faults) - _FAULTS_SHOWN} more."] if len(faults) > _FAULTS_SHOWN else []
        raise InputError("\n  ".join([f"The vocabulary {path} cannot be used:", *faults[:_FAULTS_SHOWN], *more]))
