"""Opening a lexicon with a user's names, and putting extended lexicons on disk whole or not at all."""

from __future__ import annotations

import hashlib
import json
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from biomarker_miner.errors import InputError
from biomarker_miner.fingerprint import checksum
from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.lexicon.tables import BUILT

if TYPE_CHECKING:  # these load Numba, which opening a finished lexicon does not need
    from biomarker_miner.lexicon.extend.changes import Extension
    from biomarker_miner.lexicon.extend.overrides import Override

_KEPT_IN_CACHE = 3
_SECONDS_IN_USE = 24 * 3600


def open_lexicon(
    folder: Path | str | None = None,
    names: Path | str | None = None,
    cache: Path | None = None,
    overrides: Sequence[Override] = (),
) -> Lexicon:
    """The shipped lexicon or a built one, with any names file and overrides.

    `cache` defaults to the user's cache directory.
    """
    if folder is not None and not (Path(folder) / "lexicon.json").is_file():
        raise InputError(f"{folder} holds no lexicon. Check the name, or make one with `lexicon build`.")
    base = Lexicon() if folder is None else Lexicon(Path(folder).resolve())
    if names is None and not overrides:
        return base
    from filelock import FileLock
    from platformdirs import user_cache_path

    digest = file_digest(Path(names)) if names else ""
    if overrides:
        digest = hashlib.sha256(json.dumps([digest, overrides]).encode()).hexdigest()[:16]
    cache = (cache or user_cache_path("biomarker-miner")).resolve() / "lexicons"
    target = cache / f"{version('biomarker-miner')}-{base.version}-{digest}"
    if not _is_whole(target, base):
        from biomarker_miner.lexicon.extend.changes import Extension
        from biomarker_miner.lexicon.extend.overrides import add_overrides
        from biomarker_miner.lexicon.extend.own_names import add_own_names

        extension = Extension(base)
        if names:
            add_own_names(extension, Path(names))
        add_overrides(extension, overrides)
        extension.sources.append({"name": "own names", "version": f"sha256:{digest}", "licence": "", "credit": ""})
        cache.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(cache / ".lock"):
            if not _is_whole(target, base):
                publish(extension, target)
                _prune(cache)
    target.touch()
    return Lexicon(target)


def file_digest(path: Path) -> str:
    try:
        return checksum(path)[:16]
    except OSError as error:
        raise InputError(f"{path} cannot be opened ({error.strerror}). Check the name of the file.") from error


def check_replaceable(folder: Path) -> None:
    """Refuse any folder but an empty one, or a built lexicon with nothing else in it."""
    if folder.resolve().is_relative_to(BUILT):
        raise InputError(f"{folder} belongs to the installed package. Choose another folder.")
    if not folder.exists():
        return
    ours = {path.name for path in (BUILT / "lexicon").iterdir()}
    found = {path.name for path in folder.iterdir()} - {".DS_Store"} if folder.is_dir() else {folder.name}
    if folder.is_file() or found - ours or (found and "lexicon.json" not in found):
        raise InputError(f"{folder} holds something other than a lexicon, and was left alone. Choose a new folder.")


def publish(extension: Extension, folder: Path) -> None:
    from biomarker_miner.lexicon.store import write_lexicon

    with _replacing(folder.resolve()) as building:
        write_lexicon(extension.tables(), building)
        if (licences := extension.base.folder / "licences").is_dir():
            shutil.copytree(licences, building / "licences")


@contextmanager
def _replacing(folder: Path) -> Iterator[Path]:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder.parent, ignore_cleanup_errors=True) as workspace:
        new, old = Path(workspace, "new"), Path(workspace, "old")
        yield new
        try:
            if folder.exists():
                folder.rename(old)
            new.rename(folder)
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)


def _is_whole(folder: Path, base: Lexicon) -> bool:
    """Programs that clean caches remove single files."""
    parts = (path for path in base.folder.iterdir() if path.suffix in (".npy", ".arrow", ".json"))
    return all((folder / path.name).is_file() for path in parts)


def _prune(cache: Path) -> None:
    """Every edit of a names file leaves a whole lexicon behind. Those that a campaign may still be using stay."""
    used = sorted(((path.stat().st_mtime, path) for path in cache.iterdir() if path.is_dir()), reverse=True)
    for when, path in used[_KEPT_IN_CACHE:]:
        if time.time() - when > _SECONDS_IN_USE:
            shutil.rmtree(path, ignore_errors=True)
