"""A campaign's time and memory on 133,630 documents and on ten times as many: fresh, from the cache, and on Dask."""

import argparse
import shutil
import tempfile
from pathlib import Path

from distributed import LocalCluster
from measuring import Cost, measure
from recombined import real_abstracts, recombine, write_documents
from reporting import table, write_report

from biomarker_miner.parallel import default_workers

FILE_DOCUMENTS, FILES = 13_363, 10
DISEASES = ("diabetes mellitus", "obesity")
REFERENCE = "term,relationship,disease\nleptin,BiomarkerFor,obesity\ninsulin,BiomarkerFor,diabetes mellitus\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/pubmed")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the made-up corpus for the next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        files, few = make_corpus(options.shared, options.keep or Path(scratch))
        folder = Path(scratch, "runs")
        campaign(folder / "compiling", [few], "--no-cache")
        small = costs(folder, files[:FILES], few)
        on_dask = cluster_cost(folder, files[:FILES])
        shutil.rmtree(folder)
        large = costs(folder, files[:-1], files[-1])

    def shown(cost: Cost, fresh: Cost) -> list[str]:
        return [f"{cost.seconds:.1f} s", f"{cost.seconds / fresh.seconds:.2f}", f"{cost.gibibytes:.1f} GiB"]

    size = FILES * FILE_DOCUMENTS
    rows = [[name, *shown(small[name], small["Fresh"]), *shown(large[name], large["Fresh"])] for name in small]
    write_report(
        "scale",
        "Scale and the cache",
        "The documents are made up: each has the title and opening sentences of one real abstract, and the closing "
        f"sentences of another. The campaign is for {' and '.join(DISEASES)}, with all outputs. A fresh run fills an "
        "empty cache, and the others follow it. Memory is the peak of all processes together, sampled twice a second.",
        table(["Run", f"{size:,} documents", "Of fresh", "Memory", f"{10 * size:,}", "Of fresh", "Memory"], rows),
        f"Ten times the documents take {large['Fresh'].seconds / small['Fresh'].seconds:.1f} times as long, or "
        f"{large['Fresh'].seconds / size * 1e5:.0f} s for a million.",
        f"With a Dask scheduler and its workers on the same cores, the smaller run takes {on_dask.seconds:.1f} s, and "
        "its candidates are byte for byte the same.",
    )


def make_corpus(shared: Path, folder: Path) -> tuple[list[Path], Path]:
    """The larger corpus's files and one more, and a file of a hundredth of the smaller corpus."""
    files, few = [folder / f"part-{number}.jsonl.gz" for number in range(10 * FILES + 1)], folder / "few.jsonl.gz"
    if not few.exists():
        abstracts = real_abstracts(shared)
        for number, path in enumerate(files):
            write_documents(path, recombine(abstracts, FILE_DOCUMENTS, number * FILE_DOCUMENTS))
        write_documents(few, recombine(abstracts, FILES * FILE_DOCUMENTS // 100, len(files) * FILE_DOCUMENTS))
    return files, few


def campaign(out: Path, files: list[Path], *more: object, diseases: tuple[str, ...] = DISEASES) -> Cost:
    flags = [f"--disease={name}" for name in diseases] + [f"--input={path}" for path in files]
    return measure("run", *flags, "--out", out, *more)


def costs(folder: Path, files: list[Path], more: Path) -> dict[str, Cost]:
    found = {"Fresh": campaign(folder / "fresh", files)}
    (folder / "reference.csv").write_text(REFERENCE, encoding="utf-8")
    return found | {
        "Another reference set": campaign(folder / "reference", files, "--reference", folder / "reference.csv"),
        "Another disease": campaign(folder / "disease", files, diseases=("Alzheimer disease",)),
        "1% more documents": campaign(folder / "more", [*files, more]),
    }


def cluster_cost(folder: Path, files: list[Path]) -> Cost:
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=default_workers(), threads_per_worker=1, **on_loopback) as cluster:
        cost = campaign(folder / "dask", files, "--no-cache", "--scheduler", cluster.scheduler_address)
    if (folder / "dask/candidates.csv").read_bytes() != (folder / "fresh/candidates.csv").read_bytes():
        raise SystemExit("The cluster's candidates differ from the local run's.")
    return cost


if __name__ == "__main__":
    main()
