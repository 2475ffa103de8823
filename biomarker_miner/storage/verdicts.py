"""The verdict log: a line of JSON per judgement, only ever appended to, and kept outside any run."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from biomarker_miner.errors import BiomarkerMinerError, InputError

FORMAT_VERSION = 1
DEFAULT_NAME = "verdicts.jsonl"
CHOICES = ("accept", "reject", "unsure")


@dataclass(frozen=True)
class Verdict:
    """All that a reviewer now says of a candidate. A later one replaces an earlier, so an empty one withdraws."""

    concept_id: str  # an unknown term's is made from its normalised text
    form: str
    relationship: str
    disease_id: str
    reviewer: str
    term: str = ""  # its name then, for people and for a lexicon that has learnt it since
    verdict: str = ""  # one of CHOICES, or none
    relevance: int | None = None
    comment: str = ""
    wrong_match: str = ""  # a name in the texts that does not mean this concept
    merge_into: str = ""  # the concept that this one is the same as
    origin: str = ""  # the workbook that it came from
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))

    @property
    def key(self) -> tuple[str, str, str, str, str]:
        return self.concept_id, self.form, self.relationship, self.disease_id, self.reviewer.casefold()

    @property
    def is_empty(self) -> bool:
        return not (self.verdict or self.comment or self.wrong_match or self.merge_into) and self.relevance is None


_FIELDS = frozenset(column.name for column in fields(Verdict))


class VerdictLog:
    def __init__(self, path: Path) -> None:
        self.path = path

    def history(self) -> list[Verdict]:
        """Every line, oldest first. A last line that a crash cut short was never reported as saved, and is skipped."""
        try:
            lines = self.path.read_bytes().splitlines(keepends=True)
        except FileNotFoundError:
            return []
        verdicts = (self._parse(line, number) for number, line in enumerate(lines, 1) if line.strip())
        return [verdict for verdict in verdicts if verdict]

    def current(self) -> list[Verdict]:
        """Each reviewer's latest word on each candidate."""
        return [verdict for verdict in {v.key: v for v in self.history()}.values() if not verdict.is_empty]

    @contextmanager
    def editing(self) -> Iterator[None]:
        """Keep other editors out, in other processes too, from reading a verdict to appending its successor."""
        with ExitStack() as held:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(f"{self.path}.edit.lock"))
            except OSError as error:
                raise self._unwritable(error) from error
            yield

    def append(self, verdicts: Iterable[Verdict]) -> None:
        """They are on disk when this returns."""
        lines = "".join(json.dumps({"format_version": FORMAT_VERSION} | asdict(verdict)) + "\n" for verdict in verdicts)
        if not lines:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{self.path}.lock"), self.path.open("a+b", buffering=0) as file:
                content = self.path.read_bytes()
                last = content.rpartition(b"\n")[2]
                if last and self._parse(last, content.count(b"\n") + 1) is None:
                    content = content[: -len(last)]
                    file.truncate(len(content))
                elif last:
                    lines = "\n" + lines
                data = lines.encode()
                if file.write(data) < len(data):
                    file.truncate(len(content))  # all of an import, or none
                    raise OSError(0, "the disk is full")
                os.fsync(file.fileno())
        except OSError as error:
            raise self._unwritable(error) from error

    def _unwritable(self, error: OSError) -> BiomarkerMinerError:
        return BiomarkerMinerError(f"Cannot write to {self.path} ({error.strerror}). No verdict was saved.")

    def _parse(self, line: bytes, number: int) -> Verdict | None:
        record = None
        try:
            record = json.loads(line)
            if record["format_version"] > FORMAT_VERSION:
                raise InputError(f"{self.path} was written by a newer biomarker-miner. Upgrade to read it.")
            return Verdict(**{name: _checked(name, value) for name, value in record.items() if name in _FIELDS})
        except (ValueError, TypeError, KeyError, RecursionError):
            if record is None and line.startswith(b"{") and not line.endswith(b"\n"):
                return None
            raise InputError(f"Line {number} of {self.path} is no verdict. Mend or remove that line.") from None


def _checked(name: str, value: Any) -> Any:
    """People mend the log by hand."""
    if name == "relevance":
        if value is None or (type(value) is int and 0 <= value <= 10):
            return value
    elif isinstance(value, str) and (name != "verdict" or value in ("", *CHOICES)):
        return value.encode(errors="replace").decode()  # JSON can spell half a character, which no table holds
    raise ValueError(name)
