"""A real scheduler and two worker processes, on loopback."""

import logging
import socket

import psutil
import pytest
from distributed import LocalCluster

from biomarker_miner import cluster as clusters
from biomarker_miner import run_campaign
from biomarker_miner.errors import BiomarkerMinerError
from biomarker_miner.matching import index
from biomarker_miner.ranking import record

NOTE = {"id": "note", "title": "Project Halcyon", "abstract": "Ghrelin was higher in obesity in Halcyon."}


def start_cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        silence_logs=60,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )


@pytest.fixture(scope="module")
def cluster():
    with start_cluster(2) as started:
        yield started


@pytest.fixture
def sent(monkeypatch):
    """The bytes of each task that goes to the cluster."""
    tasks, submit = [], clusters.DaskCluster.submit
    monkeypatch.setattr(index, "_SHARD_BYTES", 2500)
    monkeypatch.setattr(record, "_SHARD_BYTES", 2500)

    def watched(self, compute):
        tasks.append(clusters.pickle.dumps(compute))
        return submit(self, compute)

    monkeypatch.setattr(clusters.DaskCluster, "submit", watched)
    return tasks


def campaign(out, *inputs, **options):
    run_campaign(diseases=["obesity", "asthma"], inputs=list(inputs), out=out, workers=1, **options)
    return [(out / name).read_bytes() for name in ("candidates.csv", "unknown_terms.csv")]


def test_the_candidates_are_a_local_runs_also_when_a_worker_is_killed(cluster, sent, corpus_file, tmp_path):
    local = campaign(tmp_path / "local", corpus_file, cache=False)
    assert not sent
    killed = []

    def kill_a_busy_worker(stage, done, total):
        if stage == "Matching" and done and not killed:
            busiest = max(list(cluster.scheduler.workers.values()), key=lambda worker: len(worker.processing))
            killed.append(psutil.Process(busiest.pid))
            killed[0].kill()

    address = cluster.scheduler_address
    assert campaign(tmp_path / "a", corpus_file, scheduler=address, progress=kill_a_busy_worker) == local
    assert not killed[0].is_running()
    assert len(sent) > 20
    assert campaign(tmp_path / "cached", corpus_file) == local


def test_internal_text_never_goes_to_the_cluster(cluster, sent, abstracts, write_documents, tmp_path):
    mixed = write_documents(tmp_path / "Halcyon.jsonl", [*abstracts[:50], NOTE, *abstracts[50:]])
    local = campaign(tmp_path / "local", mixed, cache=False)
    assert campaign(tmp_path / "a", mixed, scheduler=cluster.scheduler_address) == local
    assert any(b"Serum leptin" in task for task in sent)
    assert not any(b"Halcyon" in task for task in sent)


def test_a_worker_with_other_code_refuses(cluster, corpus_file, tmp_path, monkeypatch):
    monkeypatch.setattr(clusters, "code_digest", lambda: "another version")
    with pytest.raises(BiomarkerMinerError, match="another biomarker-miner"):
        campaign(tmp_path / "a", corpus_file, scheduler=cluster.scheduler_address)


def test_a_worker_without_the_package_is_named(corpus_file, tmp_path):
    with start_cluster(1) as bare, bare.get_client() as client:
        client.run(exec, "import sys; sys.modules['biomarker_miner'] = None", {})
        with pytest.raises(BiomarkerMinerError, match="cannot load biomarker-miner"):
            campaign(tmp_path / "a", corpus_file, scheduler=bare.scheduler_address)


def test_dasks_tracebacks_are_held_back_during_a_run_alone(cluster, caplog):
    logger = logging.getLogger("distributed.client")
    with caplog.at_level(logging.INFO, logger.name):
        with clusters.connect_cluster(cluster.scheduler_address):
            assert not logger.isEnabledFor(logging.ERROR)
        assert logger.isEnabledFor(logging.INFO)


def test_no_workers_and_a_lost_scheduler_are_named(corpus_file, tmp_path, monkeypatch):
    monkeypatch.setattr(clusters, "_SECONDS_FOR_WORKERS", 0.2)
    monkeypatch.setattr(clusters, "_SECONDS_TO_CONNECT", 2)
    with start_cluster(0) as empty:
        with pytest.raises(BiomarkerMinerError, match="has no workers"):
            campaign(tmp_path / "a", corpus_file, scheduler=empty.scheduler_address)
        empty.scale(1)
        empty.wait_for_workers(1)
        with pytest.raises(BiomarkerMinerError, match="Lost the scheduler"):
            campaign(tmp_path / "a", corpus_file, scheduler=empty.scheduler_address, progress=lambda *_: empty.close())
    assert not (tmp_path / "a").exists()


def test_an_address_where_nothing_listens(command, corpus_file, tmp_path, monkeypatch):
    monkeypatch.setattr(clusters, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        arguments = ["--disease", "obesity", "--input", corpus_file, "--out", tmp_path / "a", "--scheduler", address]
        result = command("run", *arguments)
    assert (result.exit_code, "Cannot reach a Dask scheduler" in result.stderr) == (2, True)
