"""The two servers on loopback: a stand-in for PubMed, and the review app."""

import os
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from unittest import mock
from urllib.parse import parse_qsl, urlencode

import requests
from interface_formats import Documents, pubmed_xml
from measuring import COMMAND, Cost

import biomarker_miner as bm

ROUTES = ("GET /", "GET /dossier", "GET /verdicts", "POST /verdicts", "GET /workbook", "POST /rerank")
_RERANK = ROUTES[-1]
_REQUESTS = 5


@contextmanager
def played_pubmed(documents: Documents) -> Iterator[None]:
    """All services point here meanwhile. A search for "firstN" finds the first N documents."""
    by_id = {document["id"]: document for document in documents}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
            self.send_response(200)
            self.end_headers()
            if "id" in sent:
                self.wfile.write(pubmed_xml([by_id[pmid] for pmid in sent["id"].split(",")]))
                return
            found = list(by_id)[: int(sent["term"].partition("first")[2].partition('"')[0])]
            ids = "".join(f"<Id>{pmid}</Id>" for pmid in found[: int(sent["retmax"])])
            reply = f"<eSearchResult><Count>{len(found)}</Count><IdList>{ids}</IdList></eSearchResult>"
            self.wfile.write(reply.encode())

        def log_message(self, *arguments: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        variables = {f"BIOMARKER_MINER_{service}_URL": address for service in ("PUBMED", "TRIALS", "EUROPEPMC")}
        # With a key the client pauses less between requests, so more of the time is its own.
        variables |= {"NCBI_API_KEY": "benchmark", "NCBI_EMAIL": "", "no_proxy": "127.0.0.1"}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with mock.patch.dict(os.environ, variables):
            yield
        server.shutdown()


@contextmanager
def review_app(run: Path) -> Iterator[str]:
    command = [*COMMAND, "serve", str(run), "--port=0", "--reviewer=app", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            if not (address := process.stdout.readline().strip()):
                raise SystemExit(process.stderr.read())
            yield address.rstrip("/")
        finally:
            process.terminate()


def start_command(run: Path) -> Cost:
    start = time.perf_counter()
    with review_app(run):
        return Cost(time.perf_counter() - start, 0)


def start_function(run: Path) -> None:
    def stop(address: str) -> None:
        raise InterruptedError

    with suppress(InterruptedError):
        bm.serve(run, "app", 0, ready=stop)


def time_routes(run: Path, routes: list[str]) -> dict[str, float]:
    """The slowest of five requests, each about another of the best candidates. The run is ranked again only once."""
    keys = bm.Run(run).candidates(_REQUESTS)[["concept_id", "form", "relationship", "object"]].to_numpy().tolist()
    with review_app(run) as address, requests.Session() as session:
        session.trust_env, session.headers["Origin"] = False, address

        def ask(route: str, key: list[str]) -> float:
            method, path = route.split()
            change = {"key": key, "changes": {"verdict": "accept"}} if method == "POST" else None
            start = time.perf_counter()
            session.request(method, f"{address}{path}?{urlencode({'key': key}, True)}", json=change).raise_for_status()
            return time.perf_counter() - start

        return {route: max(ask(route, key) for key in keys[: 1 if route == _RERANK else _REQUESTS]) for route in routes}
