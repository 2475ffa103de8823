"""The one normaliser. It works on a whole vocabulary at once, a word a line, so that no loop runs in Python."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau upsilon "
    "phi chi psi omega"
).split()
_GREEK = {chr(ord("α") + place): name for place, name in enumerate(GREEK_NAMES)}
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}

_GREEK_LETTER = re.compile("[α-ωΑ-Ω]")
_SHARP_S_AS_BETA = re.compile("ß(?<![a-zäöü]ß)")
_POSSESSIVE = re.compile(r"['’´`′][sS]\n")
_NOT_ALPHANUMERIC = re.compile(r"[^\w\n]")
_ACRONYM_PLURAL = re.compile(r"s\n(?<=[A-Z]{2}s\n)")
_ROMAN_NUMERAL = re.compile(rf"\n({'|'.join(_ROMAN)})(?=\n)", re.IGNORECASE | re.ASCII)

# Both sides of a comparison pass through these, so a rule may mangle a word as long as it joins no two words.
_SPELLING = [
    (r"ae(?=m|[dsct][a-z]{2})", "e"),
    (r"oe(?=as?\n|dem|str|soph|liac|tal|tus|ic\n)", "e"),
    (r"our(?<=[a-z]{3}our)(?=s?\n|al|ed|ig|ing|abl)", "or"),
    (r"s(?=ation|ed\n|ing\n|ers?\n)(?<=[a-z]{3}[iy]s)", "z"),
    (r"re(?<=[a-z]{2}[tb]re)(?=s?\n)", "er"),
    (r"ll(?<=[a-z]{3}[ae]ll)(?=ing\n|ed\n)", "l"),
    (r"sulph", "sulf"),
    (r"leuco", "leuko"),
]
_PLURALS = [
    (r"ies(?<=[a-z]{3}ies)\n", "y\n"),
    (r"oses(?<=[a-z]{3}[^p\n]oses)\n", "osis\n"),
    (r"es(?=\n)(?:(?<=sses)|(?<=xes)|(?<=shes)|(?<=ches)(?<![dhkr]aches)|(?<=[a-z]{2}[^aeiou\n]uses))", ""),
    (r"ae(?<=[a-z]{4}ae)\n", "a\n"),
    (r"a\n(?:(?<=phenomena\n)|(?<=criteria\n))", "on\n"),
    (r"s\n(?<=[a-z]{3}[^sui\n]s\n)", "\n"),
]
_FOLDS = [(re.compile(pattern), replacement) for pattern, replacement in _SPELLING + _PLURALS]


class Spellings(NamedTuple):
    """Three ever looser spellings of the same words, each ended by a line feed. Punctuation is empty."""

    cased: str  # Greek letters spelled out; no accents, possessives, Roman numerals or plurals of acronyms
    letters: str  # the same in lower case
    folded: str  # and American and singular


def normalise(words: Sequence[str]) -> Spellings:
    text = "\n".join(["", *words, ""])
    text = _POSSESSIVE.sub("\n", text)
    text = unicodedata.normalize("NFKD", _SHARP_S_AS_BETA.sub("beta", text))
    text = _GREEK_LETTER.sub(lambda letter: _GREEK.get(letter[0].lower(), ""), text)
    text = _NOT_ALPHANUMERIC.sub("", text.replace("ß", "ss").replace("_", ""))
    text = _ACRONYM_PLURAL.sub("\n", text)
    cased = _ROMAN_NUMERAL.sub(lambda numeral: "\n" + _ROMAN[numeral[1].lower()], text)[1:]
    letters = folded = cased.lower()
    for pattern, replacement in _FOLDS:
        folded = pattern.sub(replacement, folded)
    return Spellings(cased, letters, folded)
