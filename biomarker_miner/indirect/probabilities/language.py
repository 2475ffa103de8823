"""The query language. It only looks like SQL: names go unquoted, with spaces, hyphens and apostrophes."""

import re
from dataclasses import dataclass

from biomarker_miner.errors import InputError

MOST_CONDITIONS = 6
_LONGEST = 5000
_USAGE = (
    "Write SELECT a | b, c FROM documents, or FROM a network, which COMPUTE INFERENCE may follow. "
    "Put a name in double quotes if it holds a comma, a bar or the word FROM."
)
# A quotation mark within a word, as in "Crohn's" or "5'-nucleotidase", opens nothing.
_QUOTED = re.compile(r"""(?<![^\s,|;~])(?:"[^"]*"|“[^”]*”|`[^`]*`|['‘].*?['’](?=\s*(?:[,|;]|$)|\s+from\b))""", re.I)
_SELECT = re.compile(
    r"select\s(?P<table>.+?)\sfrom\s+(?P<source>\w+)(?P<infer>\s+compute\s+inference)?(?:\s+limit\s+(?P<limit>\d{1,9}))?",
    re.I,
)
_CREATE = re.compile(r"create\s+network\s+(?P<name>\w{1,60})\s+(?:from\s(?P<file>.+)|as\s(?P<tables>.+))", re.I)
_SHOW = re.compile(r"show\s+network\s+(?P<name>\w+)", re.I)
_NEGATION = re.compile(r"\s*(?:not\s|~)", re.I)


@dataclass(frozen=True)
class Name:
    text: str
    quoted: bool = False
    negated: bool = False


@dataclass(frozen=True)
class Table:
    target: Name
    conditions: list[Name]


@dataclass(frozen=True)
class Select:
    table: Table
    source: str
    infer: bool
    limit: int | None


@dataclass(frozen=True)
class Create:
    """A network from a file of relations, or else from tables that are written out."""

    name: str
    file: str | None
    tables: list[Table]


@dataclass(frozen=True)
class Show:
    name: str


def parse(statement: str) -> Select | Create | Show:
    if len(statement) > _LONGEST:
        raise InputError(f"A query has at most {_LONGEST:,} characters. Put a large network in a file of relations.")
    text = re.sub(r"\s", " ", statement).strip("; ")
    masked = _masked(text)
    if found := _SELECT.fullmatch(masked):
        limit = None if found["limit"] is None else int(found["limit"])
        return Select(_table(text[slice(*found.span("table"))]), found["source"].lower(), bool(found["infer"]), limit)
    if found := _CREATE.fullmatch(masked):
        if found["file"]:
            return Create(found["name"].lower(), _name(text[found.start("file") :]).text, [])
        return Create(
            found["name"].lower(), None, [_table(part) for part in _split(text[found.start("tables") :], ";")]
        )
    if found := _SHOW.fullmatch(masked):
        return Show(found["name"].lower())
    raise InputError(f"Cannot read the query {statement!r}. {_USAGE}")


def _masked(text: str) -> str:
    """The text with all that is quoted blanked out, at the same offsets."""
    return _QUOTED.sub(lambda quoted: "\0" * len(quoted[0]), text)


def _split(text: str, separator: str) -> list[str]:
    cuts = [-1, *(found.start() for found in re.finditer(separator, _masked(text))), len(text)]
    return [text[cuts[place] + 1 : cuts[place + 1]] for place in range(len(cuts) - 1)]


def _table(text: str) -> Table:
    target, *given = _split(text, r"\|")
    if len(given) > 1:
        raise InputError(f"A table has one bar, and commas between its conditions. {_USAGE}")
    # The comma of "1,25-dihydroxyvitamin D" parts nothing, and that of "IL6,5-HT" does.
    comma = r"(?<![\s(]\d),|,(?!\d)"
    conditions = [_name(part) for part in _split(f" {given[0]}", comma)] if given else []
    if len(conditions) > MOST_CONDITIONS:
        raise InputError(f"A table has at most {MOST_CONDITIONS} conditions, not {len(conditions)}. Leave some out.")
    if _name(target).negated:
        raise InputError("The target takes no NOT. The table has a row for its absence anyway.")
    return Table(_name(target), conditions)


def _name(text: str) -> Name:
    negation = _NEGATION.match(text)
    text = text[negation.end() if negation else 0 :].strip()
    quoted = bool(_QUOTED.fullmatch(text))
    if not (text := text[1:-1].strip() if quoted else text):
        raise InputError(f"A name is missing from the query. {_USAGE}")
    return Name(text, quoted, bool(negation))
