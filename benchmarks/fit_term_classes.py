"""Fit the model that classes unknown terms, and write models/term-classes.tsv and models/term-clues.tsv.

It learns from the lexicon's names, and from the known terms and general words of a corpus with their contexts.
"""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit
from scipy import sparse

from biomarker_miner import read_documents
from biomarker_miner.content.clues import Clues
from biomarker_miner.content.hypernyms import infer_hypernyms
from biomarker_miner.content.information_map import fit_map
from biomarker_miner.content.kinds import kinds_by_rule
from biomarker_miner.content.meanings import term_clues
from biomarker_miner.content.space import fit_space
from biomarker_miner.content.term_model import clue_matrix, weight_targets
from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.matching.contexts import CONTEXTS_PER_TERM, concept_branches, first_few, gather_contexts
from biomarker_miner.matching.index import index_texts
from biomarker_miner.matching.names import find_names
from biomarker_miner.matching.resemblances import KnownNames
from biomarker_miner.matching.spans import Rule, in_order, make_spans, owners
from biomarker_miner.parallel import Workers
from biomarker_miner.records import Array, Index
from biomarker_miner.text.sentences import split_sentences
from biomarker_miner.text.tokens import tokenise

MODELS = Path(__file__).resolve().parent.parent / "models"
SHARD = 5000
MOST_WORD_OCCURRENCES = 400  # commoner general words are unlike any unknown term
NAMES_PER_CLASS = 5000
LEAST_EXAMPLES = 4
WEIGHTS = 190_000  # shipped, which keeps the file under 2 MB
EPOCHS = 2  # to choose the weights, and as many again to fit them alone
KINDS = {
    "anatomy": "anatomy",
    "parts of the body": "anatomy",
    "organisms": "organism",
    "animals": "organism",
    "plants": "organism",
    "diagnostic procedures": "method",
    "treatments and surgery": "method",
    "research methods": "method",
    "equipment": "instrument",
    "places": "name",
    "locations": "name",
}


@dataclass(frozen=True)
class Observed:
    """A corpus's terms as they would look if the lexicon lacked them."""

    index: Index
    names: np.ndarray  # the commonest spelling of each term, or "" without a context
    contexts: pa.Table
    cross_taxa: np.ndarray


def read_index(shared: Path, lexicon: Lexicon) -> tuple[pa.ChunkedArray, Index]:
    texts = read_documents([shared / "data" / "pubmed", shared / "data" / "trials"], workers=2).documents["text"]
    return texts, index_texts(texts, lexicon, workers=Workers(2))


def without(index: Index, hidden: np.ndarray) -> Index:
    """The index in which these terms are unknown."""
    terms = index.terms.copy()
    terms.loc[hidden, ["known", "taxon", "category", "significance"]] = False, -1, "other", 3
    return replace(index, terms=terms)


def observe(texts: pa.ChunkedArray, index: Index, lexicon: Lexicon) -> Observed:
    taxonomy, mentions, terms = lexicon.taxonomy, index.mentions, index.terms
    branches = np.where(terms["taxon"] >= 0, taxonomy.lineages()[terms["taxon"], 2], -1)
    occurrences = index.counts.sum(axis=0)
    rare_words = np.full(len(lexicon.concepts) + 1, -1)
    is_rare_word = lexicon.column("general")[terms["concept"]] & (terms["concept"] >= 0).to_numpy()
    is_rare_word &= (occurrences <= MOST_WORD_OCCURRENCES) & (occurrences >= 3)
    rare_words[terms["concept"][is_rare_word]] = np.flatnonzero(is_rare_word)
    sampled = first_few(mentions.term, CONTEXTS_PER_TERM)
    is_spelt_out = ~np.isin(mentions.rule, (Rule.DEFINED, Rule.CORPUS, Rule.COORDINATION))
    spelt = is_spelt_out & first_few(np.where(is_spelt_out, mentions.term, -1), CONTEXTS_PER_TERM)

    contexts, spellings = [], []
    for start in range(0, len(texts), SHARD):
        tokens = tokenise(texts[start : start + SHARD].to_pylist())
        rows = slice(*np.searchsorted(mentions.document, [start, start + SHARD]))
        part = mentions[rows]
        offset = tokens.text_starts[part.document - start]
        first, stop = (np.searchsorted(tokens.columns.start, offset + edge) for edge in (part.start, part.end))
        # A span's `short` carries its uses here: 1 for a context, 2 for a spelling.
        spans = make_spans(first, stop, part.term, Rule.NAME, sampled[rows] + 2 * spelt[rows])
        english = np.zeros(len(tokens.bounds) - 1, np.uint8)
        words = find_names(tokens, split_sentences(tokens), english, lexicon.index).matches
        words = words[(rare_words[words["word"]] >= 0) & (owners(spans, len(tokens))[words["first"]] < 0)]
        spans = in_order(spans, make_spans(words["first"], words["stop"], rare_words[words["word"]], Rule.NAME, 3))
        neighbours = np.where(is_rare_word[spans["term"]], -1, branches[spans["term"]])
        wanted = np.flatnonzero(spans["short"] & 1)
        contexts.append(gather_contexts(tokens, spans, neighbours, concept_branches(lexicon)[1], wanted))
        spans = spans[spans["short"] > 0]
        written = tokens.strings(spans["first"], spans["stop"])
        spellings.append(pd.DataFrame({"term": spans["term"], "name": written, "spelt": spans["short"] > 1}))

    counted = pd.concat(spellings).value_counts(sort=False).reset_index()
    commonest = counted.sort_values(["spelt", "count"], ascending=False, kind="stable").drop_duplicates("term")
    names = commonest.set_index("term")["name"].reindex(range(len(terms)), fill_value="").to_numpy(object, copy=True)
    table = pa.concat_tables(contexts)
    table = table.filter(first_few(table["term"].to_numpy(), CONTEXTS_PER_TERM))
    return Observed(index, names, table, _cross_taxa(index, names != "", lexicon))


def _cross_taxa(index: Index, wanted: np.ndarray, lexicon: Lexicon) -> np.ndarray:
    """The paper's best hypernym of each term, inferred while a quarter of the terms count as unknown."""
    space = fit_space(index, lexicon.taxonomy, 0, 2)
    information_map = fit_map(space.vectors, index, 0, 2)
    taxa, rows = np.full(len(wanted), -1), np.arange(len(wanted))
    for fold in range(4):
        hidden = wanted & (rows % 4 == fold)
        terms = without(index, hidden).terms.assign(known=~hidden)
        found = infer_hypernyms(replace(index, terms=terms), lexicon.taxonomy, space, information_map, 2)
        taxa[found["term"]] = found["best"]
    return taxa


def _labels(table: pd.DataFrame, lexicon: Lexicon) -> pd.DataFrame:
    lineages = lexicon.taxonomy.lineages()[table["taxon"]]
    trunk, branch = (pd.Series(lexicon.taxonomy.names[lineages[:, level]], table.index) for level in (1, 2))
    kind = branch.map(KINDS).fillna(trunk.map(KINDS)).fillna("word")
    is_other = table["category"] == "other"
    is_drug = table["is_drug"] & (branch.isin(("drugs and other foreign substances", "antibodies")))
    return table[["name", "concept", "category"]].assign(branch=branch.where(~is_other, kind), is_drug=is_drug)


def _plain_unknown_terms(observed: Observed, listed: pd.DataFrame, hidden: np.ndarray) -> pd.DataFrame:
    """Unknown terms that a rule explains, or whose last word ends names of other things but hardly any biomedical."""
    terms = observed.index.terms
    table = terms[["concept"]].assign(name=observed.names, category="other", is_drug=False)
    ruled = kinds_by_rule(observed.names.tolist(), observed.contexts, observed.contexts["term"].to_numpy())

    def last_words(names: pd.Series) -> pd.Series:
        return names.str.lower().str.rstrip("s").str.replace(r"^.*[ -]", "", regex=True)

    endings = listed.assign(last=last_words(listed["name"]), biomedical=listed["category"] != "other")
    counts = endings.groupby("last")["biomedical"].agg(["sum", "mean"])
    plain = counts.index[(counts["mean"] < 0.35) | (counts["sum"] < 3) & (counts["mean"] < 1)]
    kinds = endings[~endings["biomedical"] & endings["last"].isin(plain) & (endings["last"].str.len() > 3)]
    kinds = kinds.value_counts(["last", "branch"]).reset_index().drop_duplicates("last").set_index("last")["branch"]
    table["branch"] = np.where(ruled != "", ruled, last_words(table["name"]).map(kinds).fillna(""))
    return table[~terms["known"] & ~hidden & (table["branch"] != "") & (table["name"] != "")]


def fit(observed: Observed, lexicon: Lexicon, visible: np.ndarray, hidden: np.ndarray, folder: Path) -> None:
    """Learn from the `visible` names of the lexicon, and from all of the corpus's terms but the `hidden` ones."""
    entries, terms = lexicon.index.entries, observed.index.terms
    rows = np.flatnonzero(visible & ~entries["is_blocked"] & (entries["language"] == 0))
    concepts = lexicon.concepts.select(["category", "taxon", "is_drug"]).take(entries["concept"][rows]).to_pandas()
    names = lexicon.names["name"].take(rows).to_numpy()
    listed = _labels(concepts.assign(name=names, concept=entries["concept"][rows]), lexicon)
    known = _labels(terms.assign(name=observed.names)[terms["known"] & (observed.names != "")], lexicon)
    known = known[(known["concept"] >= 0) | (np.arange(len(known)) % 10 == 0)]  # codes are many, and all alike
    seen = pd.concat([known, _plain_unknown_terms(observed, listed, hidden)])
    listed = listed[listed["name"].str.len() <= 50].sample(frac=1, random_state=0)
    room = np.where((listed["category"] == "other") | listed["is_drug"], 4, 1) * NAMES_PER_CLASS
    listed = listed[listed.groupby(["branch", "is_drug"]).cumcount() < room]

    # Each of the corpus's terms comes twice: in full, and with as little context as a small corpus gives.
    examples = pd.concat([seen, seen, listed], ignore_index=True)
    term = observed.contexts["term"].to_numpy()
    place = seen.index.get_indexer(term)
    full, few = place >= 0, (place >= 0) & first_few(term, 3)
    contexts = pa.concat_tables([observed.contexts.filter(full), observed.contexts.filter(few)])
    cross_taxa = np.r_[observed.cross_taxa[seen.index], np.full(len(seen) + len(listed), -1)]
    names = examples["name"].tolist()
    parts = KnownNames(lexicon, visible).parts(names, examples["concept"].to_numpy())
    context_rows = np.r_[place[full], place[few] + len(seen)]
    clues = list(term_clues(names, parts, contexts, context_rows, cross_taxa, lexicon.taxonomy))
    # The lexicon's classes have other shares than a corpus's. This clue takes up the difference, and is not shipped.
    rows = np.arange(2 * len(seen), len(examples))
    clues.append(Clues("lexicon", pa.array(["yes"]), rows, np.zeros(len(rows), int), np.full(len(rows), 2.0)))

    by_class = examples.groupby(["category", "branch", "is_drug"])
    classes = by_class.size().rename("examples").reset_index().rename_axis("class")
    vocabulary = _vocabulary(clues)
    matrix = clue_matrix(clues, vocabulary, len(examples))
    targets, members = weight_targets(classes)
    category = len(classes) + members[len(classes) :].argmax(axis=0)
    random = np.random.default_rng(0)
    order = np.concatenate([random.permutation(len(examples)) for _ in range(EPOCHS)])
    weights = _fit_weights(matrix, by_class.ngroup().to_numpy(), category, order, 2 * len(seen))
    classes.to_csv(folder / "term-classes.tsv", sep="\t", lineterminator="\n")
    _write_clues(folder / "term-clues.tsv", vocabulary, weights, targets)


def _fit_weights(matrix: sparse.csr_array, labels: Array, category: Array, order: Array, seen: int) -> Array:
    """Fit all weights, keep those that move the most examples, and fit these again. `seen` rows are the corpus's."""
    weights = np.zeros((matrix.shape[1], category.max() + 1), np.float32)
    examples = matrix.indptr, matrix.indices, matrix.data, labels, category, order
    _descend(*examples, weights, np.ones_like(weights))
    uses = matrix.power(2).T @ np.where(np.arange(len(labels)) < seen, 1, 0.3)
    worth = np.abs(weights) * uses[:, None] ** 0.3
    worth[:, len(category) :] *= 2  # a category matters more than its classes
    kept = (worth >= np.sort(worth, axis=None)[-WEIGHTS:][0]).astype(np.float32)
    weights *= kept
    _descend(*examples, weights, kept)
    return weights


def _vocabulary(clues: list[Clues]) -> dict[str, pa.Array]:
    vocabulary = {}
    for slot in dict.fromkeys(clue.slot for clue in clues):
        counts = pa.concat_arrays([clue.values.take(clue.codes) for clue in clues if clue.slot == slot]).value_counts()
        values = counts.field("values").filter(pc.greater_equal(counts.field("counts"), LEAST_EXAMPLES))
        vocabulary[slot] = values.filter(pc.match_substring_regex(values, r"^[^\t\r\n]+$")).sort()
    return vocabulary


@njit(cache=True, fastmath=True)
def _descend(
    starts: Array,
    columns: Array,
    strengths: Array,
    labels: Array,
    category: Array,
    order: Array,
    weights: Array,
    free: Array,
) -> None:
    """Softmax regression by AdaGrad. A fifth of the clues is left out of each step, so that none is relied on."""
    np.random.seed(0)
    classes, targets = len(category), weights.shape[1]
    squares = np.full(weights.shape, 0.3, np.float32)
    scores = np.zeros(targets, np.float32)
    for row in order:
        cells = np.arange(starts[row], starts[row + 1])
        cells = cells[np.random.random(len(cells)) < 0.8]
        scores[:] = 0
        for cell in cells:
            clue, strength = weights[columns[cell]], strengths[cell] * np.float32(1.25)
            for target in range(targets):
                scores[target] += clue[target] * strength
        totals = scores[:classes] + scores[category]
        odds = np.exp(totals - totals.max())
        errors = np.zeros(targets, np.float32)
        errors[:classes] = odds / odds.sum()
        errors[labels[row]] -= 1
        for label in range(classes):
            errors[category[label]] += errors[label]
        for target in np.flatnonzero(np.abs(errors) > 0.004):
            for cell in cells:
                if not free[columns[cell], target]:
                    continue
                gradient = errors[target] * strengths[cell]
                squares[columns[cell], target] += gradient * gradient
                weights[columns[cell], target] -= 0.2 * gradient / np.sqrt(squares[columns[cell], target])


def _write_clues(path: Path, vocabulary: dict, weights: np.ndarray, targets: list[str]) -> None:
    clues = ((slot, value) for slot, values in vocabulary.items() for value in values.to_pylist())
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write("# Tenths of log odds for a category, or for a class of term-classes.tsv, given a clue.\n")
        file.write(
            "# Fitted on the lexicon and on PubMed and ClinicalTrials.gov (NLM) by benchmarks/fit_term_classes.py.\n"
        )
        file.write("slot\tvalue\tweights\n")
        for (slot, value), row in zip(clues, weights, strict=True):
            kept = np.flatnonzero(np.abs(row) > 0.05)
            if len(kept) and slot != "lexicon":
                pairs = " ".join(f"{targets[target]}:{round(10 * row[target])}" for target in kept)
                file.write(f"{slot}\t{value}\t{pairs}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/pubmed and data/trials")
    parser.add_argument("--models", type=Path, default=MODELS, help="the folder to write to")
    arguments, lexicon = parser.parse_args(), Lexicon()
    texts, index = read_index(arguments.shared, lexicon)
    visible, hidden = np.ones(len(lexicon.names), bool), np.zeros(len(index.terms), bool)
    fit(observe(texts, index, lexicon), lexicon, visible, hidden, arguments.models)


if __name__ == "__main__":
    main()
