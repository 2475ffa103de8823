"""The manual's pages, and a folder with every file that their examples name."""

import gzip
import runpy
import shutil
from pathlib import Path
from zlib import crc32

import openpyxl
import pytest

from biomarker_miner import run_campaign

_TESTS = Path(__file__).parents[1]
_PAGES = [_TESTS.parent / "README.md", *sorted(_TESTS.parent.glob("docs/*.md"))]
_SOURCES = _TESTS / "fixtures/samples/lexicon-source"
_stand_ins = runpy.run_path(str(_TESTS / "services/conftest.py"))
services, waits = _stand_ins["services"], _stand_ins["waits"]

# Each drug inhibits the cause of its disease, which gives `analogy` a pattern to learn.
_CHAINS = [
    ("allopurinol", "XDH", "gout"),
    ("infliximab", "TNF", "psoriasis"),
    ("tocilizumab", "IL6", "rheumatoid arthritis"),
    ("captopril", "renin", "hypertension"),
    ("imatinib", "ABL1", "leukemia"),
    ("sitagliptin", "DPP4", "type 2 diabetes"),
]
_FINDINGS = [
    "Fish oil lowered blood viscosity and platelet aggregation.",
    "Blood viscosity and platelet aggregation were higher in Raynaud disease.",
    "HbA1c was higher in diabetes mellitus.",
    "Adiponectin and leptin were associated with blood viscosity.",
    *(f"We found that {d} inhibits {g}. {g} causes {x}. {g} is a biomarker of {x}." for d, g, x in _CHAINS),
    *(f"We found that {drug} is effective in the treatment of {disease}." for drug, _, disease in _CHAINS[:-1]),
]


def pytest_generate_tests(metafunc):
    if "page" in metafunc.fixturenames:
        metafunc.parametrize("page", _PAGES, ids=lambda page: page.name)


@pytest.fixture(scope="session")
def manual():
    return "\n".join(page.read_text(encoding="utf-8") for page in _PAGES)


def _write_tables(folder):
    triples = [row for d, g, x in _CHAINS for row in ((d, "inhibits", g), (g, "causes", x), (d, "treats", x))][:-1]
    semmeddb = [
        f'"{n}","2","{n}","{predicate.upper()}","{crc32(a.encode())}","{a}","phsu","1",'
        f'"{crc32(b.encode())}","{b}","dsyn","1",\\N,\\N,\\N\n'
        for n, (a, predicate, b) in enumerate(triples)
    ]
    texts = {
        "campaign.toml": 'diseases = ["obesity"]\ninputs = ["abstracts"]\n'
        '[[queries]]\nservice = "pubmed"\nquery = "obesity"\n',
        "export.csv": "PMID,Title\n1,Study 1\n2,Study 2\n",
        "disgenet.tsv": "geneSymbol\tdiseaseName\nMC4R\tobesity\nFTO\tobesity\nIL6R\tobesity\nDPP4\ttype 2 diabetes\n",
        "relationships.tsv": "subject\tobject\nobesity\tleptin\nobesity\tmetformin\n",
        "triples.tsv": "".join("\t".join(row) + "\n" for row in [("subject", "predicate", "object"), *triples]),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "PREDICATION.csv.gz").write_bytes(gzip.compress("".join(semmeddb).encode()))
    symptoms = openpyxl.Workbook()
    symptoms.active.append(["symptom", "disease"])
    symptoms.active.append(["sleep apnea", "obesity"])
    symptoms.save(folder / "symptoms.xlsx")
    shutil.copy(_SOURCES / "hgnc.tsv", folder / "hgnc_complete_set.txt")
    shutil.copy(_SOURCES / "ontology.obo", folder / "mondo.obo")
    for name in ("desc2026.gz", "supp2026.gz"):
        (folder / name).write_bytes(gzip.compress((_SOURCES / "mesh.xml").read_bytes()))


@pytest.fixture(scope="session")
def placeholders(tmp_path_factory, abstracts, write_documents):
    folder = tmp_path_factory.mktemp("placeholders")
    older = [
        {"id": str(5000 + n), "title": f"Study {n}", "abstract": finding, "year": 1980 + n % 5, "source": "pubmed"}
        for n, finding in enumerate(_FINDINGS * 5)
    ]
    documents = write_documents(folder / "abstracts.jsonl", [*abstracts, *older])
    notes = write_documents(folder / "notes.jsonl", [{"id": "R-1", "title": "Leptin rose in obesity."}])
    for name, file in {"abstracts": documents, "my-abstracts": documents, "pubmed": documents, "notes": notes}.items():
        (folder / name).mkdir()
        shutil.copy(file, folder / name)
    _write_tables(folder)
    campaign = {"diseases": ["obesity", "type 2 diabetes"], "inputs": [documents], "cache": False}
    run_campaign(**campaign, out=folder / "OLD", until=2003)
    run_campaign(**campaign, out=folder / "RUN")
    shutil.copytree(folder / "RUN", folder / "NEW")
    return folder
