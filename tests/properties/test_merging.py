import json
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from biomarker_miner.campaign.sharing import public_part
from biomarker_miner.corpus import Input, read_corpus

TITLES = ["Serum leptin and beta cells in adults with obesity", "SERUM LEPTIN AND β-CELLS IN ADULTS WITH OBESITY."]
TITLES += ["Serum ghrelin after surgery in children with obesity"]
ABSTRACTS = ["", "It rose.", "It rose. It then fell again in all of them.", "Nothing changed."]
SECRET = "Unpublished"


def records(identifiers, abstracts, mesh):
    """Few values, so that records often collide."""
    optional = {"doi": st.sampled_from(["10.5555/a", "10.5555/b"]), "year": st.sampled_from([2001, 2002])}
    return st.fixed_dictionaries(
        {"id": st.sampled_from(identifiers), "title": st.sampled_from(TITLES), "abstract": st.sampled_from(abstracts)},
        optional=optional | {"mesh": st.just([mesh])},
    )


PUBMED = st.lists(records(["7", "8"], ABSTRACTS, "Obesity"), min_size=1, max_size=4)
EMBASE = st.lists(records(["x", "y"], ABSTRACTS, "Leptin"), max_size=3)
PRIVATE = st.lists(
    records(["7", "x", "z"], [*ABSTRACTS, f"{SECRET} result.", f"It rose. {SECRET} remark."], SECRET), max_size=3
)
FILES = st.fixed_dictionaries({"pubmed": PUBMED, "embase": EMBASE, "internal": PRIVATE})
few = settings(max_examples=60)


def read(files):
    """Each file is given as its source and its records."""
    with tempfile.TemporaryDirectory() as folder:
        inputs = []
        for number, (source, rows) in enumerate(files):
            if rows:
                inputs.append(Input(Path(folder, f"{source}-{number}.jsonl"), source))
                inputs[-1].path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return read_corpus(inputs, public_sources=["embase"])


def documents(corpus, columns=("text", "public", "doi", "year", "mesh")):
    return sorted(map(repr, corpus.documents.select(columns).to_pylist()))


@few
@given(FILES)
def test_each_record_ends_in_exactly_one_document(files):
    corpus = read(files.items())
    given = sum(map(len, files.values()))
    origins = [(origin["file"], origin["record"]) for row in corpus.records() for origin in row["origins"]]
    assert len(origins) == len(set(origins)) == given == corpus.counts.read == len(corpus) + corpus.counts.merged
    assert len(set(corpus.documents["id"].to_pylist())) == len(corpus) == corpus.counts.kept


@few
@given(FILES)
def test_reading_everything_twice_changes_nothing(files):
    assert documents(read([*files.items(), *files.items()])) == documents(read(files.items()))


@few
@given(FILES, st.permutations(range(3)))
def test_the_order_of_sources_changes_nothing(files, order):
    given = list(files.items())
    assert documents(read(given[place] for place in order)) == documents(read(given))


@few
@given(FILES)
def test_private_text_is_neither_lost_nor_shared(files):
    corpus = read(files.items())
    columns = ("id", "text", "public", "doi", "year", "mesh")
    assert documents(public_part(corpus), columns) == documents(read((files | {"internal": []}).items()), columns)
    private = " ".join(row["text"] for row in corpus.records() if not row["public"])
    assert all(row["abstract"] in private for row in files["internal"] if SECRET in row["abstract"])
