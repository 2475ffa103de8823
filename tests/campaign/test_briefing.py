import pytest

from biomarker_miner import InputError, explain, run_campaign


@pytest.fixture(scope="module")
def run(corpus_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("briefing")
    rows = ["LEP,biomarker,obesity,1995", "MC4R,biomarker,obesity,2015", "RETN,biomarker,obesity,"]
    (folder / "known.csv").write_text("\n".join(["term,relationship,disease,year", *rows]), encoding="utf-8")
    (folder / "listed.tsv").write_text("disease\tsymbol\tyear\nobesity\tADIPOQ\t1999\nobesity\tMC4R\t2015\n", "utf-8")
    return run_campaign(
        diseases="obesity",
        inputs=corpus_file,
        out=folder / "run",
        reference=folder / "known.csv",
        vocabularies=[folder / "listed.tsv"],
        targets=["MC4R", "FTO"],
        until=2004,
    )


def test_a_time_split_uses_only_what_was_known_by_then(run):
    status = run.candidates().set_index("symbol")["status"]
    assert status[["LEP", "RETN", "ADIPOQ", "MC4R"]].tolist() == ["reference", "reference", "known", "novel"]
    notices = " ".join(run.manifest["notices"])
    for part in ("1 reference terms from after 2004", "1 undated reference terms", "1 vocabulary entries"):
        assert part in notices


def test_phenotypes_are_tied_to_the_targets_of_their_sentences(run):
    table = run.candidates()
    assert set(table["target"][table["relationship"] == "PhenoTypeOf"]) - {""} == {"MC4R"}
    assert set(table["target"][table["relationship"] == "BiomarkerFor"]) == {""}
    assert "No document names these targets: FTO." in run.manifest["notices"]


def test_ranking_again_from_the_stored_run_changes_nothing(run):
    again, stored = run.rerank().candidates, run.discovery.candidates
    assert again[["term", "confidence"]].equals(stored[["term", "confidence"]])


def test_a_target_must_be_a_gene(corpus_file, tmp_path):
    with pytest.raises(InputError, match="not one gene"):
        run_campaign(diseases="obesity", inputs=corpus_file, out=tmp_path / "run", targets=["quexatin"])


def test_a_marker_named_with_its_specimen_is_that_marker(corpus_file, tmp_path):
    terms = ["Serum periostin", "sputum IL-13 levels", "blood wheezing", "Mayo score"]
    rows = ["term,relationship,disease", *(f"{term},biomarker,asthma" for term in terms)]
    (tmp_path / "known.csv").write_text("\n".join(rows), encoding="utf-8")
    (tmp_path / "listed.txt").write_text("plasma IL-5 concentration\n", encoding="utf-8")
    files = {"reference": tmp_path / "known.csv", "vocabularies": tmp_path / "listed.txt", "out": tmp_path / "run"}
    run = run_campaign(diseases="asthma", inputs=corpus_file, until=2004, **files)
    status = run.candidates().set_index("symbol")["status"]
    assert status[["POSTN", "IL13", "IL5"]].tolist() == ["reference", "reference", "known"]
    assert explain(run, "serum periostin")[0].stage == "listed"
    left_out = [notice for notice in run.manifest["notices"] if "--names" in notice]
    assert [notice.split("'")[1] for notice in left_out] == terms[2:]


def test_a_name_is_suggested_once(corpus_file, tmp_path):
    with pytest.raises(InputError, match="Did you mean 'ulcerative colitis'") as refusal:
        run_campaign(diseases="ulcerative colitus", inputs=corpus_file, out=tmp_path / "run")
    assert str(refusal.value).count("'ulcerative colitis'") == 1


def test_without_a_folder_the_run_is_named_after_the_disease(corpus_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_campaign(diseases="Type 2 diabetes", inputs=corpus_file)
    assert (tmp_path / "runs/type-2-diabetes/candidates.csv").is_file()
