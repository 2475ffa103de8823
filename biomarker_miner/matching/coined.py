"""Terms that follow a pattern, and that no lexicon can list in full: variants, lipid species and modified forms."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.matching.rewording import prefixed_symbols, whole_names
from biomarker_miner.matching.spans import Rule, make_spans, unknown_terms, without_overlaps
from biomarker_miner.records import Array
from biomarker_miner.text.keys import name_keys
from biomarker_miner.text.tokens import Tokens

COINED = pa.schema(
    {"term": pa.int64(), "name": pa.string(), "base": pa.int32(), "concept_id": pa.string(), "branch": pa.string()}
)

_LIPID_CLASSES = {
    **{name.lower(): name for name in "PC PE PS PI PG PA LPC LPE LPI LPA SM Cer HexCer LacCer CE TG DG FA".split()},
    **{"tag": "TG", "dag": "DG", "lysopc": "LPC", "lysope": "LPE", "ceramide": "Cer", "sphingomyelin": "SM"},
    **{"phosphatidylcholine": "PC", "lysophosphatidylcholine": "LPC", "phosphatidylethanolamine": "PE"},
    **{"triacylglycerol": "TG", "triglyceride": "TG", "diacylglycerol": "DG"},
}
_CHAINS = r"(?:[OP]-)?d?\d\d:\d\d?(?:[/_]\d\d?:\d\d?){0,2}"
_MODIFIERS = {
    "soluble": "s",
    "phosphorylated": "p-",
    "phospho": "p-",
    "p": "p-",
    "cleaved": "cleaved ",
    "glycated": "glycated ",
}


class _Coinage(NamedTuple):
    start: int
    end: int
    name: str
    base: int = -1  # the concept that this is a form of
    concept_id: str = ""
    branch: str = ""  # the taxon of a term that is no form


def _variant(found: re.Match[str], _: Lexicon) -> _Coinage:
    return _Coinage(*found.span(), f"rs{found[1]}", concept_id=f"dbSNP:rs{found[1]}", branch="other genes")


def _micro_rna(found: re.Match[str], _: Lexicon) -> _Coinage:
    return _Coinage(*found.span(), f"miR-{found[1]}", concept_id=f"BM:mir-{found[1]}", branch="microRNAs")


def _lipid(found: re.Match[str], _: Lexicon) -> _Coinage | None:
    kind = _LIPID_CLASSES.get(found["kind"].lower().removesuffix("s"), _LIPID_CLASSES.get(found["kind"].lower()))
    if kind is None:
        return None
    name = f"{kind}({found['chains']})"
    slug = "-".join(re.findall(r"[a-z\d]+", name.lower()))
    return _Coinage(*found.span(), name, concept_id=f"BM:{slug}", branch="lipids")


def _numbered_form(stem: str, symbol: str) -> Callable[[re.Match[str], Lexicon], _Coinage]:
    return lambda found, lexicon: _Coinage(*found.span(), f"{stem}{found[1]}", lexicon.gene(symbol))


# The words that a pattern can start with, the pattern, and what it makes of a match.
_PATTERNS: list[tuple[tuple[str, ...], str, Callable[[re.Match[str], Lexicon], _Coinage | None]]] = [
    (("rs",), r"[Rr][Ss]\s?([1-9]\d{2,9})\b(?![.,]\d)", _variant),
    (
        ("mi", "mir", "micro", "microrna", "mirna"),
        r"(?i:mir|mirna|microrna)\W?(\d{1,4}[a-z]?)(?:\W[35]p)?\b",
        _micro_rna,
    ),
    ((*_LIPID_CLASSES, "lyso", "hex", "lac"), rf"(?P<kind>[A-Za-z]+)\s?(\()?C?(?P<chains>{_CHAINS})(?(2)\))", _lipid),
    (("c",), rf"C(?P<chains>{_CHAINS})\W(?P<kind>[A-Za-z]+)", _lipid),
    (
        ("p", "ptau", "phospho", "phosphorylated"),
        r"(?i:p|phospho|phosphorylated)\W?[Tt]au\W{0,2}(?:Thr|Ser|T|S)?([1-4]\d\d)\b\)?(?<!\W\))",
        _numbered_form("p-tau", "MAPT"),
    ),
    (("a", "abeta"), r"A\W?(?:β|ß|[Bb]eta)\W{0,2}(?:1\W)?(3[4-9]|4[0-3])\b(?!\s?[/:])", _numbered_form("Aβ", "APP")),
]


def find_coined(tokens: Tokens, spans: Array, lexicon: Lexicon) -> tuple[Array, pa.Table]:
    """Their spans, and a row of COINED for each term that the lexicon does not have under its usual spelling."""
    coinages = [*_by_pattern(tokens, lexicon), *_modified(tokens, spans, lexicon)]
    names = [coinage.name for coinage in coinages]
    listed = whole_names(names, np.zeros(len(names), np.uint8), lexicon)
    listed[listed == [coinage.base for coinage in coinages]] = -1  # the sources list some forms as mere synonyms
    # The prefix keeps these terms apart from unknown words that are spelt like them.
    terms = np.where(listed >= 0, listed, unknown_terms(name_keys([f"coined {name}" for name in names])))
    edges = (np.array([getattr(coinage, edge) for coinage in coinages], np.int32) for edge in ("start", "end"))
    first, stop = (np.searchsorted(tokens.columns.start, offsets) for offsets in edges)
    new = {term: coinage for term, coinage in zip(terms.tolist(), coinages, strict=True) if term < 0}
    table = pa.Table.from_pylist([{"term": term} | coinage._asdict() for term, coinage in new.items()], COINED)
    return without_overlaps(make_spans(first, stop, terms, Rule.PATTERN)), table


def _by_pattern(tokens: Tokens, lexicon: Lexicon) -> Iterator[_Coinage]:
    word, is_number = tokens.columns.word, tokens.words.letters["is_number"]
    openers = [tokens.among(words) for words, _, _ in _PATTERNS]
    places = tokens.places(np.any(openers, axis=0))
    places = places[np.any([is_number[word.take(places + step, mode="clip")] for step in range(1, 5)], axis=0)]
    for opens, (_, pattern, coin) in zip(openers, _PATTERNS, strict=True):
        match = re.compile(rf"(?<!\w){pattern}").match
        for start in tokens.columns.start[places[opens[word[places]]]].tolist():
            if (found := match(tokens.text, start)) and (coinage := coin(found, lexicon)):
                yield coinage


def _modified(tokens: Tokens, spans: Array, lexicon: Lexicon) -> Iterator[_Coinage]:
    """As in "soluble CD14", "sCD14" and "phospho-STAT3"."""
    columns = tokens.columns
    spans = spans.compress(tokens.among(_MODIFIERS)[columns.word[spans["first"] - 1]] & (spans["term"] >= 0))
    found = []
    for first, stop, term in spans[["first", "stop", "term"]].tolist():
        modifier, start = tokens.vocabulary[columns.word[first - 1]], columns.start[first - 1]
        between = tokens.text[columns.end[first - 1] : columns.start[first]]
        if modifier.lower() in _MODIFIERS and between in ("-‐‑" if len(modifier) == 1 else "-‐‑ "):
            found.append((start, columns.end[stop - 1], _MODIFIERS[modifier.lower()], term))

    glued = list(prefixed_symbols(tokens, ("s", "p")))
    whole = [tokens.text[start : symbol.end()] for start, symbol in glued]
    languages = np.zeros(2 * len(glued), np.uint8)
    named, bases = np.split(whole_names(whole + [symbol[0] for _, symbol in glued], languages, lexicon), 2)
    for (start, symbol), name, base in zip(glued, named.tolist(), bases.tolist(), strict=True):
        if base >= 0 and name in (-1, base):
            found.append((start, symbol.end(), "s" if tokens.text[start] == "s" else "p-", base))

    about = lexicon.concepts.select(["symbol", "form"]).take(np.array([row[3] for row in found], int)).to_pylist()
    for (start, end, prefix, base), gene in zip(found, about, strict=True):
        if gene["symbol"] and not gene["form"]:
            yield _Coinage(start, end, prefix + gene["symbol"], base)
