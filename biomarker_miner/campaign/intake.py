"""A campaign's first stage: its files become the stored corpus, and the public part of that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from biomarker_miner.callbacks import Progress
from biomarker_miner.campaign.documents import flag_retracted, published_until
from biomarker_miner.campaign.missing_text import missing_text_notices
from biomarker_miner.campaign.sharing import public_part
from biomarker_miner.campaign.stages import Stages
from biomarker_miner.corpus import Corpus, Counts, Input
from biomarker_miner.corpus.columns import is_confidential
from biomarker_miner.corpus.reading import Reading
from biomarker_miner.errors import InputError
from biomarker_miner.parallel import Workers, release_memory
from biomarker_miner.settings import Settings
from biomarker_miner.storage import load_stage, save_stage

OWN, PUBLIC = "stages", "stages/public"
_ACCOUNT = "intake"


@dataclass(frozen=True)
class Intake:
    counts: Counts
    notices: list[str]
    public_notices: list[str] | None = None  # None where no public corpus stands beside a confidential one
    unshareable: str = ""  # why a confidential corpus has none


def take_in(
    inputs: Sequence[Input], settings: Settings, stages: Stages, workers: Workers, progress: Progress
) -> Intake:
    """The text stays on disk, and later stages stream it from there."""
    reading = Reading(inputs, settings.public_sources, cached=settings.cache)
    depends = ("Corpus", repr(settings.until), reading.identity)
    if stages.restore(OWN, *depends):
        return load_stage(stages.folder / OWN / _ACCOUNT, Intake)
    intake = _store(flag_retracted(reading.corpus(workers, progress)), settings.until, stages)
    release_memory()
    save_stage(stages.folder / OWN / _ACCOUNT, intake)
    stages.keep(OWN, *(depends if reading.is_lasting else ()))
    return intake


def unshareable(error: InputError) -> str:
    return f"The outputs are confidential. The public documents alone give none to share: {error}"


def _store(corpus: Corpus, until: int | None, stages: Stages) -> Intake:
    def store(part: Corpus, name: str) -> tuple[Intake, bool]:
        notices = []
        if until:
            part, notice = published_until(part, until)
            notices.append(notice)
        save_stage(stages.folder / name / "corpus", part)
        return Intake(part.counts, notices + missing_text_notices(part)), is_confidential(part.documents)

    intake, confidential = store(corpus, OWN)
    if not confidential:
        return intake
    corpus = public_part(corpus)
    if not len(corpus):
        reason = "All documents are internal, so the outputs are confidential, and none can be shared."
        return replace(intake, unshareable=reason)
    try:
        return replace(intake, public_notices=store(corpus, PUBLIC)[0].notices)
    except InputError as error:
        return replace(intake, unshareable=unshareable(error))
