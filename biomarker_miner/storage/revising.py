"""Replacing some files of a finished run in place. A file that someone has edited stays as and where it is."""

import itertools
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from biomarker_miner.storage.manifest import MANIFEST, checksum, read_manifest
from biomarker_miner.storage.run_folder import locked


@dataclass
class Revision:
    folder: Path  # where to write the new files, under their names in the run
    details: dict[str, Any] = field(default_factory=dict)  # to update the manifest with


def _may_replace(path: Path, written: str | None) -> bool:
    if not path.exists():
        return True
    try:
        path.open("r+b").close()
    except PermissionError:  # on Windows, while Excel shows it
        return False
    return checksum(path) == written


@contextmanager
def revise_run(run: Path) -> Iterator[Revision]:
    """The manifest's `current` then says which file stands for each that had to take another name."""
    with locked(run) as workspace, tempfile.TemporaryDirectory(dir=workspace) as scratch:
        revision = Revision(Path(scratch))
        yield revision
        manifest = read_manifest(run) | revision.details
        written, current = manifest["files"], manifest.setdefault("current", {})
        for new in sorted(path for path in revision.folder.rglob("*") if path.is_file()):
            name = PurePosixPath(new.relative_to(revision.folder).as_posix())
            numbered = (name.with_stem(f"{name.stem}-{number}") for number in itertools.count(2))
            for place in map(str, itertools.chain([name], numbered)):
                if name.parts[0] == "stages" or _may_replace(run / place, written.get(place)):
                    break
            digest = checksum(new)
            (run / place).parent.mkdir(parents=True, exist_ok=True)
            new.replace(run / place)
            written[place] = digest
            current.pop(str(name), None)
            if place != str(name):
                current[str(name)] = place
        (revision.folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8", newline="\n")
        (revision.folder / MANIFEST).replace(run / MANIFEST)
