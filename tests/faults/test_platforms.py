"""What differs on macOS and Windows, brought about on any system."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from biomarker_miner import InputError, Run, export_sample, rerank
from biomarker_miner.campaign import reviews
from biomarker_miner.corpus import Input, read_corpus

# Windows neither renames nor deletes what is open or mapped, and Linux tells which files are.
AS_ON_WINDOWS = """
import os, pathlib, sys, warnings

def refuse_if_held(event, arguments):
    if event not in ("os.rename", "os.remove", "shutil.rmtree") or sys.platform != "linux":
        return
    held = [os.path.realpath(f"/proc/self/fd/{number}") for number in os.listdir("/proc/self/fd")]
    held += [os.fsdecode(line.split(None, 5)[-1]) for line in pathlib.Path("/proc/self/maps").read_bytes().splitlines()]
    for path in map(os.path.realpath, arguments[: 2 if event == "os.rename" else 1]):
        if not path.endswith("lock") and any(f"{one}/".startswith(f"{path}/") for one in held):
            print("still open:", path, file=sys.stderr)

sys.addaudithook(refuse_if_held)
warnings.filterwarnings("ignore", category=EncodingWarning)
warnings.filterwarnings("error", category=EncodingWarning, module="biomarker_miner")
from biomarker_miner.cli import main
main()
"""


def test_a_campaign_a_review_and_a_query_with_accents_spaces_and_an_old_code_page(stored, judged):
    def command(*arguments):
        call = [sys.executable, "-X", "warn_default_encoding", "-c", AS_ON_WINDOWS, *arguments]
        done = subprocess.run(call, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
        assert done.returncode == 0 and b"still open" not in done.stderr, done.stderr.decode("cp1252")
        return done.stdout.decode("utf-8")

    folder = stored.parent
    abstracts = (folder / "abstracts.jsonl").rename(folder / "résumés d'été.jsonl")
    (note := folder / "ma note.txt").write_text("Asthma\n\nSerum TNF-α was higher in asthma.", encoding="utf-8")
    inputs = ["--input", f"pubmed={abstracts}", "--input", note, "--workers", "2"]
    assert folder.name in command("run", "--disease", "asthma", *inputs, "--out", stored, "--overwrite")
    workbook = judged(Run(stored).workbook, folder / "revu par Zoë.xlsx", "wheezing", "accept")
    assert "wheezing" in command("curate", stored, workbook, "--reviewer", "Zoë Ł")
    assert "Zoë Ł" in command("verdicts", stored)
    (relations := folder / "liens vérifiés.csv").write_text("subject,object\nperiostin,asthma\n", encoding="utf-8")
    assert "periostin" in command("query", stored, f'CREATE NETWORK été FROM "{relations}"')


def test_a_workbook_that_excel_holds_open_is_left_beside_the_new_one(stored, monkeypatch):
    held, plain_open = Run(stored).workbook, Path.open
    before = held.read_bytes()

    def open_unless_held(path, mode="r", *others, **options):
        if path == held and mode != "rb":
            raise PermissionError(13, "Permission denied")
        return plain_open(path, mode, *others, **options)

    monkeypatch.setattr(Path, "open", open_unless_held)
    assert (rerank(stored).workbook.name, held.read_bytes()) == ("candidates-2.xlsx", before)


def test_a_private_file_stays_private_under_another_letter_case(tmp_path):
    (path := tmp_path / "notes.jsonl").write_text('{"pmid": 7, "title": "Our remark"}\n', encoding="utf-8")
    if not (other := tmp_path / "Notes.jsonl").exists():
        other.hardlink_to(path)
    assert read_corpus([Input(other, "internal"), path]).documents["public"].to_pylist() == [False]


def test_a_confidential_sample_stays_out_of_the_shareable_folder_in_any_case(stored, monkeypatch):
    monkeypatch.setattr(reviews, "is_confidential", lambda documents: True)
    with pytest.raises(InputError, match="confidential"):
        export_sample(stored, stored / "Shareable" / "sample.xlsx")
