"""Each page's examples are run in order, in one folder. A new example needs no change here, but for its files."""

import json
import re
import shlex
import shutil
import tomllib
from datetime import date
from pathlib import Path

import pytest
import tomli_w
from waitress.server import BaseWSGIServer

import biomarker_miner as bm

_BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
_NOT_RUN = {
    "make demo": "installs the package",
    "make test": "installs the package, and runs these tests",
    "source .venv/bin/activate": "needs that installation",
    "dask ": "starts a daemon; tests/campaign/test_cluster.py has a cluster of its own",
    "--scheduler": "needs those daemons",
}


class Reader:
    """Does with each kind of block what a reader would."""

    def __init__(self, command):
        self._command, self._variables = command, {}

    def _succeed(self, *arguments):
        result = self._command(*arguments)
        assert result.exit_code == 0, result.output
        assert result.stdout.strip(), "it printed no result"

    def sh(self, block):
        for line in block.splitlines():
            program, *arguments = shlex.split(line, comments=True)
            if program == "cp":
                for file in Path().glob(arguments[0]):
                    shutil.copy(file, arguments[1])
            elif not any(part in line for part in _NOT_RUN):
                assert program == "biomarker-miner", f"Run {program} here, or list it with a reason."
                self._succeed(*arguments)

    def python(self, block):
        exec(block, self._variables)

    def sql(self, block):
        for statement in block.splitlines():
            self._succeed("query", "RUN", statement)

    def toml(self, block):
        campaign = {"diseases": ["obesity"]} | tomllib.loads(block)
        Path("example.toml").write_text(tomli_w.dumps(campaign), encoding="utf-8")
        self._succeed("run", "example.toml", "--overwrite")

    def json(self, block):
        Path("example.jsonl").write_text(block, encoding="utf-8")
        (record,) = bm.read_documents(["example.jsonl"]).records()
        assert record.items() >= json.loads(block).items()

    def csv(self, block):
        Path("example.csv").write_text(block, encoding="utf-8")
        self._succeed("run", "campaign.toml", "--reference", "example.csv", "--overwrite")

    def text(self, block):
        """Output, or a diagram."""


def test_examples_run(page, placeholders, services, command, tmp_path, monkeypatch):
    blocks = _BLOCK.findall(page.read_text(encoding="utf-8"))
    if blocks:
        shutil.copytree(placeholders, tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr(BaseWSGIServer, "run", lambda server: server.task_dispatcher.shutdown())
    monkeypatch.setattr("biomarker_miner.web.server.USUAL_PORT", 0)
    services.add(30)
    for number, paper in services.papers.items():
        paper.day = date(2020, 1, number)
        paper.abstract = f"Serum {('leptin', 'HbA1c', 'resistin')[number % 3]} rose in obesity and type 2 diabetes."
    reader = Reader(command)
    for language, block in blocks:
        if not hasattr(reader, language):
            pytest.fail(f"Name a language that Reader knows, or `text`, for:\n{block}")
        getattr(reader, language)(block)


def test_only_examples_that_exist_are_left_out(manual):
    shell = "".join(block for language, block in _BLOCK.findall(manual) if language == "sh")
    assert [part for part in _NOT_RUN if part not in shell] == []
