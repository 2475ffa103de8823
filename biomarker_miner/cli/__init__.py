"""The `biomarker-miner` command: a thin shell over the Python API."""

import errno
import io
import sys
from typing import Any

import click

from biomarker_miner.cli import (
    analogy,
    benchmarking,
    campaigns,
    comparing,
    connect,
    curating,
    documents,
    explaining,
    fetching,
    forecast,
    lexicon,
    neighbours,
    query,
    serving,
)
from biomarker_miner.errors import BiomarkerMinerError
from biomarker_miner.processes import collect_seldom


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # On Windows a pipe or a file would get the old code page, which has no "β".
            sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except BiomarkerMinerError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(error.exit_status)
        except KeyboardInterrupt:
            click.echo("\nInterrupted. Earlier results are untouched, and the same command goes on.", err=True)
            ctx.exit(1)
        except MemoryError:
            raise click.ClickException(
                "Out of memory. Use fewer --workers or documents, or a larger machine."
            ) from None
        except OSError as error:
            if error.errno == errno.EPIPE:  # click ends quietly when `head` has had enough
                raise
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="biomarker-miner")
def main() -> None:
    """Find biomarker and phenotype candidates for a disease in the literature.

    Start with `demo`, or with `init DISEASE`.
    """
    collect_seldom()


for _command in (
    benchmarking.benchmark,
    campaigns.demo,
    campaigns.init,
    campaigns.run,
    comparing.diff,
    curating.curate,
    curating.sample,
    curating.verdicts,
    documents.read,
    documents.annotate,
    explaining.explain,
    fetching.fetch,
    forecast.forecast,
    lexicon.lexicon,
    neighbours.neighbours,
    connect.connect,
    query.query,
    analogy.analogy,
    serving.serve,
):
    main.add_command(_command)
