import os
import random
import shutil
import time

import pyarrow as pa
import pytest

from biomarker_miner import build_lexicon, run_campaign
from biomarker_miner.campaign.runs import cache_beside
from biomarker_miner.corpus import file_tasks
from biomarker_miner.corpus.shards import cut_shards
from biomarker_miner.errors import InputError
from biomarker_miner.matching import index
from biomarker_miner.settings import Settings
from biomarker_miner.storage import cache as caching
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
    files = run.manifest["files"]
    return stages, {name: files[name] for name in files if name.startswith("stages/") or name.endswith(".csv")}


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
