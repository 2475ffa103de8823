"""The command that reasons by analogy over predications."""

from pathlib import Path
from typing import Any

import click

import biomarker_miner as api
from biomarker_miner.cli.console import json_option, notify, print_table


@click.command()
@click.argument("source", type=click.Path(path_type=Path))
@click.argument("term")
@click.option(
    "--triples", type=click.Path(path_type=Path), help="Answer from this table, and keep its index in the run SOURCE."
)
@click.option("--may", default="treat", show_default=True, help="treat, mark, or any predicate of the source.")
@click.option(
    "--search",
    type=click.Choice(["combined", "subspace", "maximum"], case_sensitive=False),
    default="combined",
    show_default=True,
    help="The paper's searches are subspace and maximum.",
)
@click.option("--category", help="Search this category.  [default: those usual among the known answers]")
@click.option("--known", is_flag=True, help="Also list what the source already states.")
@click.option("--patterns", type=click.IntRange(1), default=5, show_default=True, help="Discovery patterns to follow.")
@click.option("--top", type=click.IntRange(0), default=20, show_default=True, help="Answers to list; 0 lists all.")
@json_option
def analogy(source: Path, term: str, as_json: bool, **options: Any) -> None:
    """Suggest what may treat or mark TERM. SOURCE is a run, a table of triples or a SemMedDB export."""
    found = api.analogy(source, term, notify=notify, **options)
    if as_json:
        print_table(found.answers, as_json=True)
        return
    if len(found.patterns):
        print_table(found.patterns, title=f"Discovery patterns of {found.known_pairs:,} known pairs")
    shown = found.answers.drop(columns=["concept_id", "bridges", "direct", *([] if options["known"] else ["known"])])
    shown["first bridge"] = found.answers["bridges"].map(_first_bridge)
    if found.answers["direct"].map(len).any():
        shown["said of the two"] = ["; ".join(map(_step, steps)) for steps in found.answers["direct"]]
    print_table(shown, title=f"? {found.predicate} {found.term}")


def _first_bridge(bridges: list[dict[str, Any]]) -> str:
    return "; ".join(_step(step) for step in bridges[0]["steps"]) if bridges else ""


def _step(step: dict[str, Any]) -> str:
    cited = ", ".join(quote["id"] + (" (internal)" if quote["internal"] else "") for quote in step["evidence"])
    return f"{step['subject']} {step['predicate']} {step['object']} [{cited}]"
