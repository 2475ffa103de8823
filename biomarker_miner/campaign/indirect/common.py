"""What every indirect method needs of a run: its terms by name, a kept index, and documents to cite."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any
from weakref import WeakSet

import numpy as np
import pandas as pd

from biomarker_miner.campaign.runs import Run, cache_beside
from biomarker_miner.campaign.term_names import terms_named
from biomarker_miner.corpus.columns import title_of
from biomarker_miner.corpus.shards import BATCH_DOCUMENTS
from biomarker_miner.errors import InputError
from biomarker_miner.lexicon.diseases import did_you_mean
from biomarker_miner.records import Array
from biomarker_miner.storage import load_stage, read_manifest
from biomarker_miner.storage.cache import StageCache
from biomarker_miner.storage.revising import revise_run
from biomarker_miner.storage.stages import Stage, save_stage, stream_table

_READ_FROM: WeakSet[Run] = WeakSet()

_SUBTYPES_SHOWN = 5


def resolve_term(run: Run, name: str) -> Array:
    """The rows of the run's terms that a name or identifier means."""
    if rows := terms_named(run, [name])[name]:
        return np.array(rows)
    if concepts := run.lexicon.resolve(name):
        narrower = run.terms["name"][Subtypes(run).below(concepts)].head(_SUBTYPES_SHOWN)
        remedy = f" Ask for a subtype that they name: {'; '.join(narrower)}." if len(narrower) else ""
        raise InputError(f"The lexicon knows {name!r}, but no document of this run names it.{remedy}")
    raise InputError(f"This run has no term called {name!r}. {did_you_mean(run.lexicon.suggest(name))}".strip())


class Subtypes:
    """Finds a run's diseases in the lexicon once, for a caller that asks often."""

    def __init__(self, run: Run) -> None:
        terms, self._lexicon = run.terms, run.lexicon
        conditions = terms[terms["category"].isin(["disease", "phenotype"]) & terms["known"]]
        self._concepts = np.full(len(terms), -1)
        self._concepts[conditions.index] = run.lexicon.rows_of(conditions["concept_id"], conditions["form"])
        self._widens = (terms["category"] == "disease").to_numpy() & (self._concepts >= 0)

    def added_to(self, rows: Array) -> Array:
        concepts = self._concepts[rows[self._widens[rows]]].tolist()
        return np.union1d(rows, np.flatnonzero(self.below(concepts)) if concepts else rows)

    def below(self, concepts: list[int]) -> Array:
        """Whether each term is one of these conditions of the lexicon, or a subtype."""
        return np.isin(self._concepts, self._lexicon.with_subtypes(concepts))


def with_subtypes(run: Run, rows: Array) -> Array:
    """These terms, and the subtypes of those that are diseases."""
    return Subtypes(run).added_to(np.asarray(rows, int))


def kept_index(run: Run, name: str, kind: type[Stage], build: Callable[[], Stage]) -> Stage:
    """Built on first use. It is listed in the manifest once whole, so it goes when the run is replaced."""
    place = run.stages.relative_to(run.folder) / "indirect" / name
    if any(file.startswith(f"{place.as_posix()}/") for file in _current_files(run)):
        return load_stage(run.folder / place, kind)
    index = build()
    with revise_run(run.folder) as revision:
        _current_files(run)
        save_stage(revision.folder / place, index)
    return index


def _current_files(run: Run) -> dict[str, str]:
    files: dict[str, str] = read_manifest(run.folder)["files"]
    if _lasting_stages(files) != _lasting_stages(run.manifest["files"]):
        raise InputError(f"Another run has replaced {run.folder} since it was opened. Open it again.")
    return files


def _lasting_stages(files: dict[str, str]) -> list[str]:
    """With their checksums. Neither verdicts nor the indirect methods change these."""
    return [
        f"{file} {checksum}"
        for file, checksum in sorted(files.items())
        if file.startswith("stages/") and not {"indirect", "discovery"} & set(file.split("/"))
    ]


def cached_answer(run: Run, question: Sequence[str], kind: type[Stage], compute: Callable[[], Stage]) -> Stage:
    """An answer from the stage cache, if the run uses it. It must not depend on verdicts or on the ranking."""
    if not run.checked_settings.cache:
        return compute()
    cache, stages = StageCache(cache_beside(run.folder)), _lasting_stages(run.manifest["files"])
    key = cache.key(*question, run.stages.name, str(run.settings["seed"]), run.lexicon.version, *stages)
    if (answer := cache.load(key, kind)) is None:
        cache.save(key, answer := compute())
    return answer


def internal_ids(run: Run) -> set[str]:
    return set(run.metadata["id"].to_numpy()[~run.metadata["public"].to_numpy()])


def mark_internal(table: pd.DataFrame, internal: set[str], *columns: str) -> pd.DataFrame:
    """If the run has internal documents, add `internal_ids`: those that a row cites in these columns of lists."""
    if not internal:
        return table
    rows = zip(*(table[column] for column in columns), strict=True)
    cited = [[name for names in row for name in names if name in internal] for row in rows]
    return table.assign(internal_ids=pd.Series(cited, index=table.index, dtype=object))


def read_rows(run: Run, documents: Array, columns: list[str]) -> list[dict[str, Any]]:
    """A command reads once, and need not hold the whole corpus for that. A caller who comes back is served from it."""
    rows = np.asarray(documents, int)
    if run not in _READ_FROM and "corpus" not in vars(run):
        _READ_FROM.add(run)
        with suppress(OSError, ValueError, LookupError):  # loading the stage then reports the damage
            found = dict(_streamed(run, np.unique(rows), columns))
            return [found[row] for row in rows.tolist()]
    # Taking rows would first join the text's chunks, which copies the corpus.
    table = run.corpus.documents
    return [{name: table[name][row].as_py() for name in columns} for row in rows.tolist()]


def _streamed(run: Run, rows: Array, columns: list[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    first = 0
    for batch in stream_table(run.stages / "corpus", "documents", columns, BATCH_DOCUMENTS):
        here, rows = np.split(rows, [np.searchsorted(rows, first + len(batch))])
        yield from zip(here.tolist(), batch.take(here - first).to_pylist(), strict=True)
        first += len(batch)
        if not len(rows):
            return


def cite(run: Run, documents: Array) -> pd.DataFrame:
    """`id`, `year`, `source`, `internal` and `title`, in the order given."""
    rows = read_rows(run, documents, ["id", "year", "source", "public", "text", "title_end"])
    cited = [(row["id"], row["year"], row["source"], not row["public"], title_of(row)) for row in rows]
    return pd.DataFrame(cited, columns=["id", "year", "source", "internal", "title"]).astype({"year": "Int64"})
