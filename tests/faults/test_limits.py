"""Input just past each stated limit is refused with a message. Caps on memory and time guard against a runaway."""

import gzip
import io
import itertools
import os
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pytest

from biomarker_miner.errors import InputError
from biomarker_miner.indirect.probabilities.networks import Network, infer

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs sparse files and a cap on memory")

MB = 10**6
CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
from biomarker_miner.cli import main
main()
"""
CAMPAIGN = ["run", "--disease", "asthma", "--input", "abstracts.jsonl", "--out", "new"]


@pytest.fixture
def refusal(stored, monkeypatch):
    monkeypatch.chdir(stored.parent)

    def refusal(*arguments):
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread has buffers that count against the cap
        command = [sys.executable, "-c", CAPPED, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, timeout=600)
        assert (done.returncode, done.stdout) == (2, ""), done.stderr[-2000:]
        return done.stderr

    yield refusal
    shutil.rmtree(stored.parent)  # or the files would look vast to whatever copies the temporary folder


def sparse(name, start, size):
    with open(name, "wb") as file:  # noqa: PTH123
        file.write(start)
        file.truncate(size)
    return name


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    """Small files that unpack to just over 500 MB."""
    folder = tmp_path_factory.mktemp("packed")
    (folder / "table.gz").write_bytes(gzip.compress(b"title,term\n") + gzip.compress(b"a,b\n" * (MB // 4)) * 500)
    with zipfile.ZipFile(folder / "book.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        with archive.open("xl/worksheets/sheet1.xml", "w") as part:
            for _ in range(500):
                part.write(b" " * MB)
    # Enough that does not compress, so that the limit on XML is met before that on unpacking.
    with zipfile.ZipFile(shutil.copy(folder / "book.xlsx", folder / "pictures.xlsx"), "a") as archive:
        archive.writestr("xl/media/picture.png", bytes(6 * MB))
    return folder


@pytest.mark.parametrize(
    ("start", "limit", "message"),
    [
        (b"Notes\n", 200_000, "200,000 MB for any file"),
        (b"%PDF-1.4\n", 2000, "2,000 MB for a PDF"),
        (b'{"documents": [{"id": "1", "passages": [{"infons": {}, "offset": 0', 1000, "1,000 MB for BioC JSON"),
        (b"Leptin rose in the patients.\n" * 3000, 100, "100 MB for one text"),
        (b"title,abstract\n" + b"Leptin,It rose.\n" * 5000, 500, "table of over 500 MB"),
    ],
    ids=["any", "pdf", "bioc", "text", "table"],
)
def test_a_large_file_of_documents(refusal, start, limit, message):
    assert message in refusal("read", sparse("large", start, limit * MB + 1))


@pytest.mark.parametrize(
    "arguments",
    [[*CAMPAIGN, "--reference", "large"], ["benchmark", "run", "--against", "large"], ["analogy", "large", "asthma"]],
    ids=["reference set", "vocabulary", "triples"],
)
def test_a_large_table(refusal, arguments):
    sparse("large", b"term,disease\n", 500 * MB + 1)
    assert "larger than 500 MB" in refusal(*arguments)


@pytest.mark.parametrize(
    ("arguments", "name", "message"),
    [
        (["read"], "table.gz", "500 MB"),
        (["read"], "book.xlsx", "500 MB for a file of its size"),
        (["read"], "pictures.xlsx", "500 MB of text"),
        ([*CAMPAIGN, "--reference"], "table.gz", "unpacks to over 500 MB"),
        ([*CAMPAIGN, "--reference"], "book.xlsx", "unpacks to over 500 MB"),
        (["curate", "run", "--reviewer", "c"], "book.xlsx", "unpacks to over 500 MB"),
    ],
)
def test_a_file_that_unpacks_too_far(refusal, packed, arguments, name, message):
    assert message in refusal(*arguments, packed / name)


@pytest.mark.parametrize("arguments", [["read"], ["curate", "run", "--reviewer", "c"]])
def test_a_stray_cell_in_a_sheets_last_corner(refusal, arguments):
    book = openpyxl.Workbook()
    book.active.append(["Title", "Term", "Verdict"])
    book.active["XFD1048576"] = "x"
    book.save("stray.xlsx")
    assert "column XFD and row 1,048,576" in refusal(*arguments, "stray.xlsx")


def test_too_many_files_in_an_archive(refusal):
    with zipfile.ZipFile("many.zip", "w") as archive:
        archive.writestr("a", "")
        archive.filelist *= 200_001
    assert "limit of 200,000 files" in refusal("read", "many.zip")


def test_too_many_archives_within_one_another(refusal, stored):
    content = b"Leptin rose."
    for _ in range(4):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            archive.writestr("inner", content)
        content = buffer.getvalue()
    (stored.parent / "nested.zip").write_bytes(content)
    assert "limit of 3 archives" in refusal("read", "nested.zip")


@pytest.mark.parametrize(("concepts", "predicates"), [(300_001, 1), (200, 101)])
def test_too_many_concepts_or_predicates(refusal, stored, concepts, predicates):
    rows = "".join(f"a{n}\tp{n % predicates}\ta{n + 1}\n" for n in range(concepts - 1))
    (stored.parent / "triples.tsv").write_text(f"subject\tpredicate\tobject\n{rows}", encoding="utf-8")
    assert f"{concepts:,} concepts and {predicates} predicates" in refusal("analogy", "triples.tsv", "a1")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["query", "run", "SELECT a FROM documents".ljust(5001)], "5,000 characters"),
        (["query", "run", "SELECT a | b, c, d, e, f, g, h FROM documents"], "at most 6 conditions"),
        (["neighbours", "run", *["asthma"] * 21], "1 to 20 terms"),
        (["neighbours", "run", "asthma", "--top", 501], "1 to 500 neighbours"),
        (["connect", "run", "leptin", "periostin", "--topics", 101], "1 to 100 topics"),
        ([*CAMPAIGN, "--seed", 2**32], "`seed` cannot be"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_an_argument_past_its_limit(refusal, arguments, message):
    assert message in refusal(*arguments)


def test_a_network_that_is_too_dense_to_infer_from():

    # Every two of 23 causes share an effect, and a chain gathers the effects, so no order spares joining all 23.
    parents = [[] for _ in range(23)]
    for pair in itertools.combinations(range(23), 2):
        parents.append([*pair, len(parents) - 1] if len(parents) > 23 else list(pair))
    nodes = range(len(parents))
    network = Network(list(map(str, nodes)), [(node,) for node in nodes], parents, [[] for _ in nodes])
    with pytest.raises(InputError, match="too dense"):
        infer(network, [nodes[-1]], lambda variables: np.ones((2,) * len(variables)))
