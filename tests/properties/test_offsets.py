import unicodedata

import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from biomarker_miner.matching.index import index_texts
from biomarker_miner.text.normalise import normalise
from biomarker_miner.text.sentences import split_sentences
from biomarker_miner.text.tokens import tokenise

# Characters that change their length when they are normalised, lowered or encoded, and those that part tokens.
AWKWARD = st.sampled_from([*"aB1 -'’s().\n\r\tβßİﬁ²½℃㎎é😀\u0301\u00ad\u200b\u00a0\u2028\x85\0", "II", "ae", "'s"])
TEXT = st.lists(AWKWARD | st.characters(codec="utf-8"), max_size=30).map("".join)
TEXTS = st.lists(TEXT, min_size=1, max_size=4)


def spans(tokens, number):
    own, shift = slice(*tokens.bounds[number : number + 2]), tokens.text_starts[number]
    return list(zip(tokens.columns.start[own] - shift, tokens.columns.end[own] - shift, strict=True))


@given(TEXTS)
def test_tokens_are_in_order_within_their_text_and_leave_out_no_letter_or_digit(texts):
    tokens = tokenise(texts)
    for number, text in enumerate(texts):
        edges = [0, *(edge for span in spans(tokens, number) for edge in span), len(text)]
        assert edges == sorted(edges)
        assert all(start < end for start, end in spans(tokens, number))
        between = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        assert not any(unicodedata.category(character)[0] in "LN" for character in between)


@given(TEXTS)
def test_a_text_splits_the_same_whatever_shares_its_batch(texts):
    def split(batch):
        tokens = tokenise(batch)
        own = slice(*tokens.bounds[-2:])
        sentences = split_sentences(tokens).of_token[own]
        words = tokens.words.folded["hash"][tokens.columns.word[own]]
        return spans(tokens, len(batch) - 1), words.tolist(), (sentences - sentences[:1]).tolist()

    assert split(texts) == split(texts[-1:])


@given(TEXTS)
def test_the_normaliser_keeps_each_word_on_its_own_line(texts):
    words = tokenise(texts).vocabulary
    alone = [normalise([word]) for word in words]
    for place, spelling in enumerate(normalise(words)):
        assert spelling.count("\n") == len(words)
        assert spelling == "".join(one[place] for one in alone)


@settings(max_examples=10)
@given(st.lists(st.tuples(TEXT, st.sampled_from(["adiponectin", "TNF-α", "Crohn’s disease"]), TEXT), min_size=5))
def test_a_mention_points_at_its_name_whatever_comes_before(lexicon, cases):
    texts = [f"{before}\nWe studied {name} there.\n{after}" for before, name, after in cases]
    found = index_texts(pa.chunked_array([texts]), lexicon, least_occurrences=1).mentions
    places = set(zip(found.document.tolist(), found.start.tolist(), found.end.tolist(), strict=True))
    for number, (before, name, _) in enumerate(cases):
        start = len(f"{before}\nWe studied ")
        assert (number, start, start + len(name)) in places
