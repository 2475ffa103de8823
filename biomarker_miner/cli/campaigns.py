"""The commands that set up and run a campaign."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import biomarker_miner as api
from biomarker_miner.cli.console import json_option, lexicon_option, names_option, notify, print_table, progress_bars

if TYPE_CHECKING:
    from biomarker_miner.campaign.runs import Run

_SHOWN = 10
_PATH = click.Path(path_type=Path)
_overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Replace an earlier run. Files that you edited or added are kept."
)


@click.command()
@click.argument("campaign", type=_PATH, required=False)
@click.option("--disease", "diseases", multiple=True, metavar="NAME", help="A disease, by name or identifier. Repeats.")
@click.option("--input", "inputs", multiple=True, metavar="[SOURCE=]PATH", help="A file or folder. Repeats.")
@click.option("--out", type=_PATH, metavar="DIR", help="The run folder to write.")
@click.option("--verdicts", type=_PATH, metavar="FILE", help="The verdict log.  [default: beside the run]")
@click.option("--downloads", type=_PATH, metavar="DIR", help="Where downloads are kept.  [default: beside the run]")
@click.option("--reference", type=_PATH, metavar="FILE", help="Known terms, in place of the shipped reference set.")
@click.option("--vocabulary", "vocabularies", multiple=True, metavar="FILE", help="Marks its terms as known. Repeats.")
@click.option("--target", "targets", multiple=True, metavar="GENE", help="A gene to tie phenotypes to. Repeats.")
@names_option
@lexicon_option
@click.option("--exclude", multiple=True, metavar="NAME", help="A subtype that does not count as the disease. Repeats.")
@click.option("--top", type=int, metavar="N", help="Rows per disease and relationship; 0 keeps all.  [default: 500]")
@click.option("--method", type=click.Choice(["combined", "infocodex"]), help="The score to rank by.")
@click.option("--until", type=int, metavar="YEAR", help="Leave out later and undated documents.")
@click.option("--seed", type=int, help="For the vectors and the map.  [default: 0]")
@click.option("--workers", type=int, help="Processes to use.  [default: one a core, up to 8]")
@click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler, to match and judge public documents on.")
@click.option("--no-cache", is_flag=True, help="Compute every stage afresh, and keep nothing in the cache.")
@_overwrite_option
@json_option
def run(campaign: Path | None, no_cache: bool, as_json: bool, **options: Any) -> None:
    """Run a campaign, from a campaign file or from options.

    Options outrank the file. With no input, the disease is looked up in PubMed and ClinicalTrials.gov.
    """
    given: dict[str, Any] = {
        name: (list(value) or None) if isinstance(value, tuple) else value for name, value in options.items()
    }
    with progress_bars() as progress:
        finished = api.run_campaign(
            campaign, cache=False if no_cache else None, progress=progress, notify=notify, **given
        )
    _show(finished, as_json)


@click.command()
@click.option("--out", type=_PATH, default="runs/demo", show_default=True, help="The run folder to write.")
@_overwrite_option
@json_option
def demo(out: Path, overwrite: bool, as_json: bool) -> None:
    """Run a diabetes and obesity campaign on real abstracts, offline."""
    with progress_bars() as progress:
        finished = api.run_demo(out, overwrite=overwrite, progress=progress, notify=notify)
    _show(finished, as_json)


@click.command()
@click.argument("disease")
@click.option("--folder", type=_PATH, default=".", help="Where to write.  [default: here]")
@names_option
@lexicon_option
def init(disease: str, folder: Path, **choice: Path | None) -> None:
    """Write a commented campaign file and a reference set to edit."""
    campaign, reference = api.init_campaign(disease, folder, **choice)
    click.echo(f"{campaign}\n{reference}")
    notify(f"Put your documents in {campaign.parent / 'documents'}, or name them under `inputs`.")
    notify(f"List known terms in {reference.name}, in rows such as: CRP,BiomarkerFor,{disease}")
    notify(f"Then: biomarker-miner run {shlex.quote(str(campaign))}")


def _show(finished: Run, as_json: bool) -> None:
    for disease in finished.manifest["diseases"]:
        subtypes = disease["subtypes"]
        more = f" and {len(subtypes) - 5} more" if len(subtypes) > 5 else ""
        included = f" Subtypes found: {'; '.join(subtypes[:5])}{more}." if subtypes else ""
        meaning = "" if disease["name"].lower() == disease["preferred_name"].lower() else "{preferred_name}, "
        notify(f"{{name}} ({meaning}{{concept_id}}) is in {{documents:,}} documents.".format(**disease) + included)
    best = finished.candidates(min(_SHOWN, finished.settings["top"] or _SHOWN))
    places = f"Workbook: {finished.workbook}\nReport:   {finished.report}"
    if as_json:
        print_table(best, as_json=True)
        notify(places)
        return
    for (disease, relationship), rows in best.groupby(["object", "relationship"], sort=False):
        columns = ["rank", "term", "symbol", "confidence", "status", "documents", "supporting", "contradicting"]
        kind = "Biomarkers" if relationship == "BiomarkerFor" else "Phenotypes"
        print_table(rows[columns].round(1), title=f"{kind} of {disease}")
    if (best["status"] == "novel").any():
        click.echo("`novel` means seldom reported in these documents, and in no reference set or --vocabulary.")
    click.echo(places)
