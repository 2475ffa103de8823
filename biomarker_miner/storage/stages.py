"""Saving a stage's result as Parquet, `.npy` and JSON, and loading it again. Nothing is pickled."""

from __future__ import annotations

import json
import sys
from collections.abc import Collection, Generator, Sequence
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from biomarker_miner.errors import InputError

Stage = TypeVar("Stage")

_LAYOUT = "stage.json"
_ROW_GROUP = 20_000
_MOST_LABELS = 1000  # each row group repeats them, so the order of more, such as sentences, is not kept
_SPARSE_PARTS = ("data", "indices", "indptr")


def save_stage(folder: Path, stage: object) -> None:
    """Save a value in a folder of its own, with a file per array or table, named after its field.

    The value is a NumPy array, a SciPy sparse array, a DataFrame, an Arrow table or a scalar, or a dataclass, list,
    tuple or dict of such values. Lists inside a DataFrame's cells come back as arrays.
    """
    folder.mkdir(parents=True, exist_ok=True)
    layout = _save(stage, folder, "")
    (folder / _LAYOUT).write_text(json.dumps(layout), encoding="utf-8")


def load_stage(folder: Path, kind: type[Stage], without_columns: Collection[str] = ()) -> Stage:
    """Load the value of type `kind` that `save_stage` put in `folder`, less some columns of its Arrow tables."""
    try:
        layout = json.loads((folder / _LAYOUT).read_bytes())
        stage = _load(layout, folder, "", kind, without_columns)
        if not isinstance(stage, kind):
            raise TypeError(f"it holds {type(stage).__name__}, not {kind.__name__}")
    except (OSError, EOFError, ValueError, LookupError, TypeError, AttributeError, ImportError) as error:
        raise InputError(f"{folder} is missing or damaged ({error}). Run the campaign again.") from error
    return stage


def stream_table(folder: Path, name: str, columns: Sequence[str], rows: int) -> Generator[pa.RecordBatch, None, None]:
    """Some columns of the Arrow table in a stage's field `name`, so many rows at a time."""
    with pq.ParquetFile(_file(folder, name, "parquet"), pre_buffer=False) as file:
        yield from file.iter_batches(rows, columns=list(columns), use_threads=False)


def _save(value: Any, folder: Path, name: str) -> Any:
    """Write the value's files, and return its entry in the layout: a scalar itself, or a dict with its `kind`."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind in "OUT":
        _write_table(pa.table({"value": pa.array(value.ravel().tolist(), from_pandas=True)}), folder, name)
        dtype = value.dtype.str if value.dtype.kind == "U" else value.dtype.kind
        return {"kind": "objects", "dtype": dtype, "shape": value.shape}
    if isinstance(value, np.ndarray):
        with _file(folder, name, "npy").open("wb") as file:
            # Given a real file, NumPy reports a full disk without its error number.
            np.save(SimpleNamespace(write=file.write), value, allow_pickle=False)
        return {"kind": "array"}
    if isinstance(value, pd.DataFrame):
        _write_table(pa.Table.from_pandas(value), folder, name)
        return {"kind": "frame"}
    if isinstance(value, pa.Table):
        _write_table(value, folder, name)
        return {"kind": "table"}
    if sparse.issparse(value):
        rows = value.tocsr()
        for part in _SPARSE_PARTS:
            _save(getattr(rows, part), folder, _inside(name, part))
        return {"kind": "sparse", "format": value.format, "shape": [int(size) for size in value.shape]}
    if is_dataclass(value):
        saved = {f.name: _save(getattr(value, f.name), folder, _inside(name, f.name)) for f in fields(value) if f.init}
        return {"kind": "record", "class": type(value).__name__, "fields": saved}
    if isinstance(value, dict):
        return {"kind": "dict", "items": _save(list(value.items()), folder, name)}
    if isinstance(value, list | tuple):
        items = [_save(item, folder, _inside(name, number)) for number, item in enumerate(value)]
        return {"kind": "list" if isinstance(value, list) else "tuple", "items": items}
    raise TypeError(f"Cannot save {name or 'a stage'} of type {type(value).__name__}.")


def _load(entry: Any, folder: Path, name: str, owner: type, without: Collection[str]) -> Any:
    if not isinstance(entry, dict):
        return entry

    def part(key: str | int, inner: Any) -> Any:
        return _load(inner, folder, _inside(name, key), owner, without)

    match entry["kind"]:
        case "objects":
            values = _read_table(folder, name)["value"].to_pylist()
            return np.fromiter(values, object, len(values)).astype(entry["dtype"]).reshape(entry["shape"])
        case "array":
            return np.load(_file(folder, name, "npy"), allow_pickle=False)
        case "frame":
            return _read_table(folder, name).to_pandas()
        case "table":
            return _read_table(folder, name, without)
        case "sparse":
            parts = tuple(part(key, {"kind": "array"}) for key in _SPARSE_PARTS)
            return sparse.csr_array(parts, shape=tuple(entry["shape"])).asformat(entry["format"])
        case "record":
            owner = _record_class(entry["class"], owner)
            return owner(**{key: part(key, inner) for key, inner in entry["fields"].items()})
        case "dict":
            return dict(_load(entry["items"], folder, name, owner, without))
        case "list" | "tuple":
            items = [part(number, inner) for number, inner in enumerate(entry["items"])]
            return items if entry["kind"] == "list" else tuple(items)
    raise ValueError(f"unknown kind of value {entry['kind']!r}")


def _record_class(name: str, owner: type) -> type:
    """The dataclass that its owner's module knows by this name. Stored runs so survive a move between modules."""
    found = getattr(sys.modules[owner.__module__], name, None)
    if not (isinstance(found, type) and is_dataclass(found)):
        raise TypeError(f"{name} is not a stage")
    return found


def _inside(name: str, part: str | int) -> str:
    return f"{name}.{part}" if name else str(part)


def _file(folder: Path, name: str, extension: str) -> Path:
    if Path(name).name != name:
        raise ValueError(f"{name!r} is not a field's name")
    return folder / f"{name or 'data'}.{extension}"


def _write_table(table: pa.Table, folder: Path, name: str) -> None:
    # Dictionaries and statistics cost time on abstracts and gain nothing there. But only a dictionary keeps the order
    # of a column's labels, which decides ties.
    labelled = [title for title, column in zip(table.column_names, table.columns, strict=True) if _has_labels(column)]
    with (
        _file(folder, name, "parquet").open("wb") as file,
        pq.ParquetWriter(
            file, table.schema, compression="lz4", use_dictionary=labelled, write_statistics=False
        ) as writer,
    ):
        for first in range(0, max(len(table), 1), _ROW_GROUP):
            # Pages end where chunks do, so a table from the cache would give other bytes than a fresh one.
            writer.write_table(table.slice(first, _ROW_GROUP).combine_chunks())


def _has_labels(column: pa.ChunkedArray) -> bool:
    return pa.types.is_dictionary(column.type) and all(len(chunk.dictionary) <= _MOST_LABELS for chunk in column.chunks)


def _read_table(folder: Path, name: str, without: Collection[str] = ()) -> pa.Table:
    with pq.ParquetFile(_file(folder, name, "parquet")) as file:
        return file.read([column for column in file.schema_arrow.names if column not in without])
