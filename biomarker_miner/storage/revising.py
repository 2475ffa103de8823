"""Replacing some files of a finished run in place. A file that someone has edited stays as and where it is."""

import itertools
import json
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from biomarker_miner.fingerprint import checksum
from biomarker_miner.storage.manifest import ARRIVING, MANIFEST, checksums, own_checksums, read_manifest
from biomarker_miner.storage.run_folder import REVISION, explaining_faults, locked


@dataclass
class Revision:
    folder: Path  # where to write the new files, under their names in the run
    details: dict[str, Any] = field(default_factory=dict)  # to update the manifest with


@contextmanager
def revise_run(run: Path) -> Iterator[Revision]:
    """The manifest's `current` then says which file stands for each that had to take another name."""
    with explaining_faults(run), locked(run) as workspace:
        revision = Revision(workspace / REVISION)
        revision.folder.mkdir(mode=0o700)  # the run may be private
        try:
            yield revision
            _move_in(revision, run)
        finally:
            shutil.rmtree(revision.folder, ignore_errors=True)


def _move_in(revision: Revision, run: Path) -> None:
    """The manifest names the new files first. Otherwise, after a kill, those that had come would pass for edits."""
    before, digests = read_manifest(run), dict(sorted(checksums(revision.folder).items()))
    own = own_checksums(before)
    places = {name: _place(PurePosixPath(name), run, own) for name in digests}
    arriving = {places[name]: digest for name, digest in digests.items()}
    earlier = before.pop(ARRIVING, [])
    current = {name: place for name, place in (before.get("current", {}) | places).items() if place != name}
    after = before | revision.details | {"files": before["files"] | arriving, "current": current}
    if unsettled := [entry for entry in earlier if entry[0] not in arriving]:
        after[ARRIVING] = unsettled
    manifests = {"during.json": before | {ARRIVING: [*earlier, *arriving.items()]}, "after.json": after}
    for name, manifest in manifests.items():  # both now, so that a full disk stops it before the run changes
        (revision.folder / name).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8", newline="\n")
    (revision.folder / "during.json").replace(run / MANIFEST)
    for name, place in places.items():
        (run / place).parent.mkdir(parents=True, exist_ok=True)
        (revision.folder / name).replace(run / place)
    (revision.folder / "after.json").replace(run / MANIFEST)


def _place(name: PurePosixPath, run: Path, own: dict[str, set[str]]) -> str:
    if name.parts[0] == "stages":
        return str(name)
    numbered = (name.with_stem(f"{name.stem}-{number}") for number in itertools.count(2))
    places = map(str, itertools.chain([name], numbered))
    return next(place for place in places if _may_replace(run / place, own.get(place, ())))


def _may_replace(path: Path, own: Collection[str]) -> bool:
    if not path.exists():
        return True
    try:
        path.open("r+b").close()
    except PermissionError:  # on Windows, while Excel shows it
        return False
    return checksum(path) in own
