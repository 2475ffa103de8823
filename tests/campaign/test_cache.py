import errno
import os
import random
import shutil
import time

import pandas as pd
import pyarrow as pa
import pytest

from biomarker_miner import build_lexicon, run_campaign
from biomarker_miner.campaign import pipeline
from biomarker_miner.campaign.runs import cache_beside
from biomarker_miner.corpus import file_tasks, files
from biomarker_miner.corpus.shards import cut_shards
from biomarker_miner.errors import BiomarkerMinerError, InputError
from biomarker_miner.matching import index
from biomarker_miner.settings import Settings
from biomarker_miner.storage import cache as caching
from biomarker_miner.storage import load_stage, save_stage
from biomarker_miner.storage.manifest import checksums
from biomarker_miner.storage.verdicts import Verdict, VerdictLog

NOTES = [
    {"id": f"note-{n}", "title": "Gestational diabetes", "abstract": "Ghrelin was higher in obesity.", "year": 2015}
    for n in range(3)
]
# Their tests are with the services and the cluster, which a cached run uses like any other.
TESTED_ELSEWHERE = {"queries", "downloads", "scheduler"}


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def other_lexicon(folder):
    obo = "[Term]\nid: HP:9999999\nname: zorbatin\nis_a: HP:0001513\n"
    build_lexicon([written(folder / "hp.obo", f"format-version: 1.2\nontology: hp\n\n{obo}")], folder / "lexicon")
    return folder / "lexicon"


def other_verdicts(folder):
    log = VerdictLog(folder / "log.jsonl")
    log.append([Verdict("HGNC:6553", "", "BiomarkerFor", "MESH:D009765", "A", verdict="reject")])
    return log.path


CHANGES = {
    "diseases": lambda folder: ["asthma", "obesity"],
    "inputs": lambda folder: [f"internal={folder.parent / 'files'}"],
    "out": lambda folder: folder.parent / "elsewhere",
    "verdicts": other_verdicts,
    "reference": lambda folder: written(folder / "r.csv", "term,relationship,disease\nresistin,BiomarkerFor,obesity\n"),
    "vocabularies": lambda folder: [written(folder / "v.csv", "term,disease\nghrelin,obesity\n")],
    "targets": lambda folder: ["MC4R"],
    "names": lambda folder: written(folder / "names.tsv", "name\tconcept\nzorbatin\tleptin\n"),
    "lexicon": other_lexicon,
    "exclude": lambda folder: ["type 2 diabetes"],
    "public_sources": lambda folder: ["lab"],
    "method": lambda folder: "infocodex",
    "top": lambda folder: 2,
    "until": lambda folder: 2012,
    "seed": lambda folder: 7,
    "workers": lambda folder: 2,
    "cache": lambda folder: False,
}


def campaign(out, **options):
    """The stages that were computed, and the checksums of all that was stored or listed."""
    stages = set()
    options = {"out": out, "workers": 1, "overwrite": True} | options
    run = run_campaign(progress=lambda stage, *steps: stages.add(stage.removesuffix(" (public)")), **options)
    listed = run.manifest["files"]
    return stages, {name: listed[name] for name in listed if name.startswith("stages/") or name.endswith(".csv")}


@pytest.fixture(scope="module")
def warm(tmp_path_factory, write_documents, abstracts):
    folder = tmp_path_factory.mktemp("warm")
    (folder / "files").mkdir()
    papers = write_documents(folder / "files/papers.jsonl", abstracts[:80])
    notes = write_documents(folder / "files/notes.jsonl", NOTES)
    options = {"diseases": ["diabetes mellitus", "obesity"], "inputs": [str(papers), f"lab={notes}"]}
    return folder, options, campaign(folder / "first", **options)[1]


def test_every_setting_is_tried():
    assert set(CHANGES) | TESTED_ELSEWHERE == set(Settings.model_fields)


@pytest.mark.parametrize("setting", CHANGES)
def test_a_cached_result_equals_a_fresh_one(warm, setting):
    folder, options, first = warm
    (folder / setting).mkdir()
    options = options | {setting: CHANGES[setting](folder / setting)}
    cached = campaign(**{"out": folder / f"{setting}-run"} | options)[1]
    if setting in ("out", "workers", "cache"):
        assert cached == first
    else:
        assert cached != first
        assert cached == campaign(folder / f"{setting}-run", **options | {"cache": False})[1]


@pytest.mark.parametrize(
    ("setting", "computed"), [("reference", set()), ("diseases", {"Evidence"}), ("seed", {"Mapping", "Evidence"})]
)
def test_only_what_depends_on_a_change_is_computed(corpus_file, tmp_path, setting, computed):
    options = {"diseases": ["obesity"], "inputs": [corpus_file]}
    campaign(tmp_path / "run", **options)
    stages, _ = campaign(tmp_path / "run", **options | {setting: CHANGES[setting](tmp_path)})
    assert stages - {"Ranking", "Writing"} == computed


def test_new_documents_are_all_that_is_read_and_nearly_all_that_is_matched(
    abstracts, write_documents, tmp_path, monkeypatch
):
    read, matched = [], []
    read_file, match_shard = file_tasks.read_file, index.match_shard
    monkeypatch.setattr(file_tasks, "read_file", lambda file, *more: read.append(file.name) or read_file(file, *more))
    monkeypatch.setattr(index, "match_shard", lambda texts, *more: matched.extend(texts) or match_shard(texts, *more))
    monkeypatch.setattr(index, "_SHARD_BYTES", 2500)
    old, new = write_documents(tmp_path / "old", abstracts[3:]), write_documents(tmp_path / "new", abstracts[:3])
    campaign(tmp_path / "run", diseases=["obesity"], inputs=[old])
    del read[:], matched[:]
    cached = campaign(tmp_path / "run", diseases=["obesity"], inputs=[new, old])[1]
    assert read == ["new"]
    assert 3 <= len(matched) < len(abstracts) / 3
    assert cached == campaign(tmp_path / "run", diseases=["obesity"], inputs=[new, old], cache=False)[1]


def test_a_folders_small_files_share_entries_and_a_new_one_changes_few(
    abstracts, write_documents, tmp_path, monkeypatch
):
    read, read_file = [], file_tasks.read_file
    monkeypatch.setattr(file_tasks, "read_file", lambda file, *more: read.append(file.name) or read_file(file, *more))
    monkeypatch.setattr(file_tasks, "_FILES_PER_BUNDLE", 16)
    (folder := tmp_path / "files").mkdir()
    for number, abstract in enumerate(abstracts[1:], 1):
        write_documents(folder / f"{number}.jsonl", [abstract])
    (folder / "70.png").write_bytes(bytes(range(256)))
    options = {"diseases": ["obesity"], "inputs": [folder]}
    campaign(tmp_path / "run", **options)
    assert len(list((cache_beside(tmp_path / "run") / "stages").iterdir())) < len(abstracts) / 5
    assert campaign(tmp_path / "run", **options)[0] == {"Ranking", "Writing"}
    read.clear()
    write_documents(folder / "0.jsonl", abstracts[:1])
    cached = campaign(tmp_path / "run", **options)[1]
    assert 1 <= len(read) < len(abstracts) / 4
    assert cached == campaign(tmp_path / "run", **options, cache=False)[1]


@pytest.mark.parametrize("named", [True, False])
def test_a_read_error_is_not_cached(abstracts, write_documents, tmp_path, monkeypatch, named):
    (folder := tmp_path / "files").mkdir()
    paths = [write_documents(folder / "a.jsonl", abstracts[:80]), write_documents(folder / "b.jsonl", abstracts[80:])]
    options = {"diseases": "obesity", "inputs": paths if named else folder, "out": tmp_path / "run", "overwrite": True}
    open_path = files._open_path

    def failing(path):
        if path.name == "b.jsonl":
            raise OSError(errno.EIO, "Input/output error")
        return open_path(path)

    with monkeypatch.context() as patch:
        patch.setattr(files, "_open_path", failing)
        if named:
            with pytest.raises(InputError, match="Input/output error"):
                run_campaign(**options)
        else:
            assert len(run_campaign(**options).metadata) == 80
    assert len(run_campaign(**options).metadata) == len(abstracts)


def test_a_file_that_opened_only_for_reading_is_not_cached(abstracts, write_documents, tmp_path, monkeypatch):
    monkeypatch.setattr(file_tasks, "_digest", lambda path: "")
    path = write_documents(tmp_path / "a.jsonl", abstracts)
    campaign(tmp_path / "run", diseases=["obesity"], inputs=[path])
    path.write_bytes(path.read_bytes().replace(b"leptin", b"apelin"))
    campaign(tmp_path / "run", diseases=["obesity"], inputs=[path])
    assert "apelin" in (tmp_path / "run/candidates.csv").read_text(encoding="utf-8")


def test_writing_over_one_runs_files_leaves_another_whole(corpus_file, tmp_path):
    options = {"diseases": ["obesity"], "inputs": [corpus_file]}
    fresh = campaign(tmp_path / "a", **options)[1]
    campaign(tmp_path / "b", **options)
    for path in (tmp_path / "a/stages").rglob("*.*"):
        path.write_bytes(b"as `cp` does")
    assert fresh.items() <= checksums(tmp_path / "b").items()
    assert campaign(tmp_path / "c", **options)[1] == fresh


def test_on_a_full_disk_the_cache_gives_way(corpus_file, tmp_path, monkeypatch):
    options = {"diseases": ["obesity"], "inputs": [corpus_file]}
    cache = caching.StageCache(cache_beside(tmp_path / "run"))
    cache.save("old", "of another campaign")
    blockers, write_outputs = [cache_beside(tmp_path / "run") / "stages/old"], pipeline.write_outputs

    def write_if_there_is_room(*arguments):
        if any(path.exists() for path in blockers):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_outputs(*arguments)

    monkeypatch.setattr(pipeline, "write_outputs", write_if_there_is_room)
    notices = []
    finished = campaign(tmp_path / "run", **options, notify=notices.append)[1]
    assert sum("disk was full" in notice for notice in notices) == 1
    assert campaign(tmp_path / "run", **options) == ({"Ranking", "Writing"}, finished)
    blockers.append(tmp_path)
    cache.save("old", "of another campaign")
    with pytest.raises(BiomarkerMinerError, match="The disk is full"):
        campaign(tmp_path / "run", **options)


def test_a_tables_bytes_do_not_depend_on_its_chunks(tmp_path):
    table = pa.table({"text": [f"{number} " * 200 for number in range(5000)]})
    save_stage(tmp_path / "whole", table)
    save_stage(tmp_path / "parts", pa.Table.from_batches(table.to_batches(70)))
    assert checksums(tmp_path / "whole") == checksums(tmp_path / "parts")


@pytest.mark.parametrize("rows", [3, 45_000])
def test_labels_keep_their_order_which_decides_ties(tmp_path, rows):
    roles = pd.Categorical.from_codes([2, -1, 0] * (rows // 3), ["risk", "unused", "diagnostic"])
    save_stage(tmp_path, items := pd.DataFrame({"role": roles}))
    pd.testing.assert_frame_equal(load_stage(tmp_path, pd.DataFrame), items)


def test_an_edit_that_keeps_a_files_size_and_time_is_noticed(corpus_file, tmp_path):
    path = tmp_path / "a.jsonl"
    shutil.copy2(corpus_file, path)
    campaign(tmp_path / "run", diseases=["obesity"], inputs=[path])
    path.write_bytes(path.read_bytes().replace(b"leptin", b"apelin"))
    shutil.copystat(corpus_file, path)
    campaign(tmp_path / "run", diseases=["obesity"], inputs=[path])
    assert "apelin" in (tmp_path / "run/candidates.csv").read_text(encoding="utf-8")


def test_a_file_that_changes_while_it_is_read_is_not_cached(corpus_file, tmp_path):
    path = shutil.copy(corpus_file, tmp_path / "a.jsonl")
    with pytest.raises(InputError, match="changed while"):
        run_campaign(diseases="obesity", inputs=path, out=tmp_path / "run", progress=lambda *_: written(path, "x\n"))
    assert not cache_beside(tmp_path / "run").exists()


def test_damage_and_other_code_are_misses(corpus_file, tmp_path, monkeypatch):
    options = {"diseases": ["obesity"], "inputs": [corpus_file]}
    everything, fresh = campaign(tmp_path / "a", **options)
    for entry in (cache_beside(tmp_path / "a") / "stages").iterdir():
        largest = max((path for path in entry.rglob("*") if path.is_file()), key=lambda path: path.stat().st_size)
        largest.write_bytes(largest.read_bytes()[:-9] + bytes(range(9)))
    assert campaign(tmp_path / "b", **options) == (everything, fresh)
    assert campaign(tmp_path / "b", **options) == ({"Ranking", "Writing"}, fresh)
    monkeypatch.setattr(caching, "code_digest", lambda: "a later version")
    assert campaign(tmp_path / "b", **options) == (everything, fresh)


def test_a_run_needs_no_cache_and_no_cache_leaves_none(corpus_file, tmp_path):
    options = {"diseases": ["obesity"], "inputs": [corpus_file], "out": tmp_path / "run", "overwrite": True}
    expected = run_campaign(**options, cache=False).candidates()
    assert [path.name for path in tmp_path.iterdir()] == ["run"]
    notices = []
    cache_beside(tmp_path / "run").touch()
    assert run_campaign(**options, notify=notices.append).candidates().equals(expected)
    assert sum("without adding to the cache" in notice for notice in notices) == 1


def test_pruning_drops_the_oldest_and_keeps_what_the_run_used(tmp_path, monkeypatch):
    earlier, cache = caching.StageCache(tmp_path), caching.StageCache(tmp_path)
    for name, days in {"used": 90, "stale": 31, "older": 2, "newer": 1}.items():
        earlier.save(earlier.key(name), "x" * 1000)
        os.utime(tmp_path / "stages" / earlier.key(name), (time.time() - days * 86400,) * 2)
    cache.key("used")
    for room, left in ((10_000, ("used", "older", "newer")), (1500, ("used", "newer"))):
        monkeypatch.setattr(caching, "SPARE_BYTES", room)
        cache.prune()
        assert {path.name for path in (tmp_path / "stages").iterdir()} == set(map(earlier.key, left))


@pytest.mark.parametrize("batch", [1, 37, 5000])
def test_shards_hold_every_text_in_order_whatever_the_batches(batch):
    choose = random.Random(0)
    texts = ["é" * choose.choice([0, choose.randrange(200), choose.randrange(200), 9000]) for _ in range(600)]
    table = pa.table({"text": texts})
    shards = [shard["text"].to_pylist() for shard in cut_shards(table.to_batches(batch), 40_000)]
    assert [text for shard in shards for text in shard] == texts
    assert shards == [shard["text"].to_pylist() for shard in cut_shards(table.to_batches(100), 40_000)]
    assert all(20_000 <= len("".join(shard).encode()) <= 78_000 for shard in shards[:-1])
