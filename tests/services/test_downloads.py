import logging
import os
import traceback
from datetime import date
from itertools import pairwise
from pathlib import Path

import pytest

from biomarker_miner import BiomarkerMinerError, InputError
from biomarker_miner.callbacks import no_progress
from biomarker_miner.corpus import read_corpus
from biomarker_miner.corpus.services.downloading import download_query
from biomarker_miner.corpus.services.folder import read_receipt
from biomarker_miner.settings import Query

FOLDER = Path("download")
KEY = "0123secret4567"
each_service = pytest.mark.parametrize("service", ["pubmed", "trials", "europepmc"])


def download(service="pubmed", notify=lambda notice: None, **dates):
    receipt, changes = download_query(Query(service=service, query="obesity", **dates), FOLDER, no_progress, notify)
    return receipt | changes


def titles():
    return sorted(read_corpus([FOLDER]).titles())


@pytest.mark.parametrize("days", [3000, 1])
def test_pubmed_is_complete_past_its_ceiling(services, days):
    services.add(12_000, days)
    receipt = download(since=2005)
    assert receipt["promised"] == receipt["fetched"] == len(set(titles())) == 12_000


def test_a_short_list_is_an_error(services):
    reply = "<eSearchResult><Count>3</Count><IdList><Id>1</Id></IdList></eSearchResult>"
    services.interfere = lambda path, sent: (200, reply)
    with pytest.raises(BiomarkerMinerError, match="promised 3 records but listed 1"):
        download()


@each_service
def test_missing_records_are_an_error_and_only_they_are_fetched_later(services, service):
    services.add(5)
    services.withheld = {4}
    with pytest.raises(BiomarkerMinerError, match="sent 4 of 5"):
        download(service)
    assert read_receipt(FOLDER) is None
    services.withheld, services.requests = set(), []
    assert download(service)["fetched"] == 5
    assert services.fetched() == [4]


@pytest.mark.parametrize(
    ("service", "status", "reply", "reason"),
    [
        ("pubmed", 200, f"<eSearchResult><ERROR>backend down {KEY}</ERROR></eSearchResult>", "backend down"),
        ("pubmed", 429, f'{{"error":"API rate limit exceeded","api-key":"{KEY}"}}', "rate limit"),
        ("pubmed", 400, f'{{"error":"API key invalid","api-key":"{KEY}"}}', "key invalid"),
        ("pubmed", 200, "<html><body>Sign in</body></html>", "Sign in"),
        ("pubmed", 200, "<eSearchResult><Count>3", "cut short"),
        ("trials", 400, "unknown area", "unknown area"),
        ("trials", 200, "", "empty"),
        ("europepmc", 200, '{"errCode":404,"errMsg":"No search criteria"}', "No search criteria"),
        ("europepmc", 200, '{"version":"6.9"}', "another kind"),
    ],
)
def test_a_failure_gives_its_reason_without_the_key(services, monkeypatch, service, status, reply, reason):
    monkeypatch.setenv("NCBI_API_KEY", KEY)
    services.interfere = lambda path, sent: (status, reply)
    with pytest.raises(BiomarkerMinerError, match=reason) as caught:
        download(service)
    assert KEY not in "".join(traceback.format_exception(caught.value))
    assert not FOLDER.exists()


def test_an_unknown_field_is_refused(services):
    reply = "<Count>9</Count><ErrorList><FieldNotFound>titel</FieldNotFound></ErrorList>"
    services.interfere = lambda path, sent: (200, f"<eSearchResult>{reply}</eSearchResult>")
    with pytest.raises(InputError, match="titel"):
        download()


@pytest.mark.parametrize("service", ["trials", "europepmc"])
def test_an_empty_page_is_not_the_end(services, service):
    services.add(3)
    services.page_sizes = [2, 0, 1]
    download(service)
    assert titles() == ["Study 1", "Study 2", "Study 3"]


@each_service
def test_dates_include_both_ends(services, service):
    services.add(9)
    download(service, since="2010-01-03", until="2010/1/5")
    assert titles() == ["Study 2", "Study 3", "Study 4"]


@each_service
def test_an_update_brings_only_what_changed(services, service):
    services.add(4)
    download(service)
    services.add(1)
    services.papers[2].title, services.papers[2].revised = "Retracted: Study 2", date.today()
    del services.papers[3]
    services.requests.clear()
    outcome = download(service)
    assert (outcome["new"], outcome["revised"], outcome["removed"]) == (1, 1, 1)
    assert sorted(services.fetched()) == [2, 5]
    corpus = read_corpus([FOLDER])
    assert corpus.documents["retracted"].to_pylist() == [False, True, False, False]
    assert all(corpus.documents["public"].to_pylist())
    assert "Study 3" not in corpus.titles()


def test_an_interrupted_download_resumes(services):
    services.add(700)
    services.interfere = lambda path, sent: (503, "") if len(services.fetched()) > 500 else None
    with pytest.raises(BiomarkerMinerError, match="resumes"):
        download()
    services.interfere, services.requests = lambda path, sent: None, []
    assert download()["fetched"] == 700
    assert len(services.fetched()) == 200


def test_a_failed_update_keeps_the_earlier_download_and_forgets_no_revision(services):
    services.add(2)
    download()
    services.papers[1].title, services.papers[1].revised = "Revised", date.today()
    services.withheld = {1}
    with pytest.raises(BiomarkerMinerError):
        download()
    assert read_receipt(FOLDER) and titles() == ["Study 1", "Study 2"]
    services.withheld, services.papers[1].revised = set(), date(2020, 1, 1)
    download()
    assert titles() == ["Revised", "Study 2"]


def test_a_lost_file_voids_the_receipt(services):
    services.add(2)
    download()
    next(FOLDER.glob("*.gz")).unlink()
    assert read_receipt(FOLDER) is None


def test_passing_failures_are_retried_with_growing_waits(services, waits):
    services.add(1)
    failures = [(500, ""), (400, "backend"), (200, "<Pubmed"), (429, "", ("Retry-After", "40"))]
    services.interfere = lambda path, sent: failures.pop(0) if path == "efetch.fcgi" and failures else None
    assert download()["fetched"] == 1
    assert [wait for wait in waits if wait >= 1] == [1, 2, 4, 40]


@pytest.mark.parametrize(("key", "limit"), [("", 3), (KEY, 10)])
def test_the_rate_limit_is_kept_and_the_key_leaves_no_trace(services, monkeypatch, caplog, key, limit):
    monkeypatch.setenv("NCBI_API_KEY", key)
    caplog.set_level(logging.DEBUG)
    services.add(3)
    notices = []
    download(notify=notices.append)
    assert all(later[2] - earlier[2] > 1 / limit for earlier, later in pairwise(services.requests))
    assert all(sent.get("api_key", "") == key for _, sent, *_ in services.requests)
    stored = b"".join(path.read_bytes() for path in FOLDER.iterdir())
    assert KEY not in f"{notices}{caplog.text}{stored}{[request[3] for request in services.requests]}"


def test_the_size_is_told_before_the_download(services):
    services.add(300)
    told = []
    download(notify=lambda notice: told.append((notice, services.fetched())))
    assert told[0] == ("PubMed has 300 records (roughly 4 MB) for obesity", [])


def test_a_proxy_comes_from_the_environment(services, monkeypatch):
    services.add(1)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("http_proxy", services.address)
    download()
    # Only a request to a proxy spells out the whole address.
    assert services.requests[0][3] == f"{services.address}/esearch.fcgi"


def test_a_service_that_is_not_there_gives_a_remedy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BiomarkerMinerError, match="HTTPS_PROXY"):
        download()
