import gzip
import hashlib
from pathlib import Path

import pytest

from biomarker_miner.corpus import Counts, Input, read_corpus
from biomarker_miner.errors import InputError

GOOD = b'{"id": "a", "title": "Leptin"}\n'
BAD_FILES = [
    (b"", "is empty"),
    (b" \n", "is empty"),
    (gzip.compress(b""), "is empty"),
    (gzip.compress(GOOD * 50)[:-12], "cut short"),
    (gzip.compress(GOOD * 50)[:12] + b"\xff" * 50, "damaged"),
    (GOOD + GOOD[:15], "cut short in line 2"),
    (b"%PDF-1.7\n\xff\xfe", "PDF that is cut short"),
    (b"<html><body>Sign in</body></html>", "sign-in or error page"),
    (b'[\n{"id": "a", "title": "Leptin"},\n', "cut short"),
    (b'{"name": "no document"}\n', "no usable document"),
    (b"<PubmedArticleSet></PubmedArticleSet>", "holds no documents"),
]


@pytest.mark.parametrize(("content", "cause"), BAD_FILES)
def test_a_bad_file_stops_the_run_if_named_and_is_a_rejection_in_a_folder(write, content, cause):
    bad = write("folder/bad", content)
    with pytest.raises(InputError, match=f"bad .*{cause}"):
        read_corpus([bad])
    with pytest.raises(InputError, match=f"No file in the folder .*{cause}"):
        read_corpus([bad.parent])
    write("folder/deeper/good", GOOD)
    write("folder/.DS_Store", b"\0")
    corpus = read_corpus([bad.parent])
    assert corpus.counts == Counts(read=2, kept=1, merged=0, rejected=1, unreadable_files=1)
    [rejection] = corpus.rejections.to_pylist()
    assert rejection["file"] == "folder/bad"
    assert cause in rejection["reason"]


def test_nothing_to_read(tmp_path):
    for inputs, cause in [([tmp_path / "x"], "does not exist"), ([tmp_path], "is empty"), ([], "nothing to read")]:
        with pytest.raises(InputError, match=cause):
            read_corpus(inputs)


def test_files_are_described_for_the_manifest(write):
    path = write("a.gz", GOOD)
    [file] = read_corpus([path, path]).files
    assert (file.name, file.format, file.size, file.counts.kept) == ("a.gz", "JSON Lines", path.stat().st_size, 1)
    assert file.sha256 == hashlib.sha256(path.read_bytes()).hexdigest()


def test_workers_change_nothing(jsonl, tmp_path, monkeypatch):
    monkeypatch.setattr("biomarker_miner.corpus.file_tasks._WORTH_WORKERS", 1)
    for part in (10, 2, 1):
        jsonl(f"part-{part}", {"id": part, "title": f"Part {part}"}, {"pmid": 5, "title": "Shared"})
    steps = []
    corpus = read_corpus([tmp_path], workers=2, progress=lambda *step: steps.append(step))
    assert corpus == read_corpus([tmp_path])
    assert corpus.titles() == ["Part 1", "Part 2", "Part 10", "Shared"]
    assert steps == [("Reading", done, 3) for done in range(4)]


@pytest.mark.parametrize(
    ("record", "label", "expected"),
    [
        ({"id": "123"}, None, ("123", "internal", False)),
        ({"id": "x", "doi": "10.5555/a"}, None, ("x", "internal", False)),
        ({"id": "123", "source": "PubMed"}, None, ("123", "pubmed", True)),
        ({"id": "PMID: 123"}, None, ("123", "pubmed", True)),
        ({"id": "x", "pmid": 123.0}, None, ("123", "pubmed", True)),
        ({"id": "nct00000001"}, None, ("NCT00000001", "trials", True)),
        ({"id": "PMC123456"}, None, ("PMC123456", "pmc", True)),
        ({"id": "123"}, "pubmed", ("123", "pubmed", True)),
        ({"id": "123", "source": "pubmed"}, "Internal", ("123", "internal", False)),
        ({"id": "123", "source": "internal"}, "pubmed", ("123", "internal", False)),
        ({"id": "123", "source": "lab"}, "pubmed", ("123", "lab", False)),
        ({"id": "NCT00000001"}, "lab", ("NCT00000001", "lab", False)),
        ({"id": "x"}, "patents", ("x", "patents", True)),
        ({}, None, ("a.jsonl:1", "internal", False)),
    ],
)
def test_which_records_are_public(jsonl, record, label, expected):
    path = jsonl("a.jsonl", record | {"title": "T"})
    [read] = read_corpus([Input(path, label)], public_sources=["patents", "internal"]).records()
    assert (read["id"], read["source"], read["public"]) == expected


@pytest.mark.parametrize("order", [1, -1])
def test_an_internal_label_holds_for_a_file_inside_a_public_folder(jsonl, order):
    path = jsonl("all/notes.jsonl", {"id": "1", "title": "T"})
    corpus = read_corpus([Input(path.parent, "pubmed"), Input(path, "internal")][::order])
    assert corpus.documents["public"].to_pylist() == [False]


def test_spelling_of_an_input(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("year=2020/a.jsonl", GOOD)
    assert Input.parse("year=2020/a.jsonl") == Input(Path("year=2020/a.jsonl"))
    assert Input.parse("Trials=year=2020") == Input(Path("year=2020"), "trials")
    assert Input.parse("data/k=v") == Input(Path("data/k=v"))
    with pytest.raises(InputError, match="names no file"):
        Input.parse("internal=")
