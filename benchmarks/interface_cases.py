"""What is timed: each command with its Python counterpart."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import openpyxl

import biomarker_miner as bm
from biomarker_miner.campaign.runs import cache_beside
from biomarker_miner.parallel import default_workers

DISEASES = ("diabetes mellitus", "obesity")
MOST_FETCHED = 5000
_JUDGED = 20
_SQL = "SELECT genes | obesity, NOT diabetes mellitus FROM documents LIMIT 10"


@dataclass
class Sample:
    """The inputs of one size."""

    folder: Path
    size: int
    run: Path
    run_size: int

    def __post_init__(self) -> None:
        self.documents, self.titles = self.folder / "documents", self.folder / "titles.jsonl"
        self.out, self.returned = self.folder / "scratch/out", self.folder / "returned.xlsx"
        self.fetched = min(self.size // 8, MOST_FETCHED)

    def clear(self) -> None:
        shutil.rmtree(self.out.parent, ignore_errors=True)
        self.out.parent.mkdir()

    def forget_run(self) -> None:
        shutil.rmtree(self.folder / "run", ignore_errors=True)
        shutil.rmtree(cache_beside(self.run), ignore_errors=True)

    def judge(self) -> None:
        """Save the run's workbook with more verdicts, as a reviewer would."""
        book = openpyxl.load_workbook(bm.Run(self.run).workbook)
        column = next(cells for sheet in book for cells in sheet.columns if cells[0].value == "Verdict")
        for number, cell in enumerate([cell for cell in column if not cell.value][:_JUDGED]):
            cell.value = "reject" if number % 3 else "accept"
        book.save(self.returned)


@dataclass
class Case:
    name: str
    arguments: list[Any] | None
    function: partial[Any] | None
    size: int = 0  # documents; none if the input is always the same
    before: Callable[[], object] = lambda: None  # not timed
    keeps_index: bool = False  # so its first call is timed apart
    target: float | None = None  # seconds
    status: int = 0


def campaign(documents: Path, out: Path) -> list[Any]:
    return ["run", *(f"--disease={name}" for name in DISEASES), "--input", documents, "--out", out]


def cases(sample: Sample, earlier_run: Path, shared: Path) -> list[Case]:
    """`run` comes first, since it makes the run that others open. Those that change a run come last."""
    return [*_on_documents(sample), *_on_a_run(sample, earlier_run, shared), *_of_one_size(sample.out, shared)]


def _on_documents(sample: Sample) -> list[Case]:
    documents, made, out, workers = sample.documents, sample.folder / "run", sample.out, default_workers()
    search, titles, file = f"first{sample.fetched}", f"pubmed={sample.titles}", out.with_name("campaign.toml")
    searching = f'diseases = ["obesity"]\n[[queries]]\nservice = "pubmed"\nquery = "{search}"\n'
    return [
        Case(
            "run",
            campaign(documents, made),
            partial(bm.run_campaign, diseases=DISEASES, inputs=[str(documents)], out=made),
            sample.size,
            sample.forget_run,
        ),
        Case("read", ["read", documents], partial(bm.read_documents, documents, workers=workers), sample.size),
        Case(
            "annotate",
            ["annotate", documents, "--disease=obesity"],
            partial(bm.annotate, documents, diseases=["obesity"], workers=workers),
            sample.size,
        ),
        Case(
            "fetch",
            ["fetch", file, "--downloads", out],
            partial(bm.fetch, file, downloads=out),
            sample.fetched,
            partial(file.write_text, searching, encoding="utf-8"),
        ),
        Case(
            "fetch --expand",
            ["fetch", "--expand", search, "--downloads", out],
            partial(bm.fetch_terms, search, out),
            sample.fetched,
        ),
        Case(
            "fetch --abstracts",
            ["fetch", "--abstracts", titles, "--downloads", out],
            partial(bm.fetch_abstracts, titles, out),
            sample.fetched,
        ),
    ]


def _on_a_run(sample: Sample, earlier_run: Path, shared: Path) -> list[Case]:
    run, out, genes = sample.run, sample.out, shared / "data/gold/disease-genes.tsv"
    sheet, returned = out.with_suffix(".xlsx"), sample.returned

    def case(name: str, function: Any, *terms: Any, **more: Any) -> Case:
        return Case(name, [name.split()[0], run, *terms], partial(function, run, *terms), sample.run_size, **more)

    def spelt_out(name: str, options: list[Any], function: partial[Any], **more: Any) -> Case:
        return Case(name, [name.split()[0], run, *options], function, sample.run_size, **more)

    return [
        case("explain", bm.explain, "insulin", target=1.5),
        case("explain (absent)", bm.explain, "OR4F5", target=1.5),
        case("explain (misspelt)", bm.explain, "adiponectn", target=1.5),
        Case("diff", ["diff", earlier_run, run], partial(bm.diff, earlier_run, run), sample.run_size),
        spelt_out("benchmark", ["--against", genes, "--out", out], partial(bm.benchmark, run, genes, out=out)),
        spelt_out("sample", ["--out", sheet], partial(bm.export_sample, run, sheet)),
        case("neighbours", bm.neighbours, "insulin", keeps_index=True),
        case("query", bm.query, _SQL, keeps_index=True),
        case("connect", bm.connect, "insulin", "asthma", keeps_index=True),
        case("analogy", bm.analogy, "obesity", keeps_index=True),
        case("forecast", bm.forecast, keeps_index=True),
        case("serve", bm.serve),
        spelt_out("curate", [returned, "--reviewer=a"], partial(bm.curate, run, returned, "a"), before=sample.judge),
        case("verdicts", bm.list_verdicts),
        Case("rerank", None, partial(bm.rerank, run), sample.run_size),
        spelt_out("forecast --publish", ["--publish"], partial(bm.publish_forecast, run)),
    ]


def _of_one_size(out: Path, shared: Path) -> list[Case]:
    def lookup(name: str, term: str, status: int = 0) -> Case:
        return Case(name, ["lexicon", "lookup", term], partial(bm.lookup, term), target=1.5, status=status)

    ontology = shared / "data/formats/obo/hp.obo"
    return [
        Case("--help", ["--help"], None, target=0.3),
        lookup("lexicon lookup", "leptin"),
        lookup("lexicon lookup (by rule)", "rs7903146"),
        lookup("lexicon lookup (misspelt)", "adiponectn", status=2),
        Case("lexicon export", ["lexicon", "export"], partial(bm.export_lexicon)),
        Case("lexicon build", ["lexicon", "build", ontology, "--out", out], partial(bm.build_lexicon, [ontology], out)),
        Case("init", ["init", "obesity", "--folder", out], partial(bm.init_campaign, "obesity", out)),
        Case("demo", ["demo", "--out", out], partial(bm.run_demo, out)),
    ]
