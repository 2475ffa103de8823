"""Telling which cells of a returned workbook its reviewer changed.

A row's `Who said what` tells which of the candidate's past states it was issued with. Each imported verdict's `origin`
keeps fingerprints of the cells as they were read, so that the next import can tell what has changed since.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from biomarker_miner.campaign.judgements import DISPUTED, REMARKS, Said, combine
from biomarker_miner.export.returned import ENTRIES, Cell, Row, cell_text

_UNKNOWN = "unknown"


def fingerprint(content: bytes | str) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()[:10]


def plain(name: str, value: object) -> str:
    """An entry without the differences that mean nothing."""
    text = " ".join(cell_text(value).split())
    return text.casefold() if name == "verdict" else text


@dataclass(frozen=True)
class Receipt:
    """What an import read of one candidate."""

    path: str
    file: str
    issued: str
    cells: Sequence[str]  # in the order of ENTRIES

    def __str__(self) -> str:
        return f"{self.path}#{'.'.join([self.file, self.issued, *self.cells])}"

    @classmethod
    def among(cls, verdicts: Sequence[Said]) -> Iterator["Receipt"]:
        """Newest first."""
        for said in reversed(verdicts):
            path, _, marks = said["origin"].rpartition("#")
            if path and len(parts := marks.split(".")) == 2 + len(ENTRIES):
                yield cls(path, parts[0], parts[1], parts[2:])


@dataclass
class Comparison:
    """One reviewer's workbook, compared candidate by candidate. It collects what they should be told."""

    reviewer: str
    path: str
    file: str  # its fingerprint
    is_newest: bool  # whether it is the very file that the run issued last
    faults: list[str] = field(default_factory=list)
    unattributed: list[str] = field(default_factory=list)  # addresses of entries that may be another reviewer's
    inherited: list[str] = field(default_factory=list)  # and of those that another entered in this very file
    withdrawn: list[str] = field(default_factory=list)  # and of those that may only be left over from before
    earlier_imports: set[str] = field(default_factory=set)  # fingerprints of files whose entries this one shows
    later_imports: set[str] = field(default_factory=set)  # fingerprints of files imported since this one was issued

    def is_own(self, said: Said) -> bool:
        return bool(said["reviewer"].casefold() == self.reviewer.casefold())

    def note_age(self, rows: Sequence[Row], history: Sequence[Said]) -> None:
        """An outdated row dates the workbook. A withdrawn verdict's row cannot, since it looks as it did at first."""
        states = list(_states(history))
        shown = {issued["reviews"] for row in rows if (issued := _as_issued(row, states))}
        outdated = set(map(fingerprint, shown - {_standing(history)["reviews"]}))
        self.later_imports |= {one.file for one in Receipt.among(history) if one.issued in outdated}
        for end in range(len(history) + 1):
            if not (shown := shown - {_standing(history[:end])["reviews"]}):
                self.earlier_imports |= {one.file for one in Receipt.among(history[:end])}
                break

    def changes(self, rows: Sequence[Row], history: Sequence[Said]) -> tuple[dict[str, Cell], Receipt]:
        """The changed cells among one candidate's rows. `history` is all that the log has on the candidate."""
        states = list(_states(history))
        issues = [_as_issued(row, states) for row in rows]
        issued = next((state for state in issues if state), None)
        own = [said for said in history if self.is_own(said)]
        cells = {name: cell for name in ENTRIES if (cell := self._entry(name, rows, issues, history))}

        edition = fingerprint(issued["reviews"]) if issued else _UNKNOWN
        before = [fingerprint(plain(name, issued[name] if issued else "")) for name in ENTRIES]
        now = {name: fingerprint(plain(name, cell.text)) for name, cell in cells.items()}
        receipts = list(Receipt.among(own))
        same_path = next((one for one in receipts if one.path == self.path), None)
        if same_path and same_path.issued == edition:
            before = list(same_path.cells)
        elif same_file := next((one for one in receipts if one.file == self.file), None):
            before = list(same_file.cells)
        else:
            # Another copy of an outdated workbook: what was taken from one copy is not said anew.
            copies = [one for one in receipts if one.issued == edition and self._may_be_copy_of(one.file)]
            for copy in copies if issued else ():
                for place, (name, read) in enumerate(zip(ENTRIES, copy.cells, strict=True)):
                    if now.get(name) == read != before[place]:
                        before[place] = read
                        self.withdrawn += [cells[name].address] * (copy.file not in self.later_imports)
        marks = dict(zip(ENTRIES, before, strict=True))
        changed = {name: cell for name, cell in cells.items() if now[name] != marks[name]}
        # A file that was passed on still holds what its last reviewer entered.
        last = next((one for one in Receipt.among(history) if one.path == self.path), None)
        if last and last.issued == edition and last not in receipts:
            taken = dict(zip(ENTRIES, last.cells, strict=True))
            theirs = [name for name, cell in changed.items() if cell.text and now[name] == taken[name]]
            self.inherited += [changed.pop(name).address for name in theirs]
        return changed, Receipt(self.path, self.file, edition, list((marks | now).values()))

    def _may_be_copy_of(self, file: str) -> bool:
        """Once all of an import is withdrawn, no row tells its workbook from a new one."""
        return file in self.later_imports or not (self.is_newest or file in self.earlier_imports)

    def _entry(
        self, name: str, rows: Sequence[Row], issues: Sequence[Said | None], history: Sequence[Said]
    ) -> Cell | None:
        """The one cell that speaks for a candidate which may be on several sheets."""
        cells = [(row[name], issued) for row, issued in zip(rows, issues, strict=True) if name in row]
        edited: dict[str, Cell] = {}
        for cell, issued in cells:
            text = plain(name, cell.text)
            if issued:
                if text != plain(name, issued[name]):
                    edited[text] = cell
            elif text and text in self._ever_shown(name, history, own=False):
                self.unattributed += [cell.address] * (text not in self._ever_shown(name, history, own=True))
            elif text and _is_quoted(name, text, rows):
                self.unattributed.append(cell.address)
            elif text:
                edited[text] = cell
        if len(edited) > 1:
            edited.pop("", None)
        if len(edited) > 1 and not any(issues):
            earlier = self._ever_shown(name, history, own=True)
            edited = {text: cell for text, cell in edited.items() if text not in earlier}
            if not edited:
                return None
        if len(edited) > 1:
            said = " but ".join(f"{cell.address} says {cell.text!r}" for cell in edited.values())
            self.faults.append(f"{said}, of the same candidate. Make them agree.")
            return None
        if edited:
            return next(iter(edited.values()))
        return cells[0][0] if cells and all(issued or not cell.text for cell, issued in cells) else None

    def _ever_shown(self, name: str, history: Sequence[Said], *, own: bool) -> set[str]:
        """What a workbook can have shown of this reviewer's entries, or else of any that are not theirs alone."""
        single = {plain(name, said[name]) for said in history if self.is_own(said) == own}
        if own or not single:
            return single
        combined = {plain(name, state[name]) for state in _states(history)}
        return (
            single
            | (combined - self._ever_shown(name, history, own=True))
            | ({DISPUTED} if name == "verdict" else set())
        )


def _is_quoted(name: str, text: str, rows: Sequence[Row]) -> bool:
    """Whether reviews that this log never held, as in a workbook from another machine, can explain an entry."""
    reviews = " ".join(plain("reviews", row["reviews"].text) for row in rows if "reviews" in row)
    if name == "relevance":
        return "/10" in reviews  # their mean may be any number
    return bool(reviews.strip()) and (text == DISPUTED or all(part in reviews for part in text.split(" | ")))


def _latest(history: Sequence[Said]) -> list[Said]:
    latest = {said["reviewer"].casefold(): said for said in history}
    return [said for said in latest.values() if any(said[name] not in ("", None) for name in ENTRIES)]


def _standing(history: Sequence[Said]) -> Said:
    return combine(_latest(history))


def _states(history: Sequence[Said]) -> Iterator[Said]:
    """All that the candidate's row has ever shown, in the shareable workbook too."""
    for end in range(len(history) + 1):
        said = _latest(history[:end])
        yield combine(said)
        if said:
            yield combine(one | dict.fromkeys(["reviewer", *REMARKS], "") for one in said if one["verdict"])


def _as_issued(row: Row, states: Sequence[Said]) -> Said | None:
    """What the row showed before the reviewer had it, or None if it no longer tells."""
    if "sample_item" in row:
        return states[0]
    if "reviews" not in row:
        return None
    shown = plain("reviews", row["reviews"].text)
    return next((state for state in states if plain("reviews", state["reviews"]) == shown), None)
