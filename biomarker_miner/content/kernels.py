"""The compiled loops. They release the GIL and treat each row on its own, so blocks can run in threads."""

import numpy as np
from numba import njit
from scipy import sparse

from biomarker_miner.records import Array

Csr = tuple[Array, Array, Array]


def top_columns(scores: sparse.csr_array, count: int) -> Array:
    """Each row's `count` best columns with a positive score, padded with -1. The lower column wins a tie."""
    return _top_columns(*csr_arrays(scores, np.float32), count)


def csr_arrays(matrix: sparse.csr_array, values: type = np.int32) -> Csr:
    """A matrix's arrays in fixed types, so that each loop is compiled once. Those of an index are not copied."""
    # Unsigned indices spare the loops their checks for negative ones.
    starts, columns = _fixed(matrix.indptr, np.int64).view(np.uint64), _fixed(matrix.indices, np.int32).view(np.uint32)
    return starts, columns, _fixed(matrix.data, values)


def rows_of(matrix: Csr, rows: slice) -> Csr:
    return matrix[0][rows.start : rows.stop + 1], matrix[1], matrix[2]


def _fixed(array: Array, kind: type) -> Array:
    view: Array = np.ascontiguousarray(array, kind).view()
    view.flags.writeable = False
    return view


@njit(cache=True, nogil=True, inline="always")
def _insert(columns: Array, scores: Array, column: int, score: np.float32) -> None:
    place = len(scores)
    while place > 0 and (score > scores[place - 1] or (score == scores[place - 1] and column < columns[place - 1])):
        place -= 1
        if place + 1 < len(scores):
            columns[place + 1], scores[place + 1] = columns[place], scores[place]
    if place < len(scores):
        columns[place], scores[place] = column, score


@njit(cache=True, nogil=True)
def _top_columns(starts: Array, columns: Array, values: Array, count: int) -> Array:
    best = np.full((len(starts) - 1, count), -1, np.int32)
    scores = np.zeros((len(starts) - 1, count), np.float32)
    for row in range(len(best)):
        kept, kept_scores = best[row], scores[row]
        for entry in range(starts[row], starts[row + 1]):
            if values[entry] >= kept_scores[count - 1]:
                _insert(kept, kept_scores, columns[entry], values[entry])
    return best


@njit(cache=True, nogil=True)
def sum_columns(counts: Csr, worth: Array, counted: Array, width: int) -> Array:
    """Each column's sum of `worth[count]` over the rows that are `counted`."""
    starts, columns, values = counts
    sums = np.zeros(width)
    for row in range(len(counted)):
        if counted[row]:
            for entry in range(starts[row], starts[row + 1]):
                sums[columns[entry]] += worth[values[entry]]
    return sums


@njit(cache=True, nogil=True)
def multiply(counts: Csr, worth: Array, right: Array) -> Array:
    """The matrix of `worth[count]` times a dense one."""
    starts, columns, values = counts
    result = np.zeros((len(starts) - 1, right.shape[1]), np.float32)
    for row in range(len(result)):
        sums = result[row]
        for entry in range(starts[row], starts[row + 1]):
            factor, added = worth[values[entry]], right[columns[entry]]
            for place in range(len(sums)):
                sums[place] += factor * added[place]
    return result


@njit(cache=True, nogil=True)
def mark_neurons(starts: Array, terms: Array, neurons: Array, neuron_sets: Array) -> None:
    """Set, in each term's row of 64-bit words, the bits of the neurons whose documents contain it."""
    for document in range(len(neurons)):
        word, bit = neurons[document] // 64, np.uint64(1) << np.uint64(neurons[document] % 64)
        for entry in range(starts[document], starts[document + 1]):
            neuron_sets[terms[entry], word] |= bit


@njit(cache=True, nogil=True)
def _count_bits(word: np.uint64) -> int:
    # LLVM recognises this loop and emits the processor's own instruction.
    bits = 0
    while word:
        word &= word - np.uint64(1)
        bits += 1
    return bits


@njit(cache=True, nogil=True)
def cross_tabulate(
    unknown: Array,
    holders: Csr,
    counts: Csr,
    weights: Array,
    neuron_sets: Array,
    neuron_counts: Array,
    keep: int,
) -> tuple[Array, Array]:
    """The `keep` most relevant cross-terms of each unknown term, and their relevance.

    `holders` lists each unknown term's documents, and `counts` each document's terms. Relevance is
    occurrences × weight × (neurons with both terms / neurons with either).
    """
    holder_starts, documents, _ = holders
    starts, terms, occurrences = counts
    best = np.full((len(unknown), keep), -1, np.int32)
    relevance = np.zeros((len(unknown), keep), np.float32)
    totals = np.zeros(len(weights), np.float32)
    seen = np.zeros(len(weights) + 1, np.uint32)
    for row in range(len(unknown)):
        distinct = np.uint64(0)
        for document in documents[holder_starts[row] : holder_starts[row + 1]]:
            for entry in range(starts[document], starts[document + 1]):
                term = terms[entry]
                seen[distinct] = term
                distinct += np.uint64((totals[term] == 0) & (weights[term] > 0))
                totals[term] += occurrences[entry]
        own, own_set, kept, kept_scores = (
            neuron_counts[unknown[row]],
            neuron_sets[unknown[row]],
            best[row],
            relevance[row],
        )
        for term in seen[:distinct]:
            score, other = totals[term] * weights[term], neuron_counts[term]
            totals[term] = 0
            # Most cross-terms would lose even if one set of neurons held the other.
            if score * min(own, other) < kept_scores[keep - 1] * max(own, other):
                continue
            both = 0
            for word in range(len(own_set)):
                both += _count_bits(own_set[word] & neuron_sets[term, word])
            _insert(kept, kept_scores, term, np.float32(score * both / (own + other - both)))
    return best, relevance
