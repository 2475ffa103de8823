"""Bringing a folder in step with a search. A first download, a resumed one and an update take the same steps."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from biomarker_miner.callbacks import Notify, Progress
from biomarker_miner.corpus.services.base import Service
from biomarker_miner.corpus.services.connection import ServiceError
from biomarker_miner.corpus.services.europe_pmc import EuropePmc
from biomarker_miner.corpus.services.folder import publish
from biomarker_miner.corpus.services.pubmed import PubMed
from biomarker_miner.corpus.services.store import Store
from biomarker_miner.corpus.services.trials import Trials
from biomarker_miner.errors import BiomarkerMinerError
from biomarker_miner.settings import Query

Outcome = tuple[dict[str, Any], dict[str, int]]  # the receipt, and how many records are new, revised and removed

_SERVICES: dict[str, Callable[[], Service]] = {"pubmed": PubMed, "trials": Trials, "europepmc": EuropePmc}
_RECORDS_A_FILE = 2_000
_OVERLAP = timedelta(days=3)  # for time zones, and revisions that become searchable after their date


def download_query(query: Query, folder: Path, progress: Progress, notify: Notify) -> Outcome:
    service, started = _SERVICES[query.service](), datetime.now(UTC)
    with closing(service.connection):
        count = service.count(query)
        notify(f"{service.connection.name} has {count:,} records ({_size(service, count)}) for {query.query}")
        for warning in service.warnings:
            notify(warning)
        with _opened(folder) as store:
            promised, listed = _list(service, query)
            held, checked = store.ids(), store.last_checked()
            revised = _list(service, query, checked - _OVERLAP)[1] & held if held and checked else set()
            store.check(started.date(), revised, held - listed)
            missing, changes = _fill(service, store, listed, progress, notify)
            if missing:
                raise ServiceError(
                    f"{service.connection.name} sent {len(listed) - len(missing):,} of {len(listed):,} records; "
                    f"{len(missing):,} are missing, such as {min(missing)}. Give the same command again to resume."
                )
            receipt = _finish(service, store, folder, query, started, promised)
    return receipt, changes | {"removed": len(held - listed)}


def download_pmids(pmids: Sequence[str], folder: Path, progress: Progress, notify: Notify) -> Outcome:
    """An export may name PMIDs that were deleted since, so here a shortfall is reported and is no error."""
    service, started = PubMed(), datetime.now(UTC)
    with closing(service.connection), _opened(folder) as store:
        for warning in service.warnings:
            notify(warning)
        missing, changes = _fill(service, store, set(pmids), progress, notify)
        if missing:
            notify(f"PubMed has no record for {len(missing):,} of the PMIDs, such as {', '.join(sorted(missing)[:5])}.")
        query = Query(service="pubmed", query=f"{len(pmids):,} PMIDs")
        return _finish(service, store, folder, query, started, len(pmids)), changes | {"removed": 0}


@contextmanager
def _opened(folder: Path) -> Iterator[Store]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=0), closing(Store(folder / ".records.sqlite")) as store:
            yield store
    except Timeout:
        raise BiomarkerMinerError(f"Another command is downloading into {folder}. Wait for it to end.") from None
    except sqlite3.DatabaseError as error:
        raise BiomarkerMinerError(
            f"The download in {folder} cannot be kept: {error}. Free some space, or delete the folder to start anew."
        ) from None


def _list(service: Service, query: Query, revised_since: date | None = None) -> tuple[int, set[str]]:
    for _ in range(2):  # the database may have changed while it was being listed
        promised, ids = service.search(query, revised_since)
        if len(ids) >= promised:
            return promised, ids
    raise ServiceError(
        f"{service.connection.name} promised {promised:,} records but listed {len(ids):,}, which is "
        f"{promised - len(ids):,} short. Try again later, or split the query into narrower ones."
    )


def _fill(
    service: Service, store: Store, listed: set[str], progress: Progress, notify: Notify
) -> tuple[set[str], dict[str, int]]:
    """Fetch what is new or stale. Returns what the service left out even when it was asked again."""
    new = listed - store.ids()
    missing = new | (store.stale() & listed)
    stage, total, revised = f"Downloading from {service.connection.name}", len(missing), 0
    notify(f"{total:,} to download ({_size(service, total)}); {len(listed) - total:,} are here already.")
    for _ in range(2):
        wanted = sorted(missing)
        for start in range(0, len(wanted), service.batch):
            progress(stage, total - len(missing), total)
            sent = service.records(wanted[start : start + service.batch])
            records = {key: body for key, body in sent.items() if key in missing}
            revised += store.put(records)
            missing.difference_update(records)
    if total:
        progress(stage, total - len(missing), total)
    return missing, {"new": len(new - missing), "revised": revised}


def _finish(
    service: Service, store: Store, folder: Path, query: Query, started: datetime, promised: int
) -> dict[str, Any]:
    counts = {"promised": promised, "fetched": len(store.ids())}
    receipt = query.model_dump(mode="json") | {"fetched_at": started.isoformat(timespec="seconds")} | counts
    publish(folder, map(service.file, store.batches(_RECORDS_A_FILE)), service.extension, receipt)
    return receipt


def _size(service: Service, records: int) -> str:
    megabytes = records * service.record_bytes / 1e6
    return f"roughly {megabytes:,.0f} MB" if megabytes >= 1 else "under 1 MB"
