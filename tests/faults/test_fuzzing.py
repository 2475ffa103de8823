"""Every parser gets damaged copies of valid files. It must give a result or an `InputError`, and lose nothing unsaid.

`FUZZ_ROUNDS=1000 pytest tests/faults/test_fuzzing.py` makes the campaign longer.
"""

import csv
import gzip
import io
import os
import random
import re
import traceback
import zipfile
from pathlib import Path

import docx
import openpyxl
import pptx
import pytest

from biomarker_miner.campaign.judgements import combine
from biomarker_miner.campaign.loading import load_settings
from biomarker_miner.corpus import read_corpus
from biomarker_miner.errors import InputError
from biomarker_miner.export.returned import returned_rows
from biomarker_miner.indirect.predications.triples import read_triples
from biomarker_miner.indirect.probabilities.language import parse
from biomarker_miner.lexicon.extend import building, formats
from biomarker_miner.lexicon.extend.changes import Extension
from biomarker_miner.lexicon.extend.own_names import add_own_names
from biomarker_miner.lexicon.reference_sets import read_reference_set
from biomarker_miner.lexicon.vocabularies import read_vocabularies
from biomarker_miner.storage.verdicts import VerdictLog

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 8))
SAMPLES = Path(__file__).parents[1] / "fixtures" / "samples"
# Samples name these in their first, second and third record.
FIRST, SECOND, THIRD = "leptin", "ghrelin", "resistin"
REPORTED = "a rejection was reported"
SIGNS = [*(bytes([sign]) for sign in b"\"',;|\t\n\r\0\\#{}[]<>&@%=:~ \xff"), b"\xef\xbb\xbf", "β\u2028²".encode()]
VALUES = [b"", b"0", b"-1", b"1.5", b"1e999", b"9" * 30, b"null", b"true", b"[]", b"{}", b'""', b"#NAME?", b"\\ud800"]


def mutated(content, choose):
    """One slip of a hand, a program or a transfer."""
    start = choose.randrange(len(content) + 1)
    end = start + choose.choice([1, 1, 3, 20])
    lines = content.splitlines(keepends=True) or [b""]
    match choose.randrange(10):
        case 0:
            return content[:start]
        case 1:
            return content[:start] + content[end:]
        case 2:
            return content[:start] + choose.randbytes(1) + content[start + 1 :]
        case 3 | 4:
            return content[:start] + choose.choice(SIGNS) + content[start:]
        case 5:
            return content[:start] + choose.choice([*SIGNS, content[start:end]]) * 1200 + content[start:]
        case 6:
            line = choose.randrange(len(lines))
            return b"".join(lines[:line] + choose.choice([[], lines[line : line + 1] * 2]) + lines[line + 1 :])
    words = list(re.finditer(choose.choice([rb"\w+", rb"\d+", rb'"[^"]*"']), content))
    start, end = choose.choice(words).span() if words else (start, end)
    return content[:start] + choose.choice(VALUES) + content[end:]


def mutated_within(package, choose):
    """An Office file whose zip is sound, and one of whose parts is not."""
    with zipfile.ZipFile(io.BytesIO(package)) as old, zipfile.ZipFile(buffer := io.BytesIO(), "w") as new:
        chosen = choose.choice([name for name in old.namelist() if re.search("sheet1|book|String|document|e1.x", name)])
        for name in old.namelist():
            new.writestr(name, mutated(old.read(name), choose) if name == chosen else old.read(name))
    return buffer.getvalue()


def as_workbook(path):
    book = openpyxl.Workbook()
    for row in csv.reader(path.read_text("utf-8").splitlines(), delimiter="\t" if path.suffix == ".tsv" else ","):
        book.active.append(row)
    book.active["J9"] = "=1+1"
    book.active.merge_cells("K2:K3")
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.fixture
def parsers(lexicon):
    """Each reads a file, and gives what it found as text."""

    def documents(path):
        corpus = read_corpus([path])
        counts = corpus.counts
        assert counts.read == len(corpus) + counts.merged + len(corpus.rejections)
        return repr(list(corpus.records())) + REPORTED * bool(counts.rejected)

    def verdicts(path):
        current = VerdictLog(path).current()
        return repr((current, combine(map(vars, current)))).encode().decode()

    def lexicon_source(path):
        with building._reading(path):  # joining the records to the lexicon would take a second each time
            reader = building._READERS.get(formats.recognise(path))
            return repr(list(reader(path) if reader else formats.read_umls(path, [], [])))

    return {
        "campaign": lambda path: load_settings(path).model_dump_json(),
        "documents": documents,
        "lexicon-source": lexicon_source,
        "names": lambda path: repr(add_own_names(Extension(lexicon), path)),
        "query": lambda path: repr(parse(path.read_text("utf-8", "surrogateescape"))),
        "reference-set": lambda path: repr(read_reference_set(path)),
        "triples": lambda path: read_triples(path)[0].to_csv(),
        "verdict-log": verdicts,
        "vocabulary": lambda path: read_vocabularies([path]).to_csv(),
        "workbook": lambda path: repr(returned_rows(path.read_bytes(), path.name)),
    }


@pytest.fixture
def fuzz(parsers, tmp_path):
    def fuzz(kind, name, content, mutate):
        """Gives each damaged copy that was read, with its result."""
        path, choose = tmp_path / name, random.Random(f"{kind}/{name}")
        path.write_bytes(content)
        assert REPORTED not in parsers[kind](path)
        results, crashes = [], {}
        for _ in range(ROUNDS):
            path.write_bytes(damaged := mutate(content, choose))
            try:
                results.append((damaged, parsers[kind](path)))
            except InputError as error:
                assert len(str(error)) > 20
            except KeyboardInterrupt:
                raise
            except BaseException as error:  # a panic in a Rust library is no Exception
                place = traceback.extract_tb(error.__traceback__)[-1]
                crashes[type(error).__name__, place.name] = f"{error!s:.100}", damaged[:400]
        if crashes:
            pytest.fail(repr(crashes))
        return results

    return fuzz


def samples(*patterns):
    paths = sorted(path for pattern in patterns for path in SAMPLES.glob(pattern))
    return pytest.mark.parametrize("sample", paths, ids=lambda path: f"{path.parent.name}/{path.name}")


@samples("[!w]*/*")
def test_damaged_text(fuzz, sample):
    fuzz(sample.parent.name, sample.name, sample.read_bytes(), mutated)


# Within a page of a PDF there are no records, and pdfium does not say what it could not draw.
@samples("documents/[!r]*", "vocabulary/*", "reference-set/*", "triples/*", "verdict-log/*")
def test_damage_to_one_record_loses_no_other_silently(fuzz, sample):
    def second_record_mutated(content, choose):
        start, end = choose.choice(list(re.finditer(f".*{SECOND}.*".encode(), content))).span()
        return content[:start] + mutated(content[start:end], choose) + content[end:]

    results = fuzz(sample.parent.name, sample.name, sample.read_bytes(), second_record_mutated)
    lost = [damaged for damaged, found in results if REPORTED not in found and not (FIRST in found and THIRD in found)]
    if lost:
        pytest.fail(f"{len(lost)} lost a record, such as {min(lost, key=len)!r}")


@samples("documents/pubmed.xml", "vocabulary/*.obo", "vocabulary/ctd.tsv", "reference-set/*")
def test_damaged_gzip(fuzz, sample):
    fuzz(sample.parent.name, f"{sample.name}.gz", gzip.compress(sample.read_bytes(), mtime=0), mutated)


@samples("documents/table.csv", "vocabulary/ctd.tsv")
def test_damaged_zip(fuzz, sample):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo(sample.name), sample.read_bytes(), zipfile.ZIP_DEFLATED)
    fuzz(sample.parent.name, "files.zip", buffer.getvalue(), mutated)


@pytest.mark.parametrize("mutate", [mutated, mutated_within])
@samples("documents/table.csv", "vocabulary/table.csv", "reference-set/*", "workbook/*")
def test_damaged_spreadsheets(fuzz, sample, mutate):
    fuzz(sample.parent.name, "table.xlsx", as_workbook(sample), mutate)


def test_damaged_word_files_and_slides(fuzz):
    text, deck = docx.Document(), pptx.Presentation()
    text.add_paragraph("Leptin rose.")
    text.add_table(1, 1).cell(0, 0).text = "Ghrelin"
    deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = "Leptin rose."
    for name, document in (("text.docx", text), ("deck.pptx", deck)):
        document.save(buffer := io.BytesIO())
        fuzz("documents", name, buffer.getvalue(), mutated_within)
