"""The commands that show what is read, and what is found in it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

import biomarker_miner as api
from biomarker_miner.cli.console import (
    lexicon_option,
    names_option,
    notify,
    print_records,
    progress_bars,
    workers_option,
)

if TYPE_CHECKING:
    from biomarker_miner.corpus import Corpus

_REJECTIONS_SHOWN = 20
_paths_argument = click.argument("paths", nargs=-1, required=True, metavar="[SOURCE=]PATH...")


@click.command()
@_paths_argument
@click.option("--keep-duplicates", is_flag=True, help="Do not merge copies of one paper.")
@workers_option
def read(paths: tuple[str, ...], keep_duplicates: bool, workers: int) -> None:
    """Print each document as a line of JSON."""
    print_records(_read(paths, workers, keep_duplicates).records())


@click.command()
@_paths_argument
@click.option("--disease", "diseases", multiple=True, metavar="NAME", help="Add the evidence on this disease. Repeats.")
@workers_option
@names_option
@lexicon_option
def annotate(
    paths: tuple[str, ...], diseases: tuple[str, ...], workers: int, names: Path | None, lexicon: Path | None
) -> None:
    """Print each document with its mentions as a line of JSON."""
    print_records(api.annotate(_read(paths, workers), diseases=diseases, names=names, lexicon=lexicon, workers=workers))


def _read(paths: tuple[str, ...], workers: int, keep_duplicates: bool = False) -> Corpus:
    from biomarker_miner.campaign.documents import describe_counts
    from biomarker_miner.campaign.missing_text import bare_titles_notice

    with progress_bars() as progress:
        corpus = api.read_documents(paths, keep_duplicates=keep_duplicates, workers=workers, progress=progress)
    for notice in bare_titles_notice(corpus):
        notify(notice)
    notify(describe_counts(corpus.counts))
    for rejection in corpus.rejections.slice(0, _REJECTIONS_SHOWN).to_pylist():
        record = f", record {rejection['record']}" if rejection["record"] else ""
        notify(f"  {rejection['file']}{record}: {rejection['reason']}")
    if len(corpus.rejections) > _REJECTIONS_SHOWN:
        notify("  A run lists all of them in rejections.csv.")
    return corpus
