"""Taking a reviewer's entries from a workbook into the verdict log."""

from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from biomarker_miner.campaign.entries import Comparison, fingerprint, plain
from biomarker_miner.campaign.judgements import KEYS, Key, Said, by_candidate, consensus, locate_verdicts
from biomarker_miner.campaign.reranking import rerank
from biomarker_miner.campaign.runs import Run, as_run
from biomarker_miner.errors import InputError
from biomarker_miner.export.returned import ENTRIES, Cell, Row, returned_rows
from biomarker_miner.lexicon.diseases import did_you_mean
from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.storage.verdicts import CHOICES, Verdict

_LISTED = 30  # faults or addresses in one message
_NAMING = ["name", "concept_id", "form"]


@dataclass(frozen=True)
class Curation:
    imported: pd.DataFrame  # a row per candidate whose entries changed, with all that the reviewer now says of it
    run: Run  # ranked with them
    notices: list[str]


def curate(run: Run | Path | str, workbook: Path | str, reviewer: str) -> Curation:
    """Log the cells that the reviewer changed, and rank again. If one cannot be read, nothing is imported."""
    run, path, reviewer = as_run(run), Path(workbook), " ".join(reviewer.split())
    if not reviewer:
        raise InputError("The reviewer's name is empty. Say whose verdicts these are.")
    if not path.is_file():
        raise InputError(f"{path} is no file. Name the workbook that holds the verdicts.")
    content = path.read_bytes()
    returned, newest = returned_rows(content, str(path)), Run(run.folder).workbook
    is_newest = newest.exists() and path.samefile(newest)
    comparison = Comparison(reviewer, str(path.resolve()), fingerprint(content), is_newest)
    with run.log.editing():
        table, kept = _import_rows(run, returned, comparison, path)
    notices = _notices(run, comparison, kept) + _correction_notices(table, run.lexicon)
    return Curation(table.astype({"relevance": "Int64"}), run if _is_current(run) else rerank(run), notices)


def _import_rows(run: Run, returned: list[Row], comparison: Comparison, path: Path) -> tuple[pd.DataFrame, list[str]]:
    """What changed in the log, and the addresses of empty cells whose verdicts stand."""
    reviewer = comparison.reviewer
    lines = run.log.history()
    terms = _with_vanished_terms(run, lines)
    logged = locate_verdicts(lines, terms, run.briefing, run.lexicon)
    candidates = pd.concat([run.discovery.candidates[KEYS], logged[KEYS]]).drop_duplicates()
    rows = _by_candidate(returned, candidates, terms, comparison.faults)
    # A run that was moved away from its log still knows what its workbook shows.
    histories = by_candidate(run.discovery.verdicts.reindex(columns=logged.columns, fill_value="")) | by_candidate(
        logged
    )
    diseases = {brief.summary.name: brief.summary.concept_id for brief in run.briefing.briefs}

    for key in rows.keys() & histories.keys():
        comparison.note_age(rows[key], histories[key])
    verdicts, imported, kept = [], [], []
    for key, copies in rows.items():
        history = histories.get(key, [])
        changed, receipt = comparison.changes(copies, history)
        own: Said = next((said for said in reversed(history) if comparison.is_own(said)), {})
        cells = [row["verdict"] for row in copies if "verdict" in row and "sample_item" not in row]
        if own.get("verdict") and "verdict" not in changed and not any(cell.text for cell in cells):
            kept += [cell.address for cell in cells[:1]]
        if not changed:
            continue
        about = terms.iloc[key[0]]
        blank = Verdict(about["concept_id"], about["form"], key[1], diseases[key[2]], reviewer, about["name"])
        old = replace(blank, origin=str(receipt), **{name: own[name] for name in ENTRIES if own})
        new = replace(old, **_read_entries(changed, old, run.lexicon, comparison.faults))
        verdicts.append(new)  # even if it repeats the old one, since its origin tells the next import what was read
        imported += [asdict(new) | {"object": key[2]}] * (new != old)
    if faults := list(dict.fromkeys(comparison.faults)):
        raise InputError(f"Nothing was imported from {path}:\n  {_some(faults, chr(10) + '  ')}")

    run.log.append(verdicts)
    return pd.DataFrame(imported, columns=["term", "concept_id", "form", "relationship", "object", *ENTRIES]), kept


def _with_vanished_terms(run: Run, lines: list[Verdict]) -> pd.DataFrame:
    """The run's terms, then the judged ones that it lacks, as after a merge. An earlier workbook still has those."""
    diseases = {brief.summary.concept_id for brief in run.briefing.briefs}
    numbered = [replace(line, reviewer=str(n)) for n, line in enumerate(lines) if line.disease_id in diseases]
    found = set(locate_verdicts(numbered, run.terms, run.briefing, run.lexicon)["reviewer"])
    vanished = [(line.term, line.concept_id, line.form) for line in numbered if line.reviewer not in found]
    added = pd.DataFrame(vanished, columns=_NAMING, dtype="str").drop_duplicates(["concept_id", "form"])
    return pd.concat([run.terms[_NAMING], added], ignore_index=True)


def _is_current(run: Run) -> bool:
    logged = locate_verdicts(run.log.current(), run.terms, run.briefing, run.lexicon)
    return bool(run.checked_settings.until) or consensus(logged).equals(consensus(run.discovery.verdicts))


def _notices(run: Run, comparison: Comparison, kept: list[str]) -> list[str]:
    notices = []
    if comparison.inherited:
        notices.append(
            f"Left out {_some(comparison.inherited)}: they came from this file as another reviewer's. "
            "If they are yours too, import a copy of it."
        )
    if comparison.unattributed:
        notices.append(
            f"Left out {_some(comparison.unattributed)}: another reviewer said the same, and without "
            "the column 'Who said what' as it was issued, nothing tells whose entry it is."
        )
    if comparison.withdrawn:
        notices.append(
            f"Left out {_some(comparison.withdrawn)}: you withdrew the same entries, and this may be a copy of the "
            "workbook that they came from. To restore one, use the app, or the run's newest workbook where it lies."
        )
    if kept:
        notices.append(
            f"Your verdicts from elsewhere stand, though these cells are empty: {_some(kept)}. "
            "To withdraw one, clear it in the newest workbook."
        )
    if run.checked_settings.until:
        notices.append("This run sets `until`, so it leaves verdicts out. Other runs will use them.")
    return notices


def _correction_notices(imported: pd.DataFrame, lexicon: Lexicon) -> list[str]:
    corrected = imported[(imported["wrong_match"] != "") | (imported["merge_into"] != "")]
    if corrected.empty:
        return []
    notices = ["Wrong matches and merges change how text is read, so they take effect in the next run."]
    concepts = lexicon.rows_of(corrected["concept_id"], corrected["form"])
    for concept, term, names in zip(concepts, corrected["term"], corrected["wrong_match"], strict=True):
        for name in filter(None, map(str.strip, names.split("|"))):
            if concept >= 0 and concept not in lexicon.index.entries["concept"][lexicon.entries_named(name)]:
                notices.append(f"The lexicon has no name {name!r} for {term}. Wrong match takes the texts' own word.")
    return notices


def _some(items: list[str], separator: str = ", ") -> str:
    return separator.join(items[:_LISTED] + [f"and {len(items) - _LISTED:,} more"] * (len(items) > _LISTED))


def _by_candidate(
    rows: list[Row], candidates: pd.DataFrame, terms: pd.DataFrame, faults: list[str]
) -> dict[Key, list[Row]]:
    """The rows of each candidate. A row that names none is a fault only if something is entered in it."""
    about = terms.iloc[candidates["term"]][_NAMING].to_numpy().tolist()
    named: dict[str, list[tuple[Key, dict[str, str]]]] = defaultdict(list)
    for key, (name, concept_id, form) in zip(candidates.itertuples(index=False, name=None), about, strict=True):
        facts = {"concept_id": concept_id, "form": form, "relationship": key[1], "object": key[2], "term": name}
        for handle in {_folded(concept_id), _folded(name)}:
            named[handle].append((key, facts))

    found = defaultdict(list)
    for row in rows:
        located = _locate(row, named)
        if not isinstance(located, str):
            found[located].append(row)
        elif any(row[name].text for name in ENTRIES if name in row):
            faults.append(located)
    return found


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _locate(row: Row, named: dict[str, list[tuple[Key, dict[str, str]]]]) -> Key | str:
    """The row's candidate, or what is wrong."""
    given = {name: row[name] for name in ("concept_id", "form", "relationship", "object", "term") if name in row}
    if unreadable := next((cell for cell in given.values() if cell.fault), None):
        return f"{unreadable.address} {unreadable.fault}"
    handles = [given[name] for name in ("concept_id", "term") if name in given]
    handle = next((cell for cell in handles if cell.text), handles[0])
    options = named.get(_folded(handle.text), [])
    if not options:
        return f"{handle.address} holds {handle.text!r}, which is no candidate of this run. Mend it, or clear the row."
    for name, cell in given.items():
        if cell.text or (name == "form" and handle is given.get("concept_id")):
            fitting = [option for option in options if _folded(option[1][name]) == _folded(cell.text)]
            # A term may have been retyped, but another candidate's name betrays a column that was sorted alone.
            if not fitting and (name != "term" or _folded(cell.text) in named):
                return f"{cell.address} holds {cell.text!r}, which does not go with {handle.text} in this run."
            options = fitting or options
    if len(options) > 1:
        return f"{handle.address} fits several candidates. Keep the columns Form, Relationship and Object."
    return options[0][0]


def _read_entries(cells: dict[str, Cell], of: Verdict, lexicon: Lexicon, faults: list[str]) -> dict[str, Any]:
    entries = {}
    for name, cell in cells.items():
        try:
            entries[name] = _read_entry(name, cell, of, lexicon)
        except InputError as error:
            faults.append(f"{cell.address} {error}")
    return entries


def _read_entry(name: str, cell: Cell, of: Verdict, lexicon: Lexicon) -> str | int | None:
    text = plain(name, cell.text)
    if cell.fault:
        raise InputError(cell.fault)
    if name == "verdict":
        if text not in ("", *CHOICES):
            raise InputError(f"holds {cell.text!r}. A verdict is accept, reject or unsure.")
        return text
    if name == "relevance":
        if text not in ("", *map(str, range(11))):
            raise InputError(f"holds {cell.text!r}. Relevance is a whole number from 0 to 10.")
        return int(text) if text else None
    return _merge_target(text, of, lexicon) if name == "merge_into" and text else cell.text


def _merge_target(text: str, of: Verdict, lexicon: Lexicon) -> str:
    meant = [lexicon.concept(row) for row in lexicon.resolve(text)]
    if not meant:
        raise InputError(f"holds {text!r}, which the lexicon lacks. {did_you_mean(lexicon.suggest(text))}".strip())
    if len(meant) > 1:
        options = " or ".join(f"{concept['name']} ({concept['concept_id']})" for concept in meant)
        raise InputError(f"holds {text!r}, which can mean {options}. Give the identifier.")
    if (meant[0]["concept_id"], meant[0]["form"]) == (of.concept_id, of.form):
        raise InputError(f"holds {text!r}, which is this concept itself. Name another, or clear the cell.")
    return str(meant[0]["name" if meant[0]["form"] else "concept_id"])  # a form shares its gene's identifier
