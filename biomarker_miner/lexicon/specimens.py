"""A marker named with the specimen that it is measured in, as "fecal calprotectin" is, is still that marker."""

import re
from collections.abc import Sequence

from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.records import CATEGORIES

SPECIMEN_WORDS = "blood circulating csf faecal fecal plasma saliva salivary serum sputum stool urinary urine".split()
MOLECULES = ("gene", "protein", "chemical")
_SPECIMEN = "|".join([*SPECIMEN_WORDS, "cerebrospinal fluid"])
_AROUND_A_MARKER = re.compile(rf"^({_SPECIMEN})\s+|\s+(levels?|concentrations?)$", re.IGNORECASE)


def resolve_marker(name: str, lexicon: Lexicon, categories: Sequence[str] = CATEGORIES) -> list[int]:
    """As `Lexicon.resolve`, but a name that the lexicon lacks may be a molecule's with a specimen or "levels"."""
    bare = _AROUND_A_MARKER.sub("", name.strip())
    if bare == name.strip() or lexicon.resolve(name):
        return lexicon.resolve(name, categories)
    return lexicon.resolve(bare, [category for category in categories if category in MOLECULES])
