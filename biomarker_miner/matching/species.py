"""Which organism a sentence is about. The lexicon's genes are human, and stand in for their orthologues."""

import numpy as np

from biomarker_miner.records import SPECIES, Array
from biomarker_miner.text.sentences import Sentences
from biomarker_miner.text.tokens import Tokens

_CUES = {
    "human": "human patient participant volunteer men women woman child children adolescent people person individual "
    "infant boy boys girl cohort proband family families outpatient inpatient subject",
    "mouse": "mouse mice murine musculus",
    "rat": "rat rats wistar dawley zucker",
    "other animal": "animal rodent rabbit dog dogs canine cat cats feline pig pigs porcine swine "
    "piglet sheep ovine cow cows cattle bovine "
    "horse equine goat monkey macaque baboon hamster chicken chick zebrafish xenopus drosophila elegans",
    "yeast": "yeast saccharomyces cerevisiae pombe",
    "plant": "arabidopsis thaliana maize seedling cultivar",
    "microbe": "coli subtilis",
}
_HUMAN = SPECIES.index("human")


def sentence_species(tokens: Tokens, sentences: Sentences) -> Array:
    """Each sentence's place in SPECIES: the organism that it names most, or else the one that its text names most."""
    cue = np.zeros(len(tokens.vocabulary), np.uint8)
    for species, words in _CUES.items():
        cue[tokens.among(words.split())] = SPECIES.index(species)
    capitals = tokens.words.cased["capitals"]
    cue[(capitals > 1) & (capitals <= 3)] = 0  # CAT is catalase
    places = tokens.places(cue > 0)
    named = cue[tokens.columns.word[places]]

    def commonest(groups: Array, count: int) -> Array:
        votes = np.bincount(groups * len(SPECIES) + named, minlength=count * len(SPECIES)).reshape(count, len(SPECIES))
        # Animal studies speak of patients too, and "human insulin" is given to mice, so humans lose a tie.
        return (2 * votes - (np.arange(len(SPECIES)) == _HUMAN)).argmax(axis=1).astype(np.uint8)

    own = commonest(sentences.of_token[places], len(sentences.in_capitals))
    of_text = commonest(tokens.owners(places), len(sentences.first_of_text))
    return np.where(own > 0, own, of_text[tokens.owners(sentences.bounds[:-1])])
