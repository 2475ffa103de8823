"""A campaign's downloads. The clients are imported only when there is something to download."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from biomarker_miner.callbacks import Notify, Progress, no_notices, no_progress
from biomarker_miner.campaign.briefing import resolve_diseases
from biomarker_miner.campaign.documents import Inputs, read_documents
from biomarker_miner.campaign.loading import load_settings
from biomarker_miner.campaign.missing_text import can_fetch_abstract
from biomarker_miner.campaign.runs import cache_beside
from biomarker_miner.corpus import Input
from biomarker_miner.corpus.inputs import in_home
from biomarker_miner.corpus.services.folder import folder_for, read_receipt
from biomarker_miner.corpus.services.queries import disease_queries, pubmed_query
from biomarker_miner.errors import InputError
from biomarker_miner.lexicon.diseases import CONDITIONS, Disease
from biomarker_miner.lexicon.extend.folders import open_lexicon
from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.settings import Query, Settings

_IDENTIFIER = re.compile(r"[A-Za-z]+[:_]\s*[A-Za-z]?\d+|[CDcd]\d{6,9}")


def obtain_inputs(
    settings: Settings,
    diseases: Sequence[Disease],
    lexicon: Lexicon,
    *,
    progress: Progress = no_progress,
    notify: Notify = no_notices,
) -> tuple[list[Input], list[dict[str, Any]]]:
    """The campaign's own inputs and its downloads, with a receipt for each query. A complete download is reused.

    A receipt has `service`, `query`, `field`, `since`, `until`, `fetched_at`, `promised` and `fetched`.
    """
    inputs, receipts = [Input.parse(spelling) for spelling in settings.inputs], []
    for query, folder in _searches(settings, diseases, lexicon).items():
        receipt = read_receipt(folder)
        if receipt and receipt["fetched"]:
            notify(f"Using {folder.name} as of {receipt['fetched_at'][:10]}. `fetch` brings it up to date.")
        else:
            from biomarker_miner.corpus.services.downloading import download_query

            receipt, _ = download_query(query, folder, progress, notify)
        receipts.append(receipt)
        if receipt["fetched"]:
            inputs.append(Input(folder))
    if not inputs:
        asked = "; ".join(f"{receipt['service']}: {receipt['query']}" for receipt in receipts)
        raise InputError(f"No search found a document ({asked}). Try another name, wider dates or your own query.")
    return inputs, receipts


def fetch(
    campaign: Path | str | None = None, *, progress: Progress = no_progress, notify: Notify = no_notices, **options: Any
) -> pd.DataFrame:
    """Download a campaign's searches, or bring them up to date. The result has a row per query."""
    settings = load_settings(campaign, **options)
    lexicon = open_lexicon(settings.lexicon, settings.names, cache_beside(settings.out))
    searches = _searches(settings, resolve_diseases(settings, lexicon), lexicon)
    if not searches:
        raise InputError("The campaign reads only local files. Add a [[queries]] table, or use `fetch --disease NAME`.")
    return _download(searches, progress, notify)


def fetch_terms(
    terms: Sequence[str] | str,
    downloads: Path | str | None = None,
    *,
    progress: Progress = no_progress,
    notify: Notify = no_notices,
) -> pd.DataFrame:
    """Download PubMed's papers on each term, to widen a corpus. Only the terms as given are sent."""
    searches = [pubmed_query([term]) for term in ([terms] if isinstance(terms, str) else terms)]
    if not (searches and all(searches)):
        raise InputError("Give each term by its name.")
    folder = in_home(downloads or "runs/downloads")
    queries = [Query(service="pubmed", query=search) for search in searches]
    table = _download({query: folder_for(query, folder) for query in queries}, progress, notify)
    notify("Give these folders as inputs, beside those on the disease.")
    return table


def _download(searches: dict[Query, Path], progress: Progress, notify: Notify) -> pd.DataFrame:
    from biomarker_miner.corpus.services.downloading import download_query

    rows = []
    for query, folder in searches.items():
        receipt, changes = download_query(query, folder, progress, notify)
        rows.append(receipt | changes | {"folder": str(folder)})
    return pd.DataFrame(rows)


def fetch_abstracts(
    inputs: Inputs,
    downloads: Path | str | None = None,
    *,
    progress: Progress = no_progress,
    notify: Notify = no_notices,
) -> pd.DataFrame:
    """Download PubMed's records for the public documents that have a PMID and no abstract. Only PMIDs are sent."""
    from biomarker_miner.corpus.services.downloading import download_pmids

    table = read_documents(inputs, progress=progress).documents
    pmids = sorted(table["id"].filter(can_fetch_abstract(table)).to_pylist())
    if not pmids:
        raise InputError(
            "There is nothing to fetch: no public record has a PMID and lacks an abstract. If the ids are PMIDs, "
            "say so with pubmed=PATH. Internal documents are never looked up."
        )
    digest = hashlib.sha256(" ".join(pmids).encode()).hexdigest()[:10]
    folder = in_home(downloads or "runs/downloads") / f"abstracts-{digest}"
    receipt, changes = download_pmids(pmids, folder, progress, notify)
    if not receipt["fetched"]:
        raise InputError(f"PubMed has none of the {len(pmids):,} PMIDs. Check that the ids are PMIDs.")
    notify(f"Give {folder} as an input beside the export. The two copies of each paper are merged.")
    return pd.DataFrame([receipt | changes | {"folder": str(folder)}])


def _searches(settings: Settings, diseases: Sequence[Disease], lexicon: Lexicon) -> dict[Query, Path]:
    queries = settings.queries
    if not queries and not settings.inputs:
        shipped = Lexicon() if settings.names or settings.lexicon else lexicon
        queries = [query for disease in diseases for query in disease_queries(_public_names(disease, shipped))]
    downloads = settings.downloads or settings.out.resolve().parent / "downloads"
    if queries and downloads.resolve().is_relative_to(settings.out.resolve()):
        raise InputError(f"The downloads in {downloads} would be inside the run folder. Choose another `out`.")
    return {query: folder_for(query, downloads) for query in queries}


def _public_names(disease: Disease, shipped: Lexicon) -> list[str]:
    """What was typed, and the shipped lexicon's name for it. The user's own names and lexicon may be confidential."""
    concepts = shipped.resolve(disease.concept_id, CONDITIONS)
    names = [shipped.concept(concepts[0])["name"]] if len(concepts) == 1 else []
    if not _IDENTIFIER.fullmatch(disease.name):
        return [disease.name, *names]
    if not names:
        raise InputError(f"{disease.name} has no public name to search for. Give a name, or a [[queries]] table.")
    return names
