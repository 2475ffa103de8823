"""`manifest.json`, which marks a run as finished and lists its files, and `settings.toml`."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import tomli_w

from biomarker_miner.errors import InputError
from biomarker_miner.fingerprint import checksum

MANIFEST = "manifest.json"
FORMAT = "biomarker-miner run"  # Many programs write a manifest.json; this tells ours from theirs.
FORMAT_VERSION = 1
ARRIVING = "arriving"  # only while a revision moves its files in: their names and checksums


class NewerRunError(InputError):
    """A run in a format that this version cannot know."""


def write_manifest(folder: Path, details: Mapping[str, Any], known: Mapping[str, str] | None = None) -> None:
    """Finish a run. Call it last: a file that is written or changed later counts as the user's.

    `known` has the checksums that need no computing.
    """
    files = {name: digest for name, digest in (known or {}).items() if (folder / name).is_file()}
    files |= checksums(folder, without={MANIFEST, *files})
    header = {"format": FORMAT, "format_version": FORMAT_VERSION}
    manifest = header | _plain(details) | header | {"files": dict(sorted(files.items()))}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8", newline="\n")


def read_manifest(folder: Path) -> dict[str, Any]:
    """Open a finished run, or say why `folder` is none."""
    remedy = "Give the folder that `biomarker-miner run` wrote, or run the campaign again."
    if not folder.is_dir():
        raise InputError(f"There is no run folder at {folder}. {remedy}")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except FileNotFoundError:
        raise InputError(f"{folder} is not a finished run: it has no {MANIFEST}. {remedy}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{folder} is not a finished run: its {MANIFEST} is unreadable ({error}). {remedy}") from error
    ours = isinstance(manifest, dict) and manifest.get("format") == FORMAT
    version = manifest.get("format_version") if ours else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise NewerRunError(
            f"{folder} is a run in format version {version}, and this biomarker-miner reads up to version "
            f"{FORMAT_VERSION}. Upgrade biomarker-miner to open it."
        )
    if version != FORMAT_VERSION or not isinstance(manifest.get("files"), dict):
        raise InputError(f"{folder} is not a finished run: its {MANIFEST} does not describe one. {remedy}")
    return manifest


def own_checksums(manifest: Mapping[str, Any]) -> dict[str, set[str]]:
    """For each file, the checksums that show it to be unedited. A revision that was cut short leaves several."""
    own = {name: {digest} for name, digest in manifest["files"].items()}
    for name, digest in manifest.get(ARRIVING, ()):
        own.setdefault(name, set()).add(digest)
    return own


def write_settings(folder: Path, settings: Mapping[str, Any]) -> None:
    """Write `settings.toml`. TOML has no null, so a setting that is None is left out."""
    text = tomli_w.dumps(_without_none(_plain(settings)))
    (folder / "settings.toml").write_text(text, encoding="utf-8", errors="replace", newline="\n")


def checksums(folder: Path, without: Collection[str] = ()) -> dict[str, str]:
    """Of each file within a folder, by its path from there."""
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return {name: checksum(folder / name) for name in names if name not in without}


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    return str(value) if isinstance(value, PurePath) else value


def _without_none(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_none(item) for key, item in value.items() if item is not None}
    return [_without_none(item) for item in value] if isinstance(value, list) else value
