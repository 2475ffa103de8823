from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from biomarker_miner.errors import InputError
from biomarker_miner.indirect.probabilities.language import MOST_CONDITIONS, Create, Name, Select, Table, parse

BARE = ["CRP", "IL-6", "Crohn's disease", "5'-nucleotidase", "1,25-dihydroxyvitamin D", "TNF-α", "notch 1", "Lp(a)"]
BARE += ["HGNC:6553", "selectin P", "Graves' disease", "5-HT", "type 2 diabetes", "IL6", "factor 8"]
WORDS = st.sampled_from([*BARE, ",", "|", ";", "~", "from", "FROM documents", "NOT", "limit 3", "as"])
SPACE = st.sampled_from([" ", "  ", "\n", "\t", "\u00a0"])


@st.composite
def keyword(draw, word):
    return draw(SPACE) + draw(st.sampled_from([word, word.lower(), word.title()])) + draw(SPACE)


@st.composite
def name(draw, may_negate=False):
    """A name as it is typed, and as it is meant."""
    quotes = draw(st.sampled_from(["", '""', "“”", "``"]))
    text = " ".join(draw(st.lists(WORDS, min_size=1, max_size=4))) if quotes else draw(st.sampled_from(BARE))
    negation = draw(st.sampled_from(["", "~", "NOT ", "not "])) if may_negate else ""
    return f"{negation}{quotes[:1]}{text}{quotes[1:]}", Name(text, bool(quotes), bool(negation))


@st.composite
def table(draw):
    typed, target = draw(name())
    conditions = draw(st.lists(name(may_negate=True), max_size=MOST_CONDITIONS))
    if conditions:
        typed += draw(st.sampled_from(["|", " | "])) + ("," + draw(SPACE)).join(one for one, _ in conditions)
    return typed, Table(target, [meant for _, meant in conditions])


@given(table(), st.booleans(), st.none() | st.integers(0, 10**6), st.data())
def test_a_select_means_what_was_written(table, infer, limit, data):
    typed = data.draw(keyword("SELECT")) + table[0] + data.draw(keyword("FROM")) + "Mine"
    typed += data.draw(keyword("COMPUTE INFERENCE")) if infer else ""
    typed += "" if limit is None else data.draw(keyword("LIMIT")) + str(limit)
    assert parse(typed + data.draw(st.sampled_from(["", ";", " ;\n"]))) == Select(table[1], "mine", infer, limit)


@given(st.lists(table(), min_size=1, max_size=3), st.sampled_from([";", "; ", " ;\n"]))
def test_a_network_has_the_tables_that_were_written(tables, separator):
    typed = "CREATE NETWORK mine AS " + separator.join(one for one, _ in tables)
    assert parse(typed) == Create("mine", None, [meant for _, meant in tables])


@given(st.lists(WORDS | st.sampled_from([*"\"'`“”\0 "]) | st.text(max_size=3), max_size=12))
def test_any_other_text_is_refused_or_has_no_empty_name(parts):
    with suppress(InputError):
        found = parse(f"SELECT {''.join(parts)} FROM documents").table
        assert all(one.text.strip() for one in (found.target, *found.conditions))
