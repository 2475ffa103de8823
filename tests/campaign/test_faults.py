"""The real command in a process of its own, stopped in every way that a user's machine can stop it."""

import errno
import os
import shutil
import subprocess
import sys
import threading

import psutil
import pytest

from biomarker_miner import run_campaign
from biomarker_miner.campaign import stages
from biomarker_miner.errors import BiomarkerMinerError
from biomarker_miner.matching import index
from biomarker_miner.storage import new_run, read_manifest, write_manifest
from biomarker_miner.storage.manifest import checksums
from biomarker_miner.storage.revising import revise_run
from biomarker_miner.storage.verdicts import Verdict

posix = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals, limits or modes")

# Runs the command with a statement at the start of a stage.
DRIVER = """
import contextlib, os, signal, sys, psutil
from biomarker_miner.cli import campaigns, main
from biomarker_miner.matching import index

when, statement = sys.argv.pop(1), sys.argv.pop(1)
index._SHARD_BYTES = index._WORTH_WORKERS = 5000
workers = lambda: [child for child in psutil.Process().children() if "popen_loky" in " ".join(child.cmdline())]
def progress(stage, done, total):
    global statement
    print(stage, flush=True)
    if when in (stage, f"{stage} {'all' if done == total else 'some' if done else 'none'}"):
        now, statement = statement, ""
        exec(now)
campaigns.progress_bars = lambda: contextlib.nullcontext(progress)
main()
"""
# Revises two files of a run, and ends before one of its renames.
REVISER = """
import os, sys, pathlib
from biomarker_miner.storage.revising import revise_run

renames, replace = iter(range(int(sys.argv[2]), -1, -1)), pathlib.Path.replace
pathlib.Path.replace = lambda *paths: replace(*paths) if next(renames) else os._exit(9)
with revise_run(pathlib.Path(sys.argv[1])) as revision:
    for name in ("a.csv", "b.csv"):
        (revision.folder / name).write_bytes(b"cut short")
"""
KILL = "psutil.Process().kill()"


class Campaign:
    """An earlier run with a verdict and an edited workbook, which a run with more documents is to replace."""

    def __init__(self, folder, corpus_file, earlier):
        self.out = shutil.copytree(earlier.folder, folder / "runs/run")
        self.log = type(earlier)(self.out).log
        self.log.append([Verdict("HGNC:6553", "", "BiomarkerFor", "MESH:D009765", "A", verdict="accept")])
        (self.out / "candidates.xlsx").write_bytes(b"my notes")
        self.arguments = ["run", "--disease", "obesity", "--input", corpus_file, "--out", self.out, "--overwrite"]
        self.before = self.state()

    def state(self):
        return checksums(self.out), self.log.path.read_bytes()

    def run(self, when="", statement="", workers=1, prefix=()):
        command = [*prefix, sys.executable, "-c", DRIVER, when, statement, *self.arguments, "--workers", str(workers)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", start_new_session=True, timeout=180)

    def assert_stopped(self, result, cause):
        assert cause in result.stderr
        assert "Traceback" not in result.stderr
        assert result.returncode == 1
        assert self.state() == self.before

    def assert_resumes(self, command):
        assert command(*self.arguments).exit_code == 0
        fresh = run_campaign(diseases="obesity", inputs=self.arguments[4], out=self.out.with_name("b"), cache=False)
        assert (self.out / "candidates.csv").read_bytes() == (fresh.folder / "candidates.csv").read_bytes()
        assert (self.out / "candidates.edited-1.xlsx").read_bytes() == b"my notes"
        assert not list(self.out.parent.glob("*.partial"))


@pytest.fixture
def campaign(tmp_path, corpus_file, finished_run):
    return Campaign(tmp_path, corpus_file, finished_run)


def test_killed_at_every_stage_it_loses_nothing_and_goes_on(campaign, command):
    for stage in ("Reading", "Matching some", "Mapping", "Evidence", "Ranking", "Writing none", "Writing all"):
        result = campaign.run(stage, KILL)
        assert result.returncode != 0
        assert result.stdout.split()[-1] == stage.split()[0]
        assert campaign.state() == campaign.before
    assert set(campaign.run("Ranking", KILL).stdout.split()) == {"Ranking"}
    campaign.assert_resumes(command)


@posix
def test_ctrl_c_reaches_the_workers_too_and_gives_one_message(campaign, command):
    campaign.assert_stopped(campaign.run("Matching some", "os.killpg(0, signal.SIGINT)", workers=2), "Interrupted")
    campaign.assert_resumes(command)


@posix
def test_a_killed_worker_is_named_and_no_worker_outlives_a_killed_run(campaign):
    campaign.arguments.append("--no-cache")
    campaign.assert_stopped(
        campaign.run("Matching some", "workers()[0].kill()", workers=2), "worker process was killed"
    )
    result = campaign.run("Matching some", f"print(*(w.pid for w in workers()), flush=True); {KILL}", workers=2)
    # The call returns only when its pipes are closed, which these two workers held.
    assert sum(word.isdigit() for word in result.stdout.split()) == 2


@posix
@pytest.mark.parametrize("stage", ["Reading", "Mapping", "Writing"])
def test_a_full_disk(campaign, command, stage):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
    campaign.assert_stopped(campaign.run(stage, full), "The disk is full")
    campaign.assert_resumes(command)


@posix
@pytest.mark.parametrize("folder", ["runs", "runs/run"])
def test_a_read_only_folder(campaign, command, tmp_path, folder):
    prefix = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if prefix and not shutil.which("setpriv"):
        pytest.skip("root writes anywhere")
    (tmp_path / folder).chmod(0o555)
    campaign.assert_stopped(campaign.run(prefix=prefix), "folder that you can write to")
    (tmp_path / folder).chmod(0o755)
    campaign.assert_resumes(command)


def test_a_second_run_into_the_folder_is_refused_and_the_first_ends_well(campaign, corpus_file):
    second = []

    def start_second(stage, done, total):
        if stage == "Mapping" and not second:
            second.append(campaign.run())

    first = run_campaign(diseases="asthma", inputs=corpus_file, out=campaign.out, overwrite=True, progress=start_second)
    assert (second[0].returncode, "Another run is writing" in second[0].stderr) == (2, True)
    assert set(first.candidates()["object"]) == {"asthma"}


def write_tables(folder, content):
    for name in ("a.csv", "b.csv"):
        (folder / name).write_bytes(content)


def write_run(run, content):
    with new_run(run, overwrite=True) as folder:
        write_tables(folder, content)
        write_manifest(folder, {})


@pytest.mark.parametrize("renames", [0, 2, 3])
@pytest.mark.parametrize("then", ["revise", "replace"])
def test_a_killed_revision_leaves_nothing_that_passes_for_an_edit(tmp_path, renames, then):
    write_run(run := tmp_path / "run", b"first")
    assert subprocess.run([sys.executable, "-c", REVISER, run, str(renames)], timeout=180).returncode == 9
    if then == "revise":
        with revise_run(run) as revision:
            write_tables(revision.folder, b"last")
    else:
        write_run(run, b"last")
    assert list(tmp_path.iterdir()) == [run]
    assert {path.name: path.read_bytes() for path in run.glob("*.csv")} == {"a.csv": b"last", "b.csv": b"last"}
    assert read_manifest(run)["files"] == checksums(run, without=["manifest.json"])


def test_a_full_disk_during_a_revision_is_named(tmp_path):
    write_run(run := tmp_path / "run", b"first")
    with pytest.raises(BiomarkerMinerError, match="The disk is full"), revise_run(run):
        raise OSError(errno.ENOSPC, "No space left on device")


def test_a_second_ctrl_c_waits_for_the_stage_that_is_being_saved(tmp_path, monkeypatch):
    interrupted, wait, save_stage = threading.Event(), stages.wait, stages.save_stage

    def wait_until_ctrl_c(writes):
        if not interrupted.is_set():
            interrupted.set()
            raise KeyboardInterrupt
        wait(writes)

    monkeypatch.setattr(stages, "wait", wait_until_ctrl_c)
    monkeypatch.setattr(stages, "save_stage", lambda *arguments: interrupted.wait(10) and save_stage(*arguments))
    with stages.Stages(tmp_path, None) as saving:
        saving.save("stage", "value")
    assert list(checksums(tmp_path)) == ["stage/stage.json"]


def test_a_stopped_run_has_no_file_open_when_its_folder_is_removed(corpus_file, tmp_path, monkeypatch):
    def stop(stage, done, total):
        if stage == "Matching" and done:
            raise KeyboardInterrupt

    monkeypatch.setattr(index, "_SHARD_BYTES", 2500)
    held, rmtree = [], shutil.rmtree

    def watched(path, **options):
        held.extend(file.path for file in psutil.Process().open_files() if file.path.startswith(str(path)))
        rmtree(path, **options)

    monkeypatch.setattr(shutil, "rmtree", watched)
    with pytest.raises(KeyboardInterrupt):
        run_campaign(diseases="obesity", inputs=corpus_file, out=tmp_path / "run", workers=1, progress=stop)
    assert held == []


@posix
def test_ctrl_c_while_workers_start_or_have_tasks_waiting_prints_nothing():
    script = """
import functools, os, signal, time
from biomarker_miner.processes import Processes

signal.signal(signal.SIGINT, lambda *_: None)
pool = Processes(2)
first = pool.submit(os.getpid)
time.sleep(0.05)
os.killpg(0, signal.SIGINT)
first()
for _ in range(50):
    pool.submit(functools.partial(time.sleep, 0.01))
pool.end()
"""
    command = [sys.executable, "-c", script]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", start_new_session=True, timeout=180)
    assert (result.returncode, result.stderr) == (0, "")
