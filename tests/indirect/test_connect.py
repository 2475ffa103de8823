import json
import random

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from biomarker_miner import InputError, run_campaign
from biomarker_miner.campaign.indirect.connect import connect
from biomarker_miner.cli.connect import connect as connect_command
from biomarker_miner.content.blocks import unit_rows
from biomarker_miner.indirect.connections.nearest import nearest_graph

# Made-up literatures: only adiponectin joins the first two, until later papers name leptin and asthma together.
EARLY = [
    ("leptin", "adiponectin", ["obesity", "resistin", "MC4R", "ghrelin"]),
    ("asthma", "adiponectin", ["periostin", "IL-13", "eotaxin", "wheezing"]),
    ("breast cancer", "BRCA1", ["HER2", "PIK3CA", "lymphedema", "tamoxifen"]),
]
LATE = [("leptin", "asthma", ["TCF7L2", "zorbatin", "obesity"])]


def papers(literatures, year):
    choose = random.Random(year)
    return [
        {
            "id": f"{year}-{first[0]}{number}",
            "title": f"Study {number} of {first} and {choose.choice(others)}",
            "abstract": f"In {choose.randint(20, 900)} patients, {second} was associated with {choose.choice(others)}.",
            "year": year,
        }
        for first, second, others in literatures
        for number in range(40)
    ]


@pytest.fixture(scope="module")
def runs(tmp_path_factory, write_documents):
    """A run of the early papers, and one that also has later, undated and retracted ones."""
    folder, early = tmp_path_factory.mktemp("connect"), papers(EARLY, 2000)
    odd = [
        {"id": "undated", "title": "Asthma and leptin in children"},
        {"id": "lone", "title": "A first report of zorbatin in obesity", "year": 2003},
        {"id": "withdrawn", "title": "Leptin causes asthma", "year": 1999, "retracted": True},
    ]
    return [
        run_campaign(
            diseases=["obesity"],
            inputs=[write_documents(folder / f"{name}.jsonl", documents)],
            out=folder / name,
            workers=1,
        )
        for name, documents in (("early", early), ("all", papers(LATE, 2010) + odd + early))
    ]


def test_the_hidden_bridge_is_found_with_its_documents(runs):
    found = connect(runs[0], "leptin", "bronchial asthma")
    [bridge] = found.bridges.to_dict("records")
    assert (bridge["with_source"], bridge["with_target"], found.shared) == (40, 40, [])
    assert "adipo" in bridge["name"].lower()
    assert bridge["name"] in found.hypothesis
    assert [{name[:6] for name in bridge[f"{end}_documents"]} for end in ("source", "target")] == [
        {"2000-l"},
        {"2000-a"},
    ]
    assert found.path["id"].iloc[-1] == "MESH:D001249"
    assert (found.path["id"].iloc[1][:6], found.path["id"].iloc[-2][:6]) == ("2000-l", "2000-a")
    assert found.path["distance"].is_monotonic_increasing
    assert set(found.path.query("kind == 'document'")["id"]) <= set(found.cloud["id"])


def test_later_documents_change_nothing_before_the_cut(runs):
    alone, cut = connect(runs[0], "leptin", "asthma"), connect(runs[1], "leptin", "asthma", until=2000.0)
    assert (cut.searched, cut.undated, cut.shared) == (120, 1, [])
    for table in ("path", "bridges", "topics", "cloud"):
        pd.testing.assert_frame_equal(getattr(alone, table), getattr(cut, table))


def test_a_known_link_is_called_so_and_retracted_papers_do_not_count(runs):
    found = connect(runs[1], "leptin", "asthma")
    assert "41 documents already name both" in found.hypothesis
    assert found.path["kind"].tolist() == ["concept", "document", "concept"]
    assert not found.bridges["name"].str.contains("transcription factor 7|TCF7L2").any()
    assert "withdrawn" not in {*found.cloud["id"], *found.shared}


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("asthmaa", {}, "Did you mean"),
        ("Leptin", {}, "same concept"),
        ("asthma", {"until": 1900}, "dated 1900 or earlier"),
        ("TCF7L2", {"until": 2000}, "No document of 2000 or earlier names"),
        ("zorbatin", {"until": 2004}, "up to 2004 it occurs fewer than 3 times"),
        ("asthma", {"topics": 0}, "1 to 100 topics"),
        ("BRCA1", {"until": 2000}, "No path joins"),
    ],
)
def test_questions_without_an_answer_name_the_cause(runs, target, options, message):
    with pytest.raises(InputError, match=message):
        connect(runs[1], "leptin", target, **options)


def test_the_command_prints_the_same_from_the_kept_network(runs):
    arguments = [str(runs[1].folder), "leptin", "asthma", "--until", "2005"]
    first, second = (CliRunner().invoke(connect_command, [*arguments, "--json"]) for _ in range(2))
    assert ["Building" in result.stderr for result in (first, second)] == [True, False]
    assert first.stdout == second.stdout
    assert json.loads(first.stdout)["hypothesis"] in CliRunner().invoke(connect_command, arguments).stdout


@pytest.mark.parametrize(
    ("count", "region", "least_recall"), [(300, 9000, 0.999), (4500, 9000, 0.95), (4500, 700, 0.95)]
)
def test_neighbours_agree_with_brute_force(count, region, least_recall, monkeypatch):
    monkeypatch.setattr("biomarker_miner.indirect.connections.nearest.REGION_DOCUMENTS", region)
    vectors = unit_rows(np.random.default_rng(0).normal(size=(count, 6)).astype(np.float32))
    vectors[-1] = 0
    graph = nearest_graph(vectors, 0).tocsr()
    exact = np.argsort(-vectors[:200] @ vectors[:-1].T, axis=1)[:, 1:11]
    assert np.mean([np.isin(exact[row], graph[[row]].indices).mean() for row in range(200)]) >= least_recall
    assert graph[[count - 1]].nnz == graph[:, [count - 1]].nnz == 0
