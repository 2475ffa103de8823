import gzip
import json
import shutil

import numpy as np
import pyarrow as pa
import pytest
from click.testing import CliRunner

from biomarker_miner import run_campaign
from biomarker_miner.campaign.indirect.analogy import analogy, relation_for
from biomarker_miner.campaign.indirect.analogy_sources import open_predications
from biomarker_miner.cli.analogy import analogy as analogy_command
from biomarker_miner.errors import InputError
from biomarker_miner.indirect.predications import bits
from biomarker_miner.indirect.predications.extraction import extract_predications
from biomarker_miner.indirect.predications.search import SIGNALS, signals
from biomarker_miner.indirect.predications.triples import read_triples
from biomarker_miner.matching.index import index_texts

DISEASES = ["gout", "acne", "psoriasis", "migraine", "epilepsy", "type 2 diabetes mellitus"]


def triples():
    """Each drug inhibits the cause of its disease. That the last one treats its disease is not stated."""
    for number, disease in enumerate(DISEASES):
        yield f"drug {number}", "phsu", "INHIBITS", f"gene {number}", "gngm"
        yield f"gene {number}", "gngm", "CAUSES", disease, "dsyn"
        yield f"decoy {number}", "phsu", "STIMULATES", f"gene {number}", "gngm"
        yield f"drug {number}", "phsu", "TREATS" if disease != DISEASES[-1] else "NEG_TREATS", disease, "dsyn"


@pytest.fixture
def export(tmp_path):
    rows = [f"{900 + number};{';'.join(row)}" for number, row in enumerate(triples())]
    header = "PMID;SUBJECT_NAME;SUBJECT_SEMTYPE;PREDICATE;OBJECT_NAME;OBJECT_SEMTYPE"
    path = tmp_path / "semmeddb.csv"
    path.write_text("\n".join(["My export", "", header, *rows]), encoding="utf-16")
    return path


def test_bundling_is_the_weighted_majority_and_similarity_counts_bits():
    left, right, weights = bits.elemental("abcd"), bits.elemental("efgh"), np.array([1, 2, 2.5, 3])
    rows = np.arange(4)
    bundled = bits.bundle(np.array([0, 4]), left, rows, right, rows, weights)
    signs = np.unpackbits((left ^ right).view(np.uint8), axis=1) * 2.0 - 1
    majority = weights @ signs > 0
    assert len(majority) == 32_000
    clear, held = np.abs(weights @ signs) >= weights.max(), np.unpackbits(bundled.view(np.uint8))
    assert np.array_equal(held[clear], majority[clear])
    assert np.allclose(bits.similarities(left ^ right, rows, bundled)[:, 0], signs @ (held * 2.0 - 1) / 32_000)


def test_a_heavy_vote_does_not_erase_a_light_one():
    left, right, rows = bits.elemental("ab"), bits.elemental("cd"), np.arange(2)
    bundled = bits.bundle(np.array([0, 2]), left, rows, right, rows, np.array([2.0, 1.0]))
    assert bits.similarities(left ^ right, rows, bundled)[:, 0] == pytest.approx([0.75, 0.25], abs=0.02)


def test_weights_are_the_papers(tmp_path):
    path = tmp_path / "triples.csv"
    path.write_text("subject,predicate,object\na,binds,b\nA,Binds,b\nc,causes,b\nc,causes,d", encoding="utf-8")
    weight = open_predications(path).space.links_of(0)["weight"].item()
    assert weight == pytest.approx(np.log(1 + 2) * (np.log(4 / 2) + np.log(4 / 3)))


@pytest.mark.parametrize("search", ["maximum", "subspace", "combined"])
def test_the_inferred_pattern_finds_the_unstated_treatment(export, search):
    found = analogy(export, "T2DM", search=search)
    assert found.patterns.to_numpy().tolist() == [["inhibits", "~causes", 5]]
    best = found.answers.iloc[0]
    assert (best["term"], best["via"], best["known"]) == ("drug 5", ["gene 5"], False)
    assert set(found.answers["category"]) == {"phsu"}
    steps = [(step["subject"], step["predicate"], step["evidence"][0]["id"]) for step in best["bridges"][0]["steps"]]
    assert steps == [("drug 5", "inhibits", "920"), ("gene 5", "causes", "921")]


def test_stated_answers_are_listed_only_on_request(export):
    assert "drug 0" not in set(analogy(export, "gout").answers["term"])
    assert analogy(export, "gout", known=True).answers.loc[0, ["term", "known"]].tolist() == ["drug 0", True]


@pytest.mark.parametrize(
    ("term", "options", "message"),
    [("psoriasus", {}, "psoriasis"), ("gout", {"may": "mark"}, "inhibits"), ("gout", {"category": "food"}, "phsu")],
)
def test_what_the_table_lacks_is_refused_with_what_it_has(export, term, options, message):
    with pytest.raises(InputError, match=message):
        analogy(export, term, **options)


def test_an_empty_cell_is_named(tmp_path):
    path = tmp_path / "triples.csv"
    path.write_text("subject,predicate,object\na,treats,b\nc,,d", encoding="utf-8")
    with pytest.raises(InputError, match="line 3: the predicate is empty"):
        analogy(path, "b")


DUMP = [
    ["TREATS", "C0025598", "Metformin", "orch", "1", "C0011860", "Diabetes, Type 2", "dsyn", "1"],
    ["CAUSES", "C1456820|7124", "TNF gene|TNF", "gngm", "1", "C1527336", 'Sjögren \\"S\\"', "dsyn", "1"],
    ["INHIBITS", "C0025598", "Metformin", "phsu", "1", "C1456820", "TNF gene", "gngm", "1"],
    ["STIMULATES", "C0025598", "Metformin", "phsu", "1", "3952", "LEP", "gngm", "1"],
    ["TREATS", "C0025598", "Metformin", "phsu", "1", "C0030705", "Patients", "humn", "0"],
]


def dump_text(separator=","):
    rows = ([f'"{cell}"' for cell in (row or "n/a", 7, 100 + row, *cells)] for row, cells in enumerate(DUMP))
    return "".join(separator.join([*cells, *["\\N"] * 3]) + "\n" for cells in rows)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_semmeddb_is_read_as_distributed(tmp_path, separator):
    path = tmp_path / "PREDICATION.csv.gz"
    path.write_bytes(gzip.compress(f"My part\n{dump_text(separator)}{separator * 14}\n".encode("latin-1")))
    concepts, statements = read_triples(path)
    names = concepts["name"]
    assert [(names[row.subject], row.predicate, names[row.object], row.id) for row in statements.itertuples()] == [
        ("Metformin", "treats", "Diabetes, Type 2", "100"),
        ("TNF gene", "causes", 'Sjögren "S"', "101"),
        ("Metformin", "inhibits", "TNF gene", "102"),
        ("Metformin", "stimulates", "LEP", "103"),
    ]
    assert names.is_unique
    assert concepts.set_index("name")["category"]["Metformin"] == "phsu"


@pytest.mark.parametrize(
    ("text", "message"), [(dump_text() + '"9","7","105","TRE', "line 6, has 4 of the 12"), ("a,treats,b", "no header")]
)
def test_a_cut_dump_and_other_tables_without_a_header_are_refused(tmp_path, text, message):
    (path := tmp_path / "table.csv").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_triples(path)


def test_a_run_keeps_the_index_of_a_table_until_its_content_changes(finished_run, export, tmp_path, monkeypatch):
    folder = shutil.copytree(finished_run.folder, tmp_path / "run")
    first = analogy(folder, "T2DM", triples=export).answers
    assert first.equals(analogy(export, "T2DM").answers)
    with monkeypatch.context() as patch:
        patch.delattr("biomarker_miner.campaign.indirect.analogy_sources.read_triples")
        assert first.equals(analogy(folder, "T2DM", triples=export).answers)
    export.write_text(export.read_text(encoding="utf-16").replace("drug 5", "drug 9"), encoding="utf-16")
    assert analogy(folder, "T2DM", triples=export).answers.loc[0, "term"] == "drug 9"
    with pytest.raises(InputError, match="run folder"):
        analogy(export, "T2DM", triples=export)


def test_a_companions_drug_has_traits_that_tell_against_it_and_direct_statements_are_shown(tmp_path):
    rows = [f"{kind} {number},inhibits,{kind} target" for kind in ("sugar", "pressure") for number in range(6)]
    rows += [f"sugar {number},treats,diabetes" for number in range(5)]
    rows += [f"pressure {number},treats,hypertension" for number in range(6)]
    rows += ["pressure 0,treats,diabetes", "pressure 5,causes,diabetes", "hypertension,predisposes,diabetes"]
    (path := tmp_path / "triples.csv").write_text("\n".join(["subject,predicate,object", *rows]), encoding="utf-8")
    space = open_predications(path).space
    cue, *drugs = map(space.concepts["name"].tolist().index, ["diabetes", "sugar 5", "pressure 5"])
    found = signals(space, relation_for(space, "treats", cue), cue, np.array(drugs))
    sugar, pressure = found[:, SIGNALS.index("telling traits")]
    assert sugar > 0 > pressure
    direct = analogy(path, "diabetes").answers.set_index("term")["direct"]
    assert [(step["predicate"], step["evidence"][0]["id"]) for step in direct["pressure 5"]] == [("causes", "line 26")]
    assert direct["sugar 5"] == []


def test_what_is_measured_rather_than_given_is_no_treatment(tmp_path):
    rows = [f"{name},chemical,treats,gout,disease" for name in ("readout", "vitamin")]
    rows += [f"pill {number},drug,stimulates,readout,chemical" for number in range(7)]
    rows += [f"pill {number},drug,inhibits,pill 9,drug" for number in range(7)]
    rows += ["pill 0,drug,stimulates,vitamin,chemical", "pill 0,drug,treats,acne,disease"]
    header = "subject,subject_category,predicate,object,object_category"
    (path := tmp_path / "triples.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
    listed = set(analogy(path, "acne").answers["term"])
    assert {"vitamin", "pill 9"} <= listed and "readout" not in listed
    assert set(analogy(path, "acne", category="Chemicals").answers["term"]) == {"readout", "vitamin"}


def test_all_answers_are_explained_as_the_first_are_and_in_one_fetch(export, monkeypatch):
    source, fetches = open_predications(export), []
    first, quote = analogy(source, "T2DM", top=2).answers, source.quote
    monkeypatch.setattr(source, "quote", lambda statements: fetches.append(statements) or quote(statements))
    every = analogy(source, "T2DM", top=0).answers
    assert every.head(2).equals(first) and len(every) == 12 and len(fetches) == 1


def test_no_candidate_is_an_empty_answer_and_no_pattern_no_table(tmp_path):
    (path := tmp_path / "triples.csv").write_text("subject,predicate,object\na,treats,b", encoding="utf-8")
    assert analogy(path, "b").answers.empty
    result = CliRunner().invoke(analogy_command, [str(path), "b"])
    assert result.exit_code == 0 and "patterns" not in result.stdout


def test_internal_sentences_are_announced_and_marked(tmp_path, write_documents, command, finished_run):
    def papers(name, abstract):
        rows = [
            {"id": f"{name}-{number}", "title": f"Study {name} {number}", "abstract": abstract} for number in range(12)
        ]
        return write_documents(tmp_path / f"{name}.jsonl", rows)

    public = papers("open", "Metformin ameliorated obesity. Leptin causes obesity.")
    inputs = [f"pubmed={public}", papers("own", "Pioglitazone reduced leptin.")]
    folder = run_campaign(diseases=["obesity"], inputs=inputs, out=tmp_path / "run", workers=1).folder
    shown, as_json = (command("analogy", folder, "obesity", *options) for options in ([], ["--json"]))
    assert "CONFIDENTIAL" in shown.stderr and "CONFIDENTIAL" in as_json.stderr and "(internal)" in shown.stdout
    steps = json.loads(as_json.stdout)["bridges"][0]["steps"]
    assert [{quote["internal"] for quote in step["evidence"]} for step in steps] == [{True}, {False}]
    folder = shutil.copytree(finished_run.folder, tmp_path / "public")
    assert "CONFIDENTIAL" not in command("analogy", folder, "obesity", "--may", "mark").stderr


def test_the_command_prints_bridges(export):
    printed = CliRunner().invoke(analogy_command, [str(export), "T2DM", "--json", "--top", "1"]).stdout
    assert json.loads(printed)["via"] == ["gene 5"]
    assert "drug 5 inhibits gene 5 [920]" in CliRunner().invoke(analogy_command, [str(export), "T2DM"]).stdout


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Metformin reduced leptin and resistin.", ["metformin inhibits lep", "metformin inhibits retn"]),
        ("Adiponectin was increased by pioglitazone.", ["pioglitazone stimulates adipoq"]),
        ("Olanzapine-induced obesity is common.", ["olanzapine causes obesity"]),
        ("Metformin ameliorated obesity.", ["metformin treats obesity"]),
        ("Leptin was higher in asthma.", ["lep marks asthma"]),
        ("Obesity increases the risk of asthma.", ["obesity predisposes asthma"]),
        ("Metformin did not reduce leptin.", []),
        ("We asked whether metformin reduces leptin.", []),
        ("Neither metformin nor aspirin reduced leptin.", []),
        ("Leptin deficiency causes obesity.", []),
        ("We gave metformin. It reduced leptin.", []),
    ],
)
def test_sentences_give_only_what_they_affirm(lexicon, sentence, expected):
    texts = pa.chunked_array([[sentence, "Aspirin causes asthma."]])
    index = index_texts(texts, lexicon, least_occurrences=1)
    found = extract_predications(texts, index.mentions, index.terms, np.array([True, False]))
    names = index.terms["symbol"].fillna(index.terms["name"]).str.lower()
    assert [f"{names[row.subject]} {row.predicate} {names[row.object]}" for row in found.itertuples()] == expected


def test_a_run_keeps_its_index_and_quotes_its_sentences(finished_run, tmp_path):
    folder = shutil.copytree(finished_run.folder, tmp_path / "run")
    first = analogy(folder, "obesity", may="mark", known=True, top=0).answers
    assert (folder / "stages/indirect/predications").is_dir()
    assert first.equals(analogy(folder, "obesity", may="mark", known=True, top=0).answers)
    assert first.loc[0, "known"]
    assert first.loc[0, "documents_with_both"] > 0
    source = open_predications(folder)
    stating = source.space.statements.query("predicate == 'marks'").head(1)
    assert source.quote(stating)[0]["sentence"].endswith("was higher in obesity than in controls.")
