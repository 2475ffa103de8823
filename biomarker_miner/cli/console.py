"""Results go to standard output; progress and notices to standard error."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from biomarker_miner.callbacks import Progress
from biomarker_miner.parallel import default_workers

if TYPE_CHECKING:
    import pandas as pd

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
names_option = click.option(
    "--names", type=click.Path(path_type=Path), metavar="FILE", help="A table of your own names, parents and blocks."
)
lexicon_option = click.option(
    "--lexicon", type=click.Path(path_type=Path), metavar="DIR", help="A folder that `lexicon build` wrote."
)
workers_option = click.option(
    "--workers",
    type=click.IntRange(1),
    default=default_workers,
    help="Processes to use.  [default: one a core, up to 8]",
)


def notify(notice: str) -> None:
    print(notice, file=sys.stderr)  # noqa: T201 - the progress display redirects this stream, and click.echo goes round it


def notify_confidential() -> None:
    from biomarker_miner.campaign.sharing import CONFIDENTIAL_NOTICE

    notify(CONFIDENTIAL_NOTICE)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar per stage on a terminal, and a line per stage in a log."""
    stages: dict[str, Any] = {}
    if not sys.stderr.isatty():

        def log(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = None
                notify(f"{stage} ...")

        yield log
        return

    from rich import console, progress

    columns = progress.TextColumn("{task.description}"), progress.BarColumn(), progress.TaskProgressColumn()
    screen = console.Console(stderr=True)
    with progress.Progress(*columns, progress.TimeElapsedColumn(), console=screen, redirect_stdout=False) as bars:

        def update(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(stage)
            bars.update(stages[stage], completed=done, total=total)

        yield update


def print_records(records: Iterable[Mapping[str, Any]]) -> None:
    import orjson

    options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    sys.stdout.flush()
    sys.stdout.buffer.writelines(orjson.dumps(record, option=options) for record in records)
    sys.stdout.buffer.flush()


def table_records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")


def print_table(table: pd.DataFrame, *, as_json: bool = False, title: str | None = None) -> None:
    if as_json:
        print_records(table_records(table))
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    shown = Table(title=Text(title, "bold") if title else None, title_justify="left", box=box.SIMPLE_HEAD)
    for name, column in table.items():
        shown.add_column(Text(str(name)), justify="right" if column.dtype.kind in "iuf" else "left", overflow="fold")
    for row in table.astype(object).where(table.notna(), "").itertuples(index=False):
        shown.add_row(*(Text(_cell(value)) for value in row))
    Console(width=None if sys.stdout.isatty() else 200).print(shown)


def _cell(value: Any) -> str:
    text = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return "".join(character if character.isprintable() else " " for character in text)
