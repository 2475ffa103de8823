"""Reading a table of triples, or SemMedDB's PREDICATION table."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from biomarker_miner.corpus.tables import TableRow, read_table
from biomarker_miner.errors import InputError
from biomarker_miner.indirect.predications.semmeddb import read_dump

_REQUIRED = {
    "subject": ["subject name", "head", "source"],
    "predicate": ["relation", "relationship"],
    "object": ["object name", "tail", "target"],
}
_OPTIONAL = {
    "subject_id": ["subject cui"],
    "object_id": ["object cui"],
    "subject_category": ["subject semtype", "subject type"],
    "object_category": ["object semtype", "object type"],
    "subject_novelty": [],
    "object_novelty": [],
    "document": ["pmid", "document id"],
    "sentence": [],
}
_WHOLE = re.compile(r"^(\d+)\.0$")  # a PMID as pandas writes it if another is missing


def read_triples(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The concepts and the statements. A row without a document is its own.

    Negated predications are left out, and those of a concept that SemMedDB marks as generic, such as "Patients".
    """
    rows = _rows(path)
    table = pd.DataFrame([row.cells for row in rows], columns=[*_REQUIRED, *_OPTIONAL], dtype="str").fillna("")
    for end in ("subject", "object"):
        # SemMedDB lists a concept's genes after it, as in "C1414968|2597", in some rows and not in others.
        if (listing := table[f"{end}_id"].str.match(r"C\d{7}\|")).any():
            for column in (end, f"{end}_id"):
                table[column] = table[column].mask(listing, table[column].str.replace(r"\|.*", "", regex=True))
        table[end] = table[end].mask(table[end] == "", table[f"{end}_id"])
    for column in _REQUIRED:
        if len(empty := np.flatnonzero(table[column] == "")):
            raise InputError(f"{path}, {rows[empty[0]].place(column)}: the {column} is empty. Fill or remove the row.")
    table["id"] = [_WHOLE.sub(r"\1", row["document"]) or row.place("subject") for row in rows]
    table["predicate"] = table["predicate"].map({name: predicate_key(name) for name in table["predicate"].unique()})
    generic = (table[["subject_novelty", "object_novelty"]].apply(pd.to_numeric, errors="coerce") == 0).any(axis=1)
    table = table[~generic & ~table["predicate"].str.startswith("neg_")].reset_index(drop=True)
    if table.empty:
        raise InputError(f"{path} has no affirmed predication. Give rows of subject, predicate and object.")
    columns = ["name", "concept_id", "category"]
    sides = [table[[end, f"{end}_id", f"{end}_category"]].set_axis(columns, axis=1) for end in ("subject", "object")]
    ends = pd.concat(sides, ignore_index=True)
    ends["concept_id"] = ends["concept_id"].mask(ends["concept_id"] == "", ends["name"].str.casefold())
    codes, _ = pd.factorize(ends["concept_id"], sort=True)
    # Rows may differ on a concept's name and category, as SemMedDB's do on its semantic type. The commonest counts.
    readings = ends.groupby(columns).size().sort_values(ascending=False, kind="stable").reset_index()[columns]
    concepts = readings.drop_duplicates("concept_id").sort_values("concept_id", ignore_index=True)
    typed = concepts["concept_id"].str.extract(r"^(.+?)::", expand=False).fillna("")  # as in "Gene::552"
    concepts["category"] = concepts["category"].mask(concepts["category"] == "", typed).str.casefold()
    statements = table[["predicate", "id", "sentence"]].assign(
        subject=codes[: len(table)], object=codes[len(table) :], document=pd.factorize(table["id"])[0]
    )
    return concepts, statements


def _rows(path: Path) -> list[TableRow]:
    try:
        return read_table(path, _REQUIRED, _OPTIONAL)
    except InputError:
        if rows := read_dump(path):
            return rows
        raise


def predicate_key(name: str) -> str:
    return "_".join(name.casefold().replace("-", " ").split())
