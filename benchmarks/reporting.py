"""Writing a benchmark's page in reports/."""

import os
import platform
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

REPORTS = Path(__file__).resolve().parent.parent / "reports"


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _placeholder(argument: str) -> str:
    """A report names no folder of the machine that wrote it."""
    path = Path(argument)
    if (path / "manifest.json").is_file():
        return "RUN"
    if (path / "data").is_dir():
        return "SHARED"
    return "PATH" if path.exists() or path.name != argument else argument


def write_report(name: str, title: str, *sections: str) -> None:
    machine = f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}"
    command = " ".join([f"python benchmarks/{Path(sys.argv[0]).name}", *map(_placeholder, sys.argv[1:])])
    origin = f"Written by `{command}` on {machine}."
    text = "\n\n".join([f"# {title}", origin, *sections]) + "\n"
    REPORTS.mkdir(exist_ok=True)
    (REPORTS / f"{name}.md").write_text(text, encoding="utf-8", newline="\n")
    print(text)
