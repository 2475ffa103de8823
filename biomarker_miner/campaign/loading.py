"""Settings from a campaign file, with what the caller overrides."""

import os
from pathlib import Path
from typing import Any

from biomarker_miner.corpus import Input
from biomarker_miner.corpus.inputs import in_home
from biomarker_miner.settings import Settings, file_stem, read_campaign_file


def load_settings(campaign: Path | str | None = None, **overrides: Any) -> Settings:
    """Paths in the file count from its own folder. An override that is None changes nothing."""
    given = {name: value for name, value in overrides.items() if value is not None}
    if campaign is None:
        if "out" in given:
            return Settings.checked(given)
        settings = Settings.checked(given | {"out": "runs"})
        stem = file_stem(" ".join(disease.name for disease in settings.diseases))
        return settings.model_copy(update={"out": settings.out / stem})
    path = Path(campaign)
    settings = Settings.checked({"out": path.stem} | read_campaign_file(path) | given, str(path))
    return anchored(settings, path.parent).model_copy(update={name: getattr(settings, name) for name in given})


def anchored(settings: Settings, folder: Path) -> Settings:
    """The settings with their relative paths counted from a folder."""

    def move(value: Any) -> Any:
        if isinstance(value, list):
            return [move(item) for item in value]
        return folder / in_home(value) if isinstance(value, Path) else value

    moved = {name: move(value) for name, value in settings}
    return settings.model_copy(update=moved | {"inputs": [_input_from(folder, path) for path in settings.inputs]})


def _input_from(folder: Path, spelling: str) -> str:
    given = Input(Path(spelling)) if os.path.lexists(folder / spelling) else Input.parse(spelling)
    return f"{given.source}={folder / given.path}" if given.source else str(folder / given.path)
