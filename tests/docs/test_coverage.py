"""The manual names all that the product has, and nothing that it lacks."""

import re
from pathlib import Path

import click

import biomarker_miner as bm
from biomarker_miner.cli import main
from biomarker_miner.settings import DiseaseSettings, Query, Settings

ROOT = Path(__file__).parents[2]
_OF_OTHER_PROGRAMS = {"--host", "--nworkers", "--nthreads", "--models"}  # Dask's, and a benchmark's


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def commands(group=main, prefix=""):
    for name, command in group.commands.items():
        yield from commands(command, f"{name} ") if isinstance(command, click.Group) else [(prefix + name, command)]


def options():
    return [option for _, command in commands() for option in command.params if isinstance(option, click.Option)]


def test_the_readme_lists_every_page():
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}) |" not in read("README.md")] == []


def test_every_command_is_in_the_table():
    assert [name for name, _ in commands() if not re.search(rf"\| `{name}\b", read("docs/campaigns.md"))] == []


def test_every_option_is_named_and_every_named_one_exists(manual):
    named = set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", manual))
    spellings = [{*option.opts, *option.secondary_opts} for option in options()]
    assert [spelling for spelling in spellings if not spelling & named] == []
    assert named - set().union(*spellings) - _OF_OTHER_PROGRAMS <= {"--help", "--version"}


def test_the_table_of_settings_is_complete():
    table = read("docs/campaigns.md").partition("| Setting |")[2].partition("\n\n")[0]
    assert set(re.findall(r"^\| `(\w+)`", table, re.MULTILINE)) == set(Settings.model_fields)
    assert [name for name in DiseaseSettings.model_fields if f"`{name}`" not in table] == []
    assert [name for name in Query.model_fields if f"`{name}`" not in read("docs/fetching.md")] == []


def test_every_function_is_named():
    assert [name for name in bm.__all__ if not re.search(rf"`{name}[`(]", read("docs/python.md"))] == []


def test_the_architecture_has_every_layer():
    layers = [path.stem for path in Path(bm.__file__).parent.iterdir() if path.stem[0].isalpha() and path.stem != "py"]
    assert [name for name in layers if not re.search(rf"`{name}/?`", read("docs/architecture.md"))] == []
