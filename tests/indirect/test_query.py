import itertools
import json
import shutil

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.stats import binomtest

from biomarker_miner import InputError, Run, run_campaign
from biomarker_miner.campaign.indirect.query import query, query_documents
from biomarker_miner.cli.query import query as command
from biomarker_miner.indirect.probabilities.language import parse
from biomarker_miner.indirect.probabilities.networks import guided_network, infer


@pytest.fixture(scope="module")
def run(finished_run, tmp_path_factory):
    return Run(shutil.copytree(finished_run.folder, tmp_path_factory.mktemp("query") / "run"))


def having(abstracts, states):
    """Straight from the text, with no use of the index."""
    return {
        paper["id"]
        for paper in abstracts
        if all((name.lower() in paper["abstract"].lower()) == value for name, value in states.items())
    }


@pytest.mark.parametrize("size", [0, 1, 2, 6])
def test_tables_equal_brute_force_counts(run, abstracts, size):
    conditions = ["obesity", "adiponectin", "asthma", "sleep apnea", "MC4R", "metformin"][:size]
    table = query(run, f"SELECT leptin {'|' * bool(size)} {', '.join(conditions)} FROM documents", documents=0)
    assert len({(cell.value, *cell.given.items()) for cell in table.itertuples()}) == len(table) == 2 ** (size + 1)
    for cell in table.itertuples():
        whole, part = having(abstracts, cell.given), having(abstracts, cell.given | {"leptin": cell.value})
        assert (cell.documents, cell.given_documents, set(cell.document_ids)) == (len(part), len(whole), part)
        if whole:
            assert cell.probability == len(part) / len(whole)
            assert (cell.low, cell.high) == pytest.approx(
                binomtest(len(part), len(whole)).proportion_ci(method="wilson")
            )
        else:
            assert np.isnan([cell.probability, cell.low, cell.high]).all()


def test_json_keeps_names_as_typed_and_empty_cells_null(run):
    arguments = [str(run.folder), "select leptin | Acrp30, asthma from Documents;"]
    lines = [json.loads(line) for line in CliRunner().invoke(command, [*arguments, "--json"]).stdout.splitlines()]
    assert len(lines) == 8
    expected = {"target": "leptin", "value": True, "given": {"Acrp30": True, "asthma": True}, "probability": None}
    assert lines[0].items() >= (expected | {"documents": 0}).items()
    assert "undefined" in CliRunner().invoke(command, arguments).stdout
    assert "Serum" in CliRunner().invoke(command, [str(run.folder), "SELECT genes | obesity FROM documents"]).stdout


def test_a_category_lists_its_likeliest_terms(run, abstracts):
    table = query(run, "SELECT genes | obesity, NOT leptin FROM documents", documents=0)
    assert set(table["symbol"]) == {"ADIPOQ", "MC4R", "RETN"}
    assert table["probability"].is_monotonic_decreasing
    cell = table[table["symbol"] == "MC4R"]
    expected = having(abstracts, {"obesity": True, "leptin": False, "MC4R": True})
    assert set(query_documents(run, cell)["id"]) == expected
    assert cell["documents"].item() == len(expected)
    assert query(run, "SELECT drugs | asthma FROM documents LIMIT 1")["target"].tolist() == ["metformin"]
    assert query(run, "SELECT genes | asthma, obesity FROM documents").empty


def test_subtypes_count_and_retracted_papers_do_not(tmp_path, write_documents, abstracts):
    papers = [paper | {"retracted": paper["id"] == "1001"} for paper in abstracts]
    papers.append({"id": "9", "title": "HbA1c in diabetes mellitus", "abstract": "", "source": "pubmed"})
    inputs = [write_documents(tmp_path / "papers.jsonl", papers)]
    run = run_campaign(diseases=["obesity"], inputs=inputs, out=tmp_path / "run", workers=1)
    sql = "SELECT diabetes mellitus FROM documents"
    assert query(run, sql)["documents"].tolist() == [40, 120]
    assert query(run, sql, subtypes=False)["documents"].tolist() == [1, 159]


def test_inference_reverses_a_table_by_bayes_rule(run, abstracts):
    query(run, "CREATE NETWORK fat AS leptin | obesity; sleep apnea | obesity")
    table = query(run.folder, "SELECT obesity | leptin FROM fat COMPUTE INFERENCE")
    assert table["probability"].tolist() == pytest.approx(table["counted"].tolist())
    through = query(run, "SELECT sleep apnea | leptin FROM fat COMPUTE INFERENCE")["probability"][0]
    assert through == pytest.approx(len(having(abstracts, {"sleep apnea": True})) / 40)
    with pytest.raises(InputError, match="COMPUTE INFERENCE"):
        query(run, "SELECT sleep apnea | leptin FROM fat")


def test_elimination_equals_the_sum_over_all_states():
    random = np.random.default_rng(0)
    data = random.random((2000, 7)) < 0.2 + 0.6 * random.random((2000, 1))
    relations = [((a,), (b,)) for a, b in itertools.combinations(range(7), 2) if random.random() < 0.5]
    network = guided_network({(node,): str(node) for node in range(7)}, relations, lambda *_: 0)

    def count(variables):
        return np.histogramdd(data[:, [node for (node,) in variables]], bins=2, range=[(0, 1)] * len(variables))[0]

    expected = np.zeros((2, 2, 2))
    for state in itertools.product((0, 1), repeat=7):
        weight = 1.0
        for node, parents in enumerate(network.parents):
            alike = (data[:, parents] == np.array(state)[parents]).all(axis=1)
            weight *= (data[alike, node] == state[node]).mean()
        expected[state[6], state[1], state[4]] += weight
    assert infer(network, [6, 1, 4], count) == pytest.approx(expected)


def test_a_node_keeps_the_six_parents_that_share_most_documents():
    names = {(node,): str(node) for node in range(9)}
    network = guided_network(names, [((8,), (node,)) for node in range(8)], lambda _, other: other[0])
    assert sorted(network.parents[8]) == [2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize(("separator", "encoding"), [("\t", "utf-8"), (";", "utf-16")])
def test_a_file_of_relations_guides_a_network(run, tmp_path, separator, encoding):
    rows = ["Entity1_name,Entity2_name,Association", "metformin,LEP,associated", "LEP,Obesity,associated", ""]
    rows += ["metformin,asthma,not associated", "warfarin,LEP,associated", "zorbatin,Obesity,ambiguous"]
    (path := tmp_path / "my relations.tsv").write_text("\n".join(rows).replace(",", separator), encoding=encoding)
    notices = []
    made = query(run, f"CREATE NETWORK Drugs FROM '{path}'", notify=notices.append)
    expected = {"Obesity": [], "LEP": ["Obesity"], "zorbatin": ["Obesity"], "metformin": ["LEP"]}
    assert dict(made.to_numpy()) == dict(query(run, "SHOW NETWORK drugs").to_numpy()) == expected
    assert "warfarin" in notices[0]
    assert query(run, "SELECT leptin | obesity FROM DRUGS").equals(query(run, "SELECT leptin | obesity FROM documents"))
    assert query(run, "SELECT genes | obesity FROM drugs")["symbol"].tolist() == ["LEP"]


def test_the_candidates_are_a_network(run):
    table = query(run, "SELECT leptin | periostin FROM candidates COMPUTE INFERENCE")
    assert table["probability"][0] == 0 < table["probability"][2]


def test_names_need_quotes_only_where_they_are_ambiguous():
    table = parse(
        "SELECT Crohn's disease|1,25-dihydroxyvitamin D,IL6,5-HT, 'Alzheimer's disease', ~\"a, b from c\"\nFROM x"
    ).table
    names = ["Crohn's disease", "1,25-dihydroxyvitamin D", "IL6", "5-HT", "Alzheimer's disease", "a, b from c"]
    assert [name.text for name in (table.target, *table.conditions)] == names
    assert table.conditions[-1].negated


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("leptin | obesity", "Write SELECT"),
        ("SELECT leptin | FROM documents", "name is missing"),
        ("SELECT a | b, c, d, e, f, g, h FROM documents", "at most 6"),
        ("SELECT adiponectn FROM documents", "adiponectin"),
        ("SELECT leptin | LEP FROM documents", "same term"),
        ("SELECT leptin FROM nowhere", "candidates"),
        ("SELECT BRCA1 FROM candidates", "not in the network"),
        ("CREATE NETWORK a AS leptin | obesity; obesity | leptin", "circle"),
        ("CREATE NETWORK a FROM 'absent.tsv'", "absent.tsv"),
    ],
)
def test_bad_queries_name_their_cause(run, sql, message):
    with pytest.raises(InputError, match=message):
        query(run, sql)


def test_a_networks_description_cites_no_documents(run):
    assert query_documents(run, query(run, "SHOW NETWORK candidates")).empty
