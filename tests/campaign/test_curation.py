import datetime
import json
import shutil
import zipfile
from dataclasses import replace
from functools import partial

import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner
from filelock import FileLock, Timeout

from biomarker_miner import InputError, Run, curate, export_sample, list_verdicts, rerank, run_campaign
from biomarker_miner.campaign import quotations
from biomarker_miner.cli import main
from biomarker_miner.storage.verdicts import Verdict, VerdictLog

read_excel = partial(pd.read_excel, engine="openpyxl")


@pytest.fixture(scope="module")
def pristine(corpus_file, tmp_path_factory):
    return run_campaign(diseases="asthma", inputs=corpus_file, out=tmp_path_factory.mktemp("curation") / "run")


@pytest.fixture
def run(pristine, tmp_path):
    return Run(shutil.copytree(pristine.folder, tmp_path / "run"))


def fill(source, target=None, sheet="asthma", **entries):
    """Each entry is a term's verdict, or a dict from headers to values."""
    book = openpyxl.load_workbook(source)
    header, *rows = book[sheet].rows
    for row in ({name.value: cell for name, cell in zip(header, row, strict=True)} for row in rows):
        entry = entries.get(row["Term"].value, {})
        for name, value in (entry if isinstance(entry, dict) else {"Verdict": entry}).items():
            row[name].value = value
    book.save(target or source)
    return target or source


def said(run):
    return {(v.reviewer, v.term): v.verdict for v in run.log.current()}


def change_in_app(run, verdict):
    run.log.append([replace(run.log.history()[-1], verdict=verdict, origin="")])
    return rerank(run)


def test_entries_are_logged_once_and_the_edited_workbook_stays(run):
    entries = {"Verdict": "REJECT ", "Relevance": 0, "Comment": "no", "Wrong match": "yes", "Merge into": "leptin"}
    edited = fill(run.workbook, periostin=entries).read_bytes()
    done = curate(run, run.workbook, "a")
    assert done.imported.iloc[:, -5:].to_numpy().tolist() == [["reject", 0, "no", "yes", "HGNC:6553"]]
    assert (done.run.workbook.name, run.workbook.read_bytes()) == ("candidates-2.xlsx", edited)
    assert "next run" in done.notices[0] and "no name 'yes'" in done.notices[1]
    log = run.log.path.read_bytes()
    for workbook, reviewer in ((run.workbook, "A"), (done.run.workbook, "a"), (done.run.workbook, "b")):
        assert curate(run.folder, workbook, reviewer).imported.empty
    assert run.log.path.read_bytes() == log


@pytest.mark.parametrize("columns", [slice(None, None, -1), ["Verdict", "Concept ID"]], ids=["reversed", "two"])
def test_a_table_saved_by_pandas(run, tmp_path, columns):
    run = curate(run, fill(run.workbook, eotaxin="accept"), "a").run
    table = read_excel(run.workbook, "asthma").sort_values("Term").assign(Mine="x")
    table.loc[table["Term"] == "periostin", "Verdict"] = "reject"
    table.loc[:, columns].to_excel(path := tmp_path / "mine.xlsx", sheet_name="renamed", startrow=2)
    run = change_in_app(run, "unsure")
    curate(run, path, "b")
    assert said(run) == {("a", "eotaxin"): "unsure", ("b", "periostin"): "reject"}
    assert curate(change_in_app(run, "accept"), path, "b").imported.empty


def test_an_old_workbook_does_not_undo_a_change_of_mind(run, tmp_path):
    curate(run, fill(run.workbook, periostin="reject"), "a")
    change_in_app(run, "accept")
    copy = fill(run.workbook, tmp_path / "copy.xlsx", eotaxin="unsure")
    for workbook in (run.workbook, copy):
        curate(run.folder, workbook, "a")
    assert said(run) == {("a", "periostin"): "accept", ("a", "eotaxin"): "unsure"}


def test_a_file_that_is_passed_on_keeps_its_reviewers_apart(run):
    curate(run, fill(run.workbook, periostin="reject"), "a")
    assert "another reviewer's" in curate(run, fill(run.workbook, eotaxin="accept"), "b").notices[0]
    for reviewer in "ab":
        assert curate(run, run.workbook, reviewer).imported.empty
    assert said(run) == {("a", "periostin"): "reject", ("b", "eotaxin"): "accept"}


def test_verdicts_from_another_log_are_not_attributed(run, pristine):
    shown = curate(run, fill(run.workbook, periostin={"Verdict": "reject", "Relevance": 3}), "a").run.workbook
    elsewhere = shutil.copytree(pristine.folder, run.folder.parent / "elsewhere/run")
    assert curate(elsewhere, fill(shown, eotaxin="accept"), "b").imported["term"].tolist() == ["eotaxin"]


def test_a_cleared_cell_withdraws_only_ones_own_verdict(run, tmp_path):
    first = fill(run.workbook, tmp_path / "first.xlsx", periostin="reject", eotaxin="accept")
    second = fill(curate(run, first, "a").run.workbook, tmp_path / "second.xlsx", periostin=None)
    assert curate(run.folder, second, "b").imported.empty
    curate(run.folder, second, "a")
    assert said(run) == {("a", "eotaxin"): "accept"}
    newest = curate(run.folder, fill(first, eotaxin=None), "a").run.workbook
    assert said(run) == {}
    curate(run.folder, fill(newest, periostin="reject"), "a")
    assert said(run) == {("a", "periostin"): "reject"}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"Verdict": "maybe"}, r"'asthma'!H\d+ holds 'maybe'"),
        ({"Verdict": "=A1"}, "formula without a result"),
        ({"Relevance": 11}, r"!I\d+ holds '11'"),
        ({"Wrong match": datetime.date(2026, 9, 2)}, "the date 2026-09-02"),
        ({"Term": "2-Sep", "Verdict": "accept"}, r"!B\d+ holds the date"),
        ({"Term": "eotaxin", "Verdict": "accept"}, "does not go with"),
        ({"Concept ID": "HGNC:0", "Verdict": "accept"}, "no candidate"),
        ({"Merge into": "adiponectine x"}, "(?i)did you mean.*adiponectin"),
    ],
)
def test_a_cell_that_cannot_be_read_stops_the_import(run, entry, message):
    with pytest.raises(InputError, match=message):
        curate(run, fill(run.workbook, periostin=entry, eotaxin="accept"), "a")
    assert not run.log.path.exists()


def test_two_sheets_must_not_contradict_each_other(run):
    book = openpyxl.load_workbook(run.workbook)
    book.copy_worksheet(book["asthma"]).title = "again"
    book.save(run.workbook)
    fill(fill(run.workbook, periostin="accept", eotaxin="accept"), sheet="again", periostin="reject")
    with pytest.raises(InputError, match=r"'asthma'!H\d+ says 'accept' but 'again'!H\d+ says 'reject'"):
        curate(run, run.workbook, "a")
    assert len(curate(run, fill(run.workbook, sheet="again", periostin=None), "a").imported) == 2


def test_a_blind_sample_gives_agreement_and_relevance_by_band(run, tmp_path):
    export_sample(run, first := tmp_path / "a.xlsx")
    blank = read_excel(first)
    fill(first, sheet="Sample", periostin={"Verdict": "reject", "Relevance": 2}, eotaxin="accept")
    export_sample(curate(run, first, "a").run, second := tmp_path / "b.xlsx")
    assert read_excel(second).equals(blank)
    assert not {"Rank", "Conf%", "Status", "#Docs", "Who said what"} & set(blank)
    with pytest.raises(InputError, match="exists"):
        export_sample(run, first)

    fill(second, sheet="Sample", periostin={"Verdict": "accept", "Relevance": 7}, eotaxin="accept")
    reviews = list_verdicts(curate(run.folder, second, "b").run)
    assert reviews.agreement.to_numpy().tolist() == [["a", "b", 2, 0.5, 0]]
    assert reviews.disagreements[["term", "disputed"]].to_numpy().tolist() == [["periostin", True]]
    assert reviews.relevance["mean_relevance"].tolist() == [4.5]
    assert curate(run.folder, Run(run.folder).workbook, "c").imported.empty


def test_kappa_allows_for_chance(run):
    rows = run.candidates(0).head(4).to_dict("records")
    run.log.append(
        Verdict(row["concept_id"], row["form"], row["relationship"], "MESH:D001249", reviewer, verdict=verdict)
        for reviewer, accepted in (("a", 2), ("b", 1))
        for row, verdict in zip(rows, ["accept"] * accepted + ["reject"] * (4 - accepted), strict=True)
    )
    assert list_verdicts(run).agreement.to_numpy().tolist() == [["a", "b", 4, 0.75, 0.5]]


def test_the_commands(run, tmp_path):
    def call(*arguments):
        result = CliRunner().invoke(main, list(map(str, arguments)))
        assert result.exit_code == 0, result.output
        return result.stdout

    assert call("verdicts", run.folder) == ""
    printed = call("curate", run.folder, fill(run.workbook, eotaxin="accept"), "--reviewer", "a")
    assert all(part in printed for part in ("eotaxin", str(run.log.path), "candidates-2.xlsx"))
    assert json.loads(call("verdicts", run.folder, "--json"))["verdict"] == "accept"
    call("sample", run.folder, "--out", tmp_path / "sample.xlsx", "--size", 2)
    assert len(read_excel(tmp_path / "sample.xlsx")) == 2


def test_capped_evidence_keeps_the_leaders_sentences_and_counts_the_rest(run, monkeypatch):
    shown = run.discovery.candidates.assign(row=lambda table: table["rank"])
    whole, left_out = quotations.quote_evidence(shown, run.study)
    assert whole.groupby(["term", "relationship", "stance"]).size().max() == 3
    assert all(row.term.lower() in row.sentence.lower() for row in whole.query("term == 'periostin'").itertuples())
    monkeypatch.setattr(quotations, "SENTENCES_SHOWN", 1)
    capped, more_left_out = quotations.quote_evidence(shown, run.study)
    assert capped["rank"].tolist() == [1]
    assert 1 + more_left_out == len(whole) + left_out


@pytest.mark.parametrize("own", ["accept", None])
def test_a_rejected_duplicate_does_not_count_against_the_concept_it_joins(run, corpus_file, tmp_path, own):
    curate(run, fill(run.workbook, tmp_path / "b.xlsx", eotaxin="reject"), "b")
    curate(run, fill(run.workbook, periostin=own, eotaxin={"Verdict": "reject", "Merge into": "periostin"}), "a")
    memo = tmp_path / "memo.jsonl"
    memo.write_text(json.dumps({"id": "m", "title": "Cough in asthma", "source": "internal"}), encoding="utf-8")
    later = run_campaign(diseases="asthma", inputs=[corpus_file, memo], out=tmp_path / "later")
    for part in (later, later.public):
        assert part.candidates(0).set_index("term").loc["periostin", "verdict"] == (own or "")
    assert curate(later, fill(later.workbook, periostin="unsure"), "a").imported["merge_into"].tolist() == [""]


def test_a_workbook_still_serves_after_its_corrections_took_rows_away(run, corpus_file, tmp_path):
    curate(run, fill(run.workbook, eotaxin={"Merge into": "periostin"}, cough={"Wrong match": "cough"}), "a")
    later = run_campaign(diseases="asthma", inputs=corpus_file, out=tmp_path / "later")
    assert curate(later, run.workbook, "a").imported.empty
    curate(later, fill(run.workbook, periostin="accept", eotaxin={"Merge into": None}), "a")
    assert said(run) == {("a", "periostin"): "accept", ("a", "cough"): ""}


def test_a_copy_of_an_old_workbook_does_not_bring_back_a_withdrawn_verdict(run, tmp_path):
    curate(run, fill(run.workbook, eotaxin="accept", periostin="reject"), "a")
    newest = curate(run.folder, fill(Run(run.folder).workbook, periostin=None), "a").run.workbook
    curate(run.folder, fill(run.workbook, tmp_path / "copy.xlsx", cough="unsure"), "a")
    assert said(run) == {("a", "eotaxin"): "accept", ("a", "cough"): "unsure"}
    curate(run.folder, fill(newest, tmp_path / "again.xlsx", periostin="reject"), "a")
    assert said(run)["a", "periostin"] == "reject"


def test_a_renamed_workbook_does_not_bring_back_its_only_verdict(run, tmp_path):
    curate(run, fill(run.workbook, periostin="reject"), "a")
    newest = change_in_app(run, "").workbook
    done = curate(run.folder, fill(run.workbook, tmp_path / "renamed.xlsx", cough="unsure"), "a")
    assert said(run) == {("a", "cough"): "unsure"}
    assert "you withdrew" in done.notices[0]
    curate(run.folder, fill(newest, periostin="reject"), "a")
    assert said(run)["a", "periostin"] == "reject"


def test_no_other_editor_comes_between_reading_the_log_and_appending(run, monkeypatch):
    append = VerdictLog.append

    def append_while_locked(log, verdicts):
        with pytest.raises(Timeout):
            FileLock(f"{log.path}.edit.lock").acquire(timeout=0)
        append(log, verdicts)

    monkeypatch.setattr(VerdictLog, "append", append_while_locked)
    curate(run, fill(run.workbook, periostin="reject"), "a")
    assert said(run) == {("a", "periostin"): "reject"}


def test_a_workbook_in_libreoffices_own_format(run, tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    grid = [("Term", "Verdict"), ("periostin", "reject")]
    rows = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in grid)

    def save(rows):
        with zipfile.ZipFile(path := tmp_path / "mine.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
            archive.writestr("content.xml", f'<table:table table:name="asthma">{rows}</table:table>')
        return path

    curate(run, save(rows), "a")
    error = rows.replace("><text:p>reject", ' office:string-value="" calcext:value-type="error"><text:p>#N/A')
    with pytest.raises(InputError, match="holds an error"):
        curate(run, save(error), "a")
    assert said(run) == {("a", "periostin"): "reject"}
