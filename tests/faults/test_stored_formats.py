"""Runs and verdict logs of format version 1 keep opening, and those of a newer one are refused untouched."""

import json
from dataclasses import fields

import pandas as pd
import pytest

from biomarker_miner import Run, curate, explain, list_verdicts, rerank
from biomarker_miner.campaign.reviewing import Review
from biomarker_miner.cli import main
from biomarker_miner.fingerprint import checksum
from biomarker_miner.web.app import create_app

OWN = {"Host": "127.0.0.1:8765", "Origin": "http://127.0.0.1:8765"}
# Each command that opens a run, with what follows the run.
COMMANDS = {
    "analogy": ["asthma", "--may", "mark"],
    "benchmark": ["--against", "known.txt"],
    "connect": ["leptin", "periostin"],
    "curate": ["run/candidates.xlsx", "--reviewer", "c"],
    "diff": ["run"],
    "explain": ["periostin"],
    "forecast": ["--publish"],
    "neighbours": ["asthma"],
    "query": ["SELECT periostin | asthma FROM documents"],
    "sample": ["--out", "sample.xlsx"],
    "serve": ["--port", "0", "--reviewer", "c", "--no-browser"],
    "verdicts": [],
}
CAMPAIGN = ["run", "--disease", "asthma", "--input", "abstracts.jsonl", "--out", "run", "--overwrite"]


@pytest.fixture
def beside(stored, monkeypatch):
    monkeypatch.chdir(stored.parent)
    (stored.parent / "known.txt").write_text("periostin\n", encoding="utf-8")
    return stored.parent


def contents(folder):
    return {path: checksum(path) for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"}


def verdicts_in(run):
    return {row.term: row.verdict for row in run.candidates().itertuples() if row.verdict}


def test_the_fixture_is_as_it_was_written(stored):
    listed = Run(stored).manifest["files"]
    assert listed == {name: checksum(stored / name) for name in listed}


def test_every_stage_opens(stored):
    run = Run(stored)
    assert all(getattr(run.study, stage.name) is not None for stage in fields(run.study))
    assert len(run.documents()) == len(run.corpus) == 24
    columns = ["rank", "term", "relationship", "confidence", "status", "documents"]
    assert run.candidates()[columns].to_dict("list") == pd.read_csv(stored / "candidates.csv")[columns].to_dict("list")
    assert "asthma" in run.nearest_documents("Periostin and wheezing in asthma", 1)["title"][0]
    assert explain(run, "periostin")[0].stage == "listed"


def test_the_log_opens_and_ranks_the_run_again(stored):
    said = list_verdicts(stored).verdicts.fillna({"relevance": -1}).sort_values(["reviewer", "term"])
    assert said[["reviewer", "term", "verdict", "relevance", "comment"]].to_numpy().tolist() == [
        ["a", "eotaxin", "reject", -1, ""],
        ["a", "periostin", "accept", 9, "≥ 50 µg/L"],
        ["b", "periostin", "accept", 6, ""],
    ]
    assert verdicts_in(rerank(stored)) == {"periostin": "accept", "eotaxin": "reject"}


def test_its_workbook_comes_back_and_the_log_only_grows(stored, judged, tmp_path):
    run = Run(stored)
    before = run.log.path.read_bytes()
    done = curate(run, judged(run.workbook, tmp_path / "mine.xlsx", "wheezing", "accept"), "c")
    assert verdicts_in(done.run) == {"periostin": "accept", "eotaxin": "reject", "wheezing": "accept"}
    assert run.log.path.read_bytes().startswith(before)


def test_the_app_opens_it(stored):
    client = create_app(Review(stored, "a"), 8765).test_client()
    assert "periostin" in client.get("/", headers=OWN).text
    change = {"key": ["HGNC:10610", "", "BiomarkerFor", "asthma"], "changes": {"verdict": "unsure"}}
    assert client.post("/verdicts", json=change, headers=OWN).json["before"] == {"verdict": "reject"}


@pytest.mark.parametrize("name", sorted(COMMANDS.keys() - {"serve"}))
def test_each_command_opens_it(beside, command, name):
    result = command(name, "run", *COMMANDS[name])
    assert (result.exit_code, bool(result.stdout)) == (0, True), result.stderr


def test_no_command_that_takes_a_run_is_left_out():
    found = {name: main.get_command(None, name) for name in main.list_commands(None)}
    taking = {name for name, one in found.items() if {"run", "old", "source"} & {given.name for given in one.params}}
    assert taking == set(COMMANDS)


@pytest.mark.parametrize("name", [*COMMANDS, "run"])
def test_a_newer_run_is_refused(beside, command, name):
    manifest = json.loads((path := beside / "run/manifest.json").read_bytes())
    path.write_text(json.dumps(manifest | {"format_version": 2}), encoding="utf-8")
    before = contents(beside)
    result = command(*CAMPAIGN) if name == "run" else command(name, "run", *COMMANDS[name])
    assert result.exit_code == 2
    assert "format version 2" in result.stderr and "Upgrade" in result.stderr
    assert contents(beside) == before


@pytest.mark.parametrize("ending", [b"\n", b""])
@pytest.mark.parametrize("name", ["curate", "forecast", "serve", "verdicts", "run"])
def test_a_newer_log_is_refused(beside, command, name, ending):
    with (log := beside / "verdicts.jsonl").open("ab") as file:
        file.write(b'{"format_version": 2, "subject": "HGNC:10610"}' + ending)
    kept = [log, beside / "run/candidates.xlsx", beside / "run/candidates.csv"]
    before = list(map(checksum, kept))
    result = command(*CAMPAIGN) if name == "run" else command(name, "run", *COMMANDS[name])
    assert result.exit_code == 2
    assert "newer biomarker-miner" in result.stderr and "Upgrade" in result.stderr
    assert list(map(checksum, kept)) == before
