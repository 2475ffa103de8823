"""Names that a text does not spell out in one piece. Each is written out in full, and looked up again."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.matching.definitions import likeness_to
from biomarker_miner.matching.names import find_names
from biomarker_miner.matching.senses import choose_senses
from biomarker_miner.matching.spans import Rule, make_spans, without_overlaps
from biomarker_miner.records import CATEGORIES, Array
from biomarker_miner.text.sentences import split_sentences
from biomarker_miner.text.tokens import HYPHEN, JOINED, Tokens, tokenise

_DASH = "[-‐‑‒–−]"
_GREEK = "alpha|beta|gamma|delta|[α-ω]"
_SUFFIX = rf"(?:\d{{1,3}}(?:{_GREEK}|[A-Za-z](?![a-z]))?|[IVX]{{2,4}}|{_GREEK}|[A-Z]\d{{0,2}})"
_AND = r"(?:\s?/\s?|,?\s(?:and/or|and|or)\s|,\s?)"
_STEM = re.compile(rf"(.*?[^\W\d]{{2}}.*?)({_SUFFIX})")
_LAST_TOKEN = re.compile(rf"(.*?)(\d+|{_GREEK}|[A-Za-z])")
_NEXT_SUFFIX = re.compile(rf"({_AND})({_DASH}?)({_SUFFIX})(?![\w%]|\.\d|{_DASH}(?:\d|fold|year|week|month|day))")
# What may follow a bare number for it to be a member of the list, and no count of something else.
_AFTER_A_MEMBER = re.compile(
    r"\s*(?:[,;.)/]|$)|\s(?:and|or|in|is|are|was|were|genes?|levels?|expression|mutations?|mRNA|proteins?|activit\w+)\b"
)
_WORD = r"(?:[Tt]ype\s\w{1,3}|[^\W\d]++)"
_LIST_BEFORE = re.compile(rf"\b(?:{_WORD}{_DASH}?,\s){{0,4}}{_WORD}{_DASH}?(?:/|,?\s(?:and/or|and|or)\s)$")
_LISTED = re.compile(rf"(?!and\b|or\b)\b{_WORD}")
_SHARED_END = re.compile(rf"(?:[Tt]ype.\w{{1,3}}|\w+)(?:\s|{_DASH})(.+)")
_TYPES = re.compile(rf"[Tt]ypes?\s(\w{{1,3}}){_AND}(\d|[IV]+)\s(\w+(?: mellitus)?)")
_BRACKETED = re.compile(rf"(?:\s|{_DASH})?\((\w{{2,8}})\)({_DASH}|\s?)({_SUFFIX})\b")
_OF_THE = re.compile(r"\sof\s(?:the\s)?(\w+)(\s\w+)?")
_MUTANT = re.compile(r"\b([A-Z]\w{2,7}?)[A-Z]\d{2,4}[A-Z]$")
_SPECIES_PREFIXES = ("h", "m", "r", "rh", "hs", "hu")
_CONDITIONS = [CATEGORIES.index(category) for category in ("disease", "phenotype")]
_PROTEIN, _OTHER = CATEGORIES.index("protein"), CATEGORIES.index("other")


class Rewording(NamedTuple):
    """Characters of the batch's text, and the name that they may stand for."""

    start: int
    end: int
    name: str
    rule: Rule
    long_form: tuple[int, int] = (0, 0)  # the characters that `name` abbreviates, if it does


def find_reworded(tokens: Tokens, spans: Array, category: Array, languages: Array, lexicon: Lexicon) -> Array:
    """Spans for the rewordings that prove to be names. `category` is that of each span's likeliest sense."""
    rewordings = [*_around_names(tokens, spans, category), *_numbered_types(tokens), *_prefixed(tokens)]
    rewordings += _mutated(tokens)
    starts, ends = (np.array([getattr(r, edge) for r in rewordings], np.int32) for edge in ("start", "end"))
    first, stop = np.searchsorted(tokens.columns.start, starts), np.searchsorted(tokens.columns.start, ends)
    terms = whole_names([r.name for r in rewordings], languages[tokens.owners(first)], lexicon)
    rules = np.array([r.rule for r in rewordings], np.uint8)
    fitting = (terms >= 0) & ~_contradicted(tokens, rewordings, terms, lexicon)
    return without_overlaps(make_spans(first, stop, terms, rules).compress(fitting))


def _contradicted(tokens: Tokens, rewordings: list[Rewording], terms: Array, lexicon: Lexicon) -> Array:
    """A short form and a letter may spell a symbol by chance: "chimeric antigen receptor (CAR) T" is not CART."""
    edges = np.array([r.long_form for r in rewordings], np.int32).reshape(-1, 2)
    first, stop = np.searchsorted(tokens.columns.start, edges.T)
    return (stop > first) & (likeness_to(tokens, first, stop, terms, lexicon.index) == 0)


def whole_names(texts: list[str], languages: Array, lexicon: Lexicon) -> Array:
    """The biomedical concept that each text names from end to end, or -1."""
    tokens = tokenise(texts)
    names = find_names(tokens, split_sentences(tokens), languages, lexicon.index)
    spans, _, best, plausible = choose_senses(names, lexicon)
    text = tokens.owners(spans["first"])
    whole = (spans["first"] == tokens.bounds[text]) & (spans["stop"] == tokens.bounds[text + 1])
    whole &= best.category != _OTHER
    terms = np.full(len(texts), -1)
    terms[text[whole]] = np.where(plausible, best.concept, spans["term"])[whole]
    return terms


def _around_names(tokens: Tokens, spans: Array, category: Array) -> Iterator[Rewording]:
    """Word tables pick the few names that are worth a regular expression."""
    columns, first, stop = tokens.columns, spans["first"], spans["stop"]
    before = columns.word.take(first - 1, mode="clip")
    near_stop = {step: columns.word.take(stop + step, mode="clip").astype(np.intp) for step in range(-2, 4)}

    def at(step: int, table: Array) -> Array:
        return table.take(near_stop[step])

    letters = tokens.words.letters
    is_suffix = letters["is_number"] | (letters["length"] == 1) | tokens.among(_GREEK.split("|")[:-1])
    is_conjunction = tokens.among(("and", "or")) | tokens.written("/")
    separates = is_conjunction | tokens.written(",")
    molecule_or_condition = (category != _OTHER) & (spans["term"] >= 0)
    continued = at(1, is_suffix) | at(1, is_conjunction) & at(2, is_suffix)
    suffixed = at(-1, is_suffix) & at(0, separates) & continued
    after_bracket = columns.gap.take(stop + 3, mode="clip") <= HYPHEN
    bracketed = at(0, tokens.written("(")) & at(2, tokens.written(")")) & at(3, is_suffix)
    for finder, chosen in (
        (_suffix_list, molecule_or_condition & suffixed),
        (_family_list, at(-2, tokens.written("/")) & at(-1, is_suffix) & (category == _PROTEIN)),
        (_shared_end, molecule_or_condition & (stop - first > 1) & is_conjunction.take(before)),
        (_bracketed, bracketed & (after_bracket | (category != _OTHER))),
        (_of_the, np.isin(category, _CONDITIONS) & at(0, tokens.among(("of",)))),
    ):
        starts, ends = columns.start[first[chosen]].tolist(), columns.end[stop[chosen] - 1].tolist()
        for start, end in zip(starts, ends, strict=True):
            yield from finder(tokens.text, start, end)


def _suffix_list(text: str, start: int, end: int) -> Iterator[Rewording]:
    """As in "IL-6, -8 and -10", "BRCA1/2" and "IL-1α/β"."""
    stem, last = _STEM.fullmatch(text, start, end), _LAST_TOKEN.fullmatch(text, start, end)
    head = text[start:end].rpartition(" ")[0]
    is_plural = head.endswith("s")  # "interleukins 4 and 13"
    while stem and last and (member := _NEXT_SUFFIX.match(text, end)):
        separator, dash, suffix = member.groups()
        end = member.end()
        bare = suffix.isdigit() and not (dash or is_plural or "/" in separator)
        if bare and not _AFTER_A_MEMBER.match(text, end):
            return
        for parts in (last, stem):
            if (
                len(parts[1]) > 2 - suffix.isdigit()
                and parts[2][0].isdigit() == suffix[0].isdigit()
                and parts[2][0].islower() == suffix[0].islower()
            ):
                yield Rewording(member.start(3), end, parts[1] + suffix, Rule.COORDINATION)
        if is_plural:
            yield Rewording(member.start(3), end, f"{head} {suffix}", Rule.COORDINATION)


def _family_list(text: str, start: int, end: int) -> Iterator[Rewording]:
    """As in "ERK1/2", which the lexicon has as a family."""
    end = text.index("/", start, end)
    yield Rewording(start, end, text[start:end], Rule.COORDINATION)
    yield from _suffix_list(text, start, end)


def _shared_end(text: str, start: int, end: int) -> Iterator[Rewording]:
    """As in "breast and ovarian cancer" and "type 1 or type 2 diabetes"."""
    shared = _SHARED_END.fullmatch(text, start, end)
    if shared and (listed := _LIST_BEFORE.search(text, text.rfind(" ", 0, max(start - 40, 0)) + 1, start)):
        for member in _LISTED.finditer(text, listed.start(), start):
            yield Rewording(*member.span(), f"{member[0]} {shared[1]}", Rule.COORDINATION)


def _bracketed(text: str, start: int, end: int) -> Iterator[Rewording]:
    """As in "interleukin (IL)-6"."""
    if found := _BRACKETED.match(text, end):
        short, _, suffix = found.groups()
        symbol = f"{short}-{suffix}"
        yield Rewording(start, found.end(), f"{text[start:end]} {suffix}", Rule.REWORDED)
        yield Rewording(start, found.end(), symbol, Rule.REWORDED, (start, end))
        for member in _suffix_list(symbol + text[found.end() : found.end() + 80], 0, len(symbol)):
            shift = found.end() - len(symbol)
            yield member._replace(start=member.start + shift, end=member.end + shift, long_form=(start, end))


def _of_the(text: str, start: int, end: int) -> Iterator[Rewording]:
    """As in "carcinoma of the thyroid"."""
    if found := _OF_THE.match(text, end):
        yield Rewording(start, found.end(), f"{found[1]}{found[2] or ''} {text[start:end]}", Rule.REWORDED)
        yield Rewording(start, found.end(1), f"{found[1]} {text[start:end]}", Rule.REWORDED)


def _numbered_types(tokens: Tokens) -> Iterator[Rewording]:
    """As in "type 1 and 2 diabetes"."""
    for start in tokens.columns.start[tokens.places(tokens.among(("type",)))].tolist():
        if found := _TYPES.match(tokens.text, start):
            yield Rewording(start, found.end(1), f"type {found[1]} {found[3]}", Rule.COORDINATION)
            yield Rewording(found.start(2), found.end(), f"type {found[2]} {found[3]}", Rule.COORDINATION)


def _mutated(tokens: Tokens) -> Iterator[Rewording]:
    """As in "BRAFV600E"."""
    word, gap, cased = tokens.columns.word, tokens.columns.gap, tokens.words.cased
    places = tokens.places((cased["length"] == 1) & (cased["capitals"] == 1))
    places = places[gap[places] == JOINED]
    for end in tokens.columns.end[places[cased["is_number"][word[places - 1]]]].tolist():
        if found := _MUTANT.search(tokens.text, max(end - 16, 0), end):
            yield Rewording(found.start(), end, found[1], Rule.REWORDED)


def _prefixed(tokens: Tokens) -> Iterator[Rewording]:
    """As in "hMSH2" and "rhIGF-1", which say where a protein is from."""
    for start, symbol in prefixed_symbols(tokens, _SPECIES_PREFIXES):
        yield Rewording(start, symbol.end(), symbol[0], Rule.REWORDED)


_SYMBOL = re.compile(rf"[A-Z][A-Za-z\d]{{2,9}}(?:{_DASH}?(?:\d{{1,2}}[A-Za-zα-ω]?|[α-ω]|I+)\b)?|[A-Z]{{2}}{_DASH}\d\w*")


def prefixed_symbols(tokens: Tokens, prefixes: tuple[str, ...]) -> Iterator[tuple[int, re.Match[str]]]:
    """Where one of these lower-case prefixes starts, and the symbol that is glued to it."""
    places = tokens.places(tokens.written(*prefixes))
    places = places[(places + 1 < len(tokens)) & (tokens.columns.gap.take(places + 1, mode="clip") == JOINED)]
    for start, end in zip(tokens.columns.start[places].tolist(), tokens.columns.end[places].tolist(), strict=True):
        symbol = None if tokens.text[start - 1].isalnum() else _SYMBOL.match(tokens.text, end)
        if symbol and not (symbol[0].isalpha() and symbol[0].istitle()):  # "mAbs" is no mouse Abs
            yield start, symbol
