"""A campaign from top to bottom."""

import shutil
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from biomarker_miner.callbacks import Notify, Progress, no_notices, no_progress
from biomarker_miner.campaign.briefing import Request, read_request
from biomarker_miner.campaign.documents import describe_counts
from biomarker_miner.campaign.fetching import obtain_inputs
from biomarker_miner.campaign.intake import OWN, PUBLIC, Intake, take_in, unshareable
from biomarker_miner.campaign.judgements import count_verdicts, verdict_log
from biomarker_miner.campaign.loading import anchored, load_settings
from biomarker_miner.campaign.results import gather_results
from biomarker_miner.campaign.runs import Run, cache_beside, kept_names
from biomarker_miner.campaign.sharing import (
    SHAREABLE,
    public_request,
    public_settings,
    without_remarks,
)
from biomarker_miner.campaign.stages import Stages
from biomarker_miner.campaign.study import conduct_study
from biomarker_miner.cluster import connect_cluster
from biomarker_miner.errors import BiomarkerMinerError, InputError
from biomarker_miner.export import Results, write_outputs
from biomarker_miner.lexicon.extend.folders import open_lexicon
from biomarker_miner.lexicon.extend.overrides import Override
from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.parallel import Workers
from biomarker_miner.settings import Settings
from biomarker_miner.storage import new_run, write_manifest, write_settings
from biomarker_miner.storage.cache import StageCache
from biomarker_miner.storage.run_folder import is_lack_of_room
from biomarker_miner.storage.verdicts import Verdict


def run_campaign(
    campaign: Path | str | None = None,
    *,
    overwrite: bool = False,
    progress: Progress = no_progress,
    notify: Notify = no_notices,
    **options: Any,
) -> Run:
    """Run the campaign in a TOML file, or the one that the options describe. Options outrank the file.

    >>> run = run_campaign(diseases=["obesity"], inputs=["abstracts"], out="runs/obesity")
    """
    settings = load_settings(campaign, **options)
    cache = StageCache(cache_beside(settings.out), notify) if settings.cache else None
    attempt = partial(_write_run, settings, cache, overwrite, progress, notify)
    has_made_room = False
    try:
        attempt()
    except (OSError, BiomarkerMinerError) as error:
        has_made_room = cache is not None and is_lack_of_room(error) and cache.give_way()
        if not has_made_room:
            raise
    if has_made_room:  # out here, where the first attempt's memory is free
        notify("The disk was full. Going on in the room that the cache took.")
        attempt()
    if cache:
        cache.prune()
    return Run(settings.out)


def _write_run(
    settings: Settings, cache: StageCache | None, overwrite: bool, progress: Progress, notify: Notify
) -> None:
    verdicts = _load_verdicts(settings, notify)
    corrections = (verdict for verdict in verdicts if verdict.wrong_match or verdict.merge_into)
    overrides = sorted({Override(v.concept_id, v.form, v.term, v.wrong_match, v.merge_into) for v in corrections})
    lexicon = open_lexicon(settings.lexicon, settings.names, cache_beside(settings.out), overrides)
    own_names = settings.names.read_bytes() if settings.names else b""
    request = read_request(settings, lexicon)

    with (
        new_run(settings.out, overwrite=overwrite, notify=notify) as folder,
        connect_cluster(settings.scheduler) as cluster,
        Stages(folder, cache) as stages,
        Workers(settings.workers, cache, cluster) as workers,
    ):
        inputs, downloads = obtain_inputs(settings, request.diseases, lexicon, progress=progress, notify=notify)
        intake = take_in(inputs, settings, stages, workers, progress)
        notify(describe_counts(intake.counts))
        notices = intake.notices + [intake.unshareable] * bool(intake.unshareable)
        if intake.public_notices is not None:
            notices.append(
                _write_shareable(stages, intake, request, lexicon, settings, verdicts, downloads, workers, progress)
            )
        study = conduct_study(stages, OWN, request, lexicon, settings, verdicts, workers, progress)

        progress("Writing", 0, 1)
        results = gather_results(study, settings.model_dump(mode="json"), notices, downloads)
        for notice in [*results.notices, *write_outputs(results, folder)]:
            notify(notice)
        if settings.names:
            kept_names(folder, settings.names).write_bytes(own_names)
        write_settings(folder, anchored(settings, Path.cwd()).model_dump(mode="json"))
        files: dict[str, Any] = {"inputs": [asdict(file) for file in study.corpus.files], "seed": settings.seed}
        files["overrides"] = [override._asdict() for override in overrides]
        files["verdicts"] = count_verdicts(study.discovery.verdicts)
        files["reading_notices"] = {"own": notices, SHAREABLE: intake.public_notices or []}
        write_manifest(folder, _describe_run(results, lexicon) | files, stages.finish())
        progress("Writing", 1, 1)


def _load_verdicts(settings: Settings, notify: Notify) -> list[Verdict]:
    log = verdict_log(settings.out, settings.verdicts)
    verdicts = log.current()
    if settings.until:
        notify(f"Left out the {len(verdicts):,} verdicts in {log.path}, since `until` is set.")
        return []
    notify(f"Loaded {len(verdicts):,} verdicts from {log.path}." if verdicts else f"No verdicts yet in {log.path}.")
    return verdicts


def _write_shareable(
    stages: Stages,
    intake: Intake,
    request: Request,
    lexicon: Lexicon,
    settings: Settings,
    verdicts: list[Verdict],
    downloads: list[dict[str, Any]],
    workers: Workers,
    progress: Progress,
) -> str:
    """Run the campaign without the internal documents too, since they move every weight. Returns a notice."""

    def public_progress(stage: str, done: int, total: int) -> None:
        progress(f"{stage} (public)", done, total)

    try:
        request, verdicts = public_request(request), without_remarks(verdicts)
        study = conduct_study(stages, PUBLIC, request, lexicon, settings, verdicts, workers, public_progress)
    except InputError as error:
        stages.finish()
        shutil.rmtree(stages.folder / PUBLIC)
        return unshareable(error)
    (stages.folder / SHAREABLE).mkdir()
    results = gather_results(study, public_settings(settings), intake.public_notices or [], downloads)
    write_outputs(results, stages.folder / SHAREABLE)
    return f"Some documents are internal, so the outputs are confidential. Those in `{SHAREABLE}` are not."


def _describe_run(results: Results, lexicon: Lexicon) -> dict[str, Any]:
    return {
        "package_version": version("biomarker-miner"),
        "lexicon": {"version": lexicon.version, "sources": lexicon.sources},
        "counts": asdict(results.counts) | {"by_source": results.sources},
        "diseases": [asdict(disease) for disease in results.diseases],
        "map": {
            "neurons": len(results.map.neurons),
            "topics": results.map.topics,
            "quantization_error": results.map.quantization_error,
            "topographic_error": results.map.topographic_error,
        },
        "downloads": results.downloads,
        "confidential": results.confidential,
        "notices": results.notices,
    }
