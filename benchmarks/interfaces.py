"""The time of every command, Python function, web route and reader, on a small and a large input."""

import argparse
import random
import re
import shutil
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click
from interface_cases import MOST_FETCHED, Case, Sample, campaign, cases
from interface_formats import BASELINE, FORMATS, Documents, Format, json_lines
from interface_servers import ROUTES, played_pubmed, start_command, start_function, time_routes
from measuring import Cost, measure, seconds_of
from recombined import real_abstracts, write_documents
from reporting import table, write_report

import biomarker_miner as bm
from biomarker_miner.cli import main as commands
from biomarker_miner.corpus import Corpus
from biomarker_miner.corpus.readers import READERS
from biomarker_miner.web.app import create_app

GROWTH = 10  # from the small input to the large
FILES = 4
_TOO_SLOW_TO_REPEAT = {"demo", "lexicon build", "lexicon export", "curate", "rerank", "forecast --publish"}
_WITHIN_OTHERS = {"query_documents"}  # part of `query`, and takes its answer


class Timing(NamedTuple):
    first: float | None
    command: Cost | None
    python: float | None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/pubmed, data/gold and data/formats")
    parser.add_argument("--documents", type=int, default=40_000, help="in the large input; the small has a tenth")
    parser.add_argument("--large-run", type=Path, help="a finished run on obesity, whose copy is the large run")
    parser.add_argument(
        "--only", default="", metavar="REGEX", help="such as 'explain|GET|reader RIS'; prints, and writes no report"
    )
    options = parser.parse_args()
    wanted = re.compile(options.only, re.IGNORECASE).search
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        samples = plan_samples(folder, options.documents, options.large_run)
        small, large = (cases(sample, folder / "earlier", options.shared) for sample in samples)
        check_coverage(small)
        abstracts = spread(real_abstracts(options.shared), options.documents)
        sections = []
        pairs = [pair for pair in zip(small, large, strict=True) if wanted(pair[0].name)]
        if (routes := list(filter(wanted, ROUTES))) or pairs:
            write_inputs(samples, abstracts, folder / "earlier", options.large_run)
        if pairs:
            with played_pubmed(abstracts[:MOST_FETCHED]):
                sections += command_section(pairs, samples)
        if routes:
            sections += route_section(routes, samples)
        if formats := [format for format in FORMATS if wanted(f"reader {format.name}")]:
            sections += reader_section(formats, abstracts, folder / "file")
    if not sections:
        parser.error(f"no entry matches {options.only!r}")
    if options.only:
        print(*sections, sep="\n\n")
    else:
        write_report("interfaces", "Speed of the commands, the Python API, the review app and the readers", *sections)


def check_coverage(listed: list[Case]) -> None:
    def leaves(group: click.Group) -> Iterator[str]:
        for name, command in group.commands.items():
            yield from (f"{name} {leaf}" for leaf in leaves(command)) if isinstance(command, click.Group) else [name]

    rules = create_app(None, 0).url_map.iter_rules()
    routes = {f"{method} {rule.rule}" for rule in rules for method in rule.methods - {"HEAD", "OPTIONS"}}
    functions = set(filter(str.islower, bm.__all__)) - _WITHIN_OTHERS
    missing = {
        *set(leaves(commands)) - {case.name for case in listed if case.arguments},
        *functions - {case.function.func.__name__ for case in listed if case.function},
        *routes - set(ROUTES),
        *{reader.name for reader in READERS} - {format.reader for format in FORMATS},
    }
    if missing:
        sys.exit(f"The benchmark has no entry for: {', '.join(sorted(missing))}.")


def spread(abstracts: Documents, count: int) -> Documents:
    """A fixed draw, in an order in which any first part is a fair sample too. Each text is on one line."""
    dated = [one for one in abstracts if one.get("year")]
    if count > len(dated):
        sys.exit(f"There are only {len(dated):,} dated abstracts.")
    drawn = random.Random(0).sample(dated, count)
    return [one | {part: " ".join(one[part].split()) for part in ("title", "abstract")} for one in drawn]


def plan_samples(folder: Path, size: int, large_run: Path | None) -> list[Sample]:
    sizes = {"small": size // GROWTH, "large": size}
    small, large = (Sample(folder / name, count, folder / name / "run", count) for name, count in sizes.items())
    if large_run:
        if (given := bm.Run(large_run)).settings.get("verdicts"):
            sys.exit("That run names its own verdict log, to which the benchmark's verdicts would go. Give another.")
        large.run, large.run_size = large.folder / "given", len(given.metadata)
    return [small, large]


def write_inputs(samples: list[Sample], abstracts: Documents, earlier_run: Path, large_run: Path | None) -> None:
    for sample in samples:
        for number in range(FILES):
            write_documents(sample.documents / f"{number}.jsonl.gz", iter(abstracts[number : sample.size : FILES]))
        sample.titles.write_bytes(json_lines([one | {"abstract": ""} for one in abstracts[: sample.fetched]]))
    if large_run:
        shutil.copytree(large_run, samples[1].run)
    measure(*campaign(samples[0].documents / "0.jsonl.gz", earlier_run))  # for `diff`; it also compiles the kernels


def finished_run(sample: Sample) -> Path:
    if not sample.run.exists():
        measure(*campaign(sample.documents, sample.run))
    return sample.run


def time_case(case: Case, sample: Sample, *, warm_up: bool) -> Timing:
    def command() -> Cost:
        sample.clear()
        case.before()
        if case.name == "serve":
            return start_command(sample.run)
        return measure(*case.arguments, expected_status=case.status)

    def call() -> None:
        with suppress(*[bm.InputError] * bool(case.status)):
            result = start_function(sample.run) if case.name == "serve" else case.function()
            result = result.records() if isinstance(result, Corpus) else result
            deque(result if isinstance(result, Iterator) else (), maxlen=0)

    def python() -> float:
        sample.clear()
        case.before()
        return seconds_of(call)

    if case.function and sample.run in case.function.args:
        finished_run(sample)
    first = command().seconds if case.keeps_index else None
    cost = min(command() for _ in range(3 if case.target else 1)) if case.arguments else None
    timing = Timing(first, cost, min(python() for _ in range(1 + warm_up)) if case.function else None)
    times = map(shown, (first, cost and cost.seconds, timing.python))
    print(case.name, case.size or "", *times, sep="\t", file=sys.stderr)
    return timing


def shown(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds:.{3 if seconds < 0.1 else 2}f}"


def growth(small: float, large: float, small_size: int, large_size: int) -> str:
    return f"{large / large_size / (small / small_size):.2f}"


def command_section(pairs: list[tuple[Case, Case]], samples: list[Sample]) -> list[str]:
    sized, fixed, missed = [], [], []
    for case, larger in pairs:
        small = time_case(case, samples[0], warm_up=case.name not in _TOO_SLOW_TO_REPEAT)
        large = time_case(larger, samples[1], warm_up=False) if case.size else small
        commands = [timing.command.seconds if timing.command else None for timing in (small, large)]
        against = f"{commands[1] / large.python:.1f}" if large.command and large.python else ""
        memory = f"{large.command.gibibytes:.1f}" if large.command and large.command.gibibytes else ""
        if case.target and max(commands) > case.target:
            missed.append(f"`{case.name}` takes {max(commands):.2f} s")
        if case.size:
            times = map(shown, (*commands, small.python, large.python, small.first, large.first))
            ratio = growth(small.first or small.python, large.first or large.python, case.size, larger.size)
            sized.append([f"`{case.name}`", *times, ratio, against, memory])
        else:
            fixed.append([f"`{case.name}`", shown(commands[0]), shown(small.python), against, memory])
    few, many = samples
    times = [f"{way}, {size}" for way in ("Command", "Python", "First call") for size in ("small", "large")]
    return [
        "## Commands and Python",
        f"Times are in seconds. The small input is {few.size:,} real abstracts and the large {many.size:,}; the runs "
        f"have {few.run_size:,} and {many.run_size:,} documents. `fetch` takes {few.fetched:,} and {many.fetched:,} "
        "records from a stand-in on loopback, pauses included. `serve` is timed until it is ready. A command is a "
        "new process, and Python is a call in a process that has made one like it before. A first call also builds "
        "an index, which the run keeps, and a forecast's answer is cached. `run` starts with an empty cache. "
        "Growth is the time per document, large against small, of the first call or "
        "else of Python: above 1, time grows faster than the input. Memory is the peak of all the command's processes.",
        table(["Entry", *times, "Growth", "Command / Python, large", "GiB, large"], sized),
        table(["Entry", "Command", "Python", "Command / Python", "GiB"], fixed),
        "The targets are 0.3 s for `--help`, and 1.5 s for `explain` and `lexicon lookup`, in the best of three calls. "
        + (f"Missed: {'; '.join(missed)}." if missed else "None is missed."),
    ]


def route_section(routes: list[str], samples: list[Sample]) -> list[str]:
    small, large = (time_routes(finished_run(sample), routes) for sample in samples)
    sizes = [sample.run_size for sample in samples]
    rows = [[f"`{at}`", shown(small[at]), shown(large[at]), growth(small[at], large[at], *sizes)] for at in routes]
    return [
        "## The review app",
        "Seconds for the slowest of five requests over loopback, and for a single `POST /rerank`.",
        table(["Route", *(f"{size:,} documents" for size in sizes), "Growth"], rows),
    ]


def time_reader(format: Format, abstracts: Documents, path: Path, repeats: int) -> float:
    path.write_bytes(format.write(abstracts))
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        corpus = bm.read_documents(path)
        seconds.append(time.perf_counter() - start)
    characters = sum(len(text.as_py()) for text in corpus.documents["text"])
    # A quick reader that drops text, or another one that took the file, must not pass for this one.
    if corpus.files[0].format != format.reader or characters < 0.95 * sum(len(one["abstract"]) for one in abstracts):
        sys.exit(f"{format.name} was read as {corpus.files[0].format}, and gave only {characters:,} characters.")
    return min(seconds)


def reader_section(formats: list[Format], abstracts: Documents, path: Path) -> list[str]:
    records, sections = len(abstracts) // 4, len(abstracts) // 20
    rows, baseline = [], 0.0
    for format in dict.fromkeys([BASELINE, *formats]):
        print(f"reader {format.name}", file=sys.stderr)
        size = sections if format.is_one_document else records
        small = time_reader(format, abstracts[: size // GROWTH], path, 2)
        large = time_reader(format, abstracts[:size], path, 3 if format is BASELINE else 1)
        baseline = baseline or large / size
        ratios = growth(small, large, size // GROWTH, size), f"{large / size / baseline:.1f}"
        rows.append([format.name, shown(small), shown(large), f"{size / large:,.0f}", *ratios])
    return [
        "## Readers",
        f"`read_documents` on one file in one process, merging included. The large file holds {records:,} real "
        f"abstracts as records with few other fields or, from PDF on, {sections:,} as one long document. The small "
        "holds a tenth. The last column compares the time per abstract in the large files.",
        table(["Format", "Small", "Large", "Abstracts a second", "Growth", "Against JSON Lines"], rows),
    ]


if __name__ == "__main__":
    main()
