"""The command that foresees links."""

from pathlib import Path

import click

import biomarker_miner as api
from biomarker_miner.cli.console import json_option, notify, notify_confidential, print_table

_PATHS_SHOWN = 3


@click.command()
@click.argument("run", type=click.Path(path_type=Path))
@click.option(
    "--top",
    type=int,
    default=25,
    show_default=True,
    help="Rows per disease and relationship, without class words, drugs and materials; 0 gives all, with them.",
)
@click.option("--publish", is_flag=True, help="Also add it to the workbook, the report and the review app.")
@json_option
def forecast(run: Path, top: int, publish: bool, as_json: bool) -> None:
    """Rank terms that no document ties to the disease yet."""
    import pandas as pd

    from biomarker_miner.corpus.columns import is_confidential

    opened = api.Run(run)
    table = (api.publish_forecast if publish else api.forecast)(opened, top, notify=notify)
    if is_confidential(opened.metadata):
        notify_confidential()
    if as_json:
        print_table(table, as_json=True)
        return
    for (disease, relationship), rows in table.groupby(["object", "relationship"], sort=False):
        # Names such as "Diabetes Mellitus, Type 2" hold commas of their own.
        shown = rows[["rank", "term", "category", "score", "documents"]].assign(via=rows["via"].map("; ".join))
        print_table(shown, title=f"{relationship} {disease}")
        print_table(pd.DataFrame([step for steps in rows["steps"].head(_PATHS_SHOWN) for step in steps]))
    if table.empty:
        click.echo("No term is joined to the disease only indirectly. Widen the corpus with `fetch --expand`.")
