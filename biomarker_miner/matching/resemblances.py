"""The names in the lexicon that an unknown term contains, or of which it is only another spelling."""

import re
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA

from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.matching.contexts import concept_branches
from biomarker_miner.matching.spans import expand, first_of_each, pair_keys
from biomarker_miner.records import Array
from biomarker_miner.text.keys import describe_phrases, name_keys
from biomarker_miner.text.tokens import Tokens, tokenise

_LONG_WORD = "^[A-Za-z][a-z]{6,}$"  # shorter words that differ by one letter are mostly different words
_INTACT_LETTERS = 3  # one slip leaves this many at one end of a long word
_FAMILY_HOLDERS = 8  # a word in the names of this many concepts names their family
_STEM_LETTERS = range(12, 6, -1)
_QUALIFIERS = (
    "(?i)^((acute|advanced|early-stage|locally|(non-)?metastatic|mild|moderate|newly diagnosed|refractory|relapsed|"
    r"(un)?resectable|severe|\w+-(resistant|sensitive)|circulating|serum|intravenous|intravitreal|murine|or|and)[ /])+"
)
_SAME_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in (("[ao]e", "e"), ("y", "i"), ("ph", "f"), ("e$", ""), (r"(.)\1", r"\1"))
]
_COLUMNS = {"ending": "i4", "opening": "i4", "stem": "i4", "variant": "str", "variant_of": "str", "is_family": "bool"}


class _Typed:
    """Names to look for, tokenised once. Each is followed by the number 2, at its `stop` token."""

    def __init__(self, names: list[str]) -> None:
        self.names = pa.array(names, pa.string())
        self.lowered = pc.utf8_lower(self.names)
        self.tokens = tokenise([f"{name} 2" for name in names])
        self.first, self.stop = self.tokens.bounds[:-1], self.tokens.bounds[1:] - 1

    def keys(self, numbered: bool = False) -> Array:
        return describe_phrases(self.tokens, self.first, self.stop + numbered)["key"]


class KnownNames:
    """The lexicon's names, or those of its rows that `visible` marks."""

    def __init__(self, lexicon: Lexicon, visible: Array | None = None) -> None:
        entries, names = lexicon.index.entries, lexicon.names["name"].combine_chunks()
        rows = slice(None) if visible is None else visible
        self._lexicon = lexicon
        self._names = names if visible is None else names.filter(visible)
        self._keys, self._concepts = entries["key"][rows].copy(), entries["concept"][rows]

    def parts(self, names: list[str], own: Array | None = None) -> pd.DataFrame:
        """The taxa of level 3 of the longest known name that ends each name, and of the longest that starts it.

        `stem` is that of the longest known word that ends its last word, as "hepatitis" ends "steatohepatitis".
        A name's `own` concept does not count.
        """
        return self._parts(_Typed(names), np.full(len(names), -1) if own is None else own)

    def resemblances(self, names: list[str], definitions: pd.DataFrame) -> pd.DataFrame:
        """The `parts` of each name, what it is a variant of, and whether it names a family."""
        if not names:  # as for one short text; going through the lexicon would take longer than matching it
            return pd.DataFrame(columns=list(_COLUMNS)).astype(_COLUMNS)
        typed = _Typed(names)
        table = pd.concat([self._parts(typed, np.full(len(names), -1)), self._variants(typed, definitions)], axis=1)
        lacks_its_number = self._find(typed.keys(numbered=True)) >= 0
        return table.assign(is_family=(self._holders(typed.lowered) >= _FAMILY_HOLDERS) | lacks_its_number)

    def _parts(self, typed: _Typed, own: Array) -> pd.DataFrame:
        tokens, first, stop = typed.tokens, typed.first, typed.stop
        cut, name = expand(first + 1, np.maximum(stop, first + 1))
        ending = self._longest(tokens, name, cut, stop[name], own)
        opening = self._longest(tokens, name[::-1], first[name][::-1], cut[::-1], own)
        return pd.DataFrame({"ending": ending, "opening": opening, "stem": self._stems(typed.lowered, own)})

    def _holders(self, lowered: pa.Array) -> Array:
        """The number of concepts that have each name as a word in one of theirs, as many have "synthase"."""
        single = lowered.filter(pc.invert(pc.match_substring(lowered, " ")))
        words = pc.split_pattern(self._names, " ")
        found = pc.index_in(pc.list_flatten(words), single).fill_null(-1).to_numpy()
        hits = np.flatnonzero(found >= 0)
        rows = np.searchsorted(words.offsets.to_numpy(), hits, "right") - 1
        pairs = np.sort(pair_keys(found[hits], self._concepts[rows]))
        counts = np.bincount(pairs[first_of_each(pairs)] >> 32, minlength=len(single) + 1)
        return counts[pc.index_in(lowered, single).fill_null(len(single)).to_numpy()]

    def _variants(self, typed: _Typed, definitions: pd.DataFrame) -> pd.DataFrame:
        """`variant` says how each name stands for the concept named in `variant_of`. Both are empty if it does not.

        A `lookalike` is one letter from a name, and may be a slip or another word.
        """
        keys = typed.keys()
        defined = definitions[["written", "term"]].value_counts(sort=False)
        written = defined.index.levels[0].tolist()
        defined = defined.reset_index().assign(key=name_keys(written)[defined.index.codes[0]])
        usual = defined.sort_values(["count", "term"], ascending=False).drop_duplicates("key").set_index("key")
        abbreviated = usual["term"].reindex(keys, fill_value=-1).to_numpy()
        qualified = pc.indices_nonzero(pc.match_substring_regex(typed.names, _QUALIFIERS)).to_numpy()
        bare = pc.replace_substring_regex(typed.names.take(qualified), _QUALIFIERS, "")
        unqualified = np.full(len(keys), -1)
        unqualified[qualified] = self._find(name_keys(bare.to_pylist()))
        alike, is_slip = self._misspelt(typed.names)
        found = [self._find(keys), unqualified, abbreviated, np.where(is_slip, alike, -1), alike]
        applies = [concepts >= 0 for concepts in found]
        concept = np.select(applies, found, -1)
        known = self._lexicon.concepts["name"].take(pa.array(concept, mask=concept < 0)).fill_null("")
        variant = np.select(applies, ["variant", "variant", "abbreviation", "misspelling", "lookalike"], "")
        return pd.DataFrame({"variant": variant, "variant_of": known.to_numpy()})

    @cached_property
    def _long_words(self) -> tuple[pa.Array, Array]:
        return _long_words(self._names)

    def _find(self, keys: Array) -> Array:
        order = np.argsort(keys)  # an ordered search stays in the processor's cache
        places = np.empty(len(keys), np.int64)
        places[order] = np.searchsorted(self._keys, keys[order]).clip(max=len(self._keys) - 1)
        return np.where(self._keys[places] == keys, self._concepts[places], -1)

    def _longest(self, tokens: Tokens, name: Array, first: Array, stop: Array, own: Array) -> Array:
        phrases = describe_phrases(tokens, first, stop)
        concept = self._find(phrases["key"])
        rows = np.flatnonzero((concept >= 0) & (concept != own[name]) & (phrases["length"] - phrases["digits"] >= 3))
        rows = rows[first_of_each(name[rows])]
        branches = np.full(len(own), -1, np.int32)
        branches[name[rows]] = concept_branches(self._lexicon)[0][concept[rows]]
        return branches

    def _stems(self, lowered: pa.Array, own: Array) -> Array:
        known, word_rows = self._long_words
        last = pc.replace_substring_regex(lowered, "^.*[^a-z]", "")
        lengths, branches = pc.utf8_length(last).to_numpy(), np.full(len(last), -1, np.int32)
        endings = pa.concat_arrays([pc.utf8_slice_codeunits(last, -size) for size in _STEM_LETTERS])
        places = pc.index_in(endings, known).fill_null(-1).to_numpy().reshape(len(_STEM_LETTERS), len(last))
        for size, place in zip(_STEM_LETTERS, places, strict=True):
            rows = np.flatnonzero((place >= 0) & (lengths > size) & (branches < 0))
            concept = self._concepts[word_rows[place[rows]]]
            branches[rows] = np.where(concept != own[rows], concept_branches(self._lexicon)[0][concept], -1)
        return branches

    def _misspelt(self, names: pa.Array) -> tuple[Array, Array]:
        """The concept with a name one keystroke from each name, or -1, and whether the change is plainly a slip."""
        (typed, typed_rows), (right, right_rows) = _long_words(names), self._long_words
        typed_words, right_words = (words.to_numpy(zero_copy_only=False) for words in (typed, right))
        meant = np.full(len(typed), -1)
        for end in ((-_INTACT_LETTERS, None), (0, _INTACT_LETTERS)):
            alike = _by_letters(right, *end)
            for letters, rows in _by_letters(typed, *end).items():
                if (choices := alike.get(letters)) is not None:
                    words = typed_words[rows].tolist(), right_words[choices].tolist()
                    slips = process.cdist(*words, scorer=OSA.distance, score_cutoff=1, dtype="u1")
                    near = slips.min(axis=1) <= 1
                    meant[rows[near]] = choices[slips[near].argmin(axis=1)]
        wrong = np.flatnonzero(meant >= 0)
        concepts, is_slip = np.full(len(names), -1), np.zeros(len(names), bool)
        concepts[typed_rows[wrong]] = self._concepts[right_rows[meant[wrong]]]
        is_slip[typed_rows[wrong]] = list(map(_is_plain_slip, typed_words[wrong], right_words[meant[wrong]]))
        return concepts, is_slip


def find_resemblances(terms: pd.DataFrame, definitions: pd.DataFrame, known: KnownNames) -> pd.DataFrame:
    """A row per unknown term, in the order of `terms`."""
    return known.resemblances(terms["name"][~terms["known"]].tolist(), definitions)


def _is_plain_slip(typed: str, right: str) -> bool:
    """Two letters changed places, or the words sound the same."""
    if sorted(typed) == sorted(right):
        return True
    for pattern, sound in _SAME_SOUNDS:
        typed, right = pattern.sub(sound, typed), pattern.sub(sound, right)
    return typed == right


def _long_words(names: pa.Array) -> tuple[pa.Array, Array]:
    rows = pc.indices_nonzero(pc.match_substring_regex(names, _LONG_WORD))
    return pc.ascii_lower(names.take(rows)), rows.to_numpy()


def _by_letters(words: pa.Array, start: int, stop: int | None) -> dict[str, Array]:
    letters = pc.dictionary_encode(pc.utf8_slice_codeunits(words, start, stop))
    groups = letters.indices.to_numpy()
    rows, bounds = np.argsort(groups, kind="stable"), [0, *np.cumsum(np.bincount(groups)).tolist()]
    return {end: rows[bounds[group] : bounds[group + 1]] for group, end in enumerate(letters.dictionary.to_pylist())}
