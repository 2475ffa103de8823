"""What the user asked to have read, and the files that this comes to."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from biomarker_miner.corpus.sources import more_private, source_label
from biomarker_miner.errors import InputError

_LABEL = re.compile(r"\w[\w .-]*")
_NLM_FILE = re.compile(r"pubmed(\d\d)n(\d+)\.xml", re.IGNORECASE)
# Hidden files, Office's locks, and what macOS and Windows leave in folders.
_CLUTTER = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini|.*\.md5", re.IGNORECASE)


@dataclass(frozen=True)
class Input:
    """A file or folder, with the source that the user says it has."""

    path: Path
    source: str | None = None

    @classmethod
    def parse(cls, spelling: str) -> Input:
        """Read `[SOURCE=]PATH`. A path that exists as it is written has no label, whatever it contains."""
        label, equals, path = spelling.partition("=")
        if not equals or not _LABEL.fullmatch(label) or os.path.lexists(spelling):
            label, path = "", spelling
        if not path.strip():
            raise InputError(f"The input {spelling!r} names no file or folder. Write it as PATH or SOURCE=PATH.")
        return cls(in_home(path), source_label(label) or None)


@dataclass(frozen=True)
class InputFile:
    """One file to read. `name` stands for it in results, so that they hold no local path."""

    path: Path
    name: str
    source: str
    named: bool  # by the user, rather than found in a folder
    folders: tuple[Path, ...] = ()  # the inputs that it was found in
    member: int = 0  # its place in the archive that holds it, within which `path` then lies


def in_home(path: Path | str) -> Path:
    """The path with `~` spelt out. A name such as `~draft.csv`, which is nobody's home, stays as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 - pathlib raises on such a name


def list_files(inputs: Iterable[Input], public_sources: Collection[str]) -> list[InputFile]:
    """Each file once, in the order in which its records apply."""
    files: dict[object, InputFile] = {}
    for given in inputs:
        for file in _files_of(given):
            key = _identity(file.path)
            files[key] = _reached_twice(files[key], file, public_sources) if key in files else file
    if not files:
        raise InputError("There is nothing to read. Give at least one file or folder of documents.")
    return _with_distinct_names(_in_update_order(list(files.values())))


def archived_files(archive: InputFile, names: list[str]) -> list[tuple[int, InputFile]]:
    """An archive's members as the files of a folder would come, each after its place in `names`."""
    paths = [Path(name.replace("\\", "/").lstrip("/")) for name in names]
    files = [
        replace(archive, path=path, name=f"{archive.name}/{path.as_posix()}", named=False, member=number)
        for number, path in enumerate(paths)
        if not names[number].endswith(("/", "\\")) and not any(map(_CLUTTER.fullmatch, set(path.parts) - {".."}))
    ]
    files.sort(key=lambda file: [_natural_order(Path(part)) for part in file.path.parts])
    return [(file.member, file) for file in _with_distinct_names(_in_update_order(files))]


def _files_of(given: Input) -> list[InputFile]:
    path, source = Path(given.path), source_label(given.source or "")
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the spelling, and the folder that you are in.")
    if not path.is_dir():
        return [InputFile(path, path.name, source, named=True)]
    folder_name = Path(path.resolve().name)
    files = [
        InputFile(found, (folder_name / found.relative_to(path)).as_posix(), source, named=False, folders=(path,))
        for found in _walk(path, set())
    ]
    if not files:
        raise InputError(f"The folder {path} is empty. Give a folder that holds documents.")
    return files


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """Links to folders are followed, once. A folder that cannot be listed is yielded, to be rejected by name."""
    visited.add(folder.resolve())
    if not os.access(folder, os.R_OK | os.X_OK):
        yield folder
        return
    for path in sorted(folder.iterdir(), key=_natural_order):
        if _CLUTTER.fullmatch(path.name):
            continue
        if not path.is_dir():
            yield path
        elif path.resolve() not in visited and not _is_run(path):
            yield from _walk(path, visited)


def _is_run(folder: Path) -> bool:
    return all((folder / name).is_file() for name in ("manifest.json", "settings.toml", "candidates.csv"))


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path.name.casefold()), path.name


def _identity(path: Path) -> object:
    """On macOS `Notes/a` is `notes/a`, which resolving does not show. Some network drives number no files."""
    try:
        about = path.stat()
    except OSError:
        return path.resolve()
    name = unicodedata.normalize("NFC", str(path.resolve())).casefold()
    return (name, about.st_dev, about.st_ino) if about.st_ino else path.resolve()


def _reached_twice(first: InputFile, second: InputFile, public_sources: Collection[str]) -> InputFile:
    """The more private label wins, so that `internal=data/notes` holds beside `data`."""
    source = more_private(first.source, second.source, public_sources)
    return replace(first, source=source, named=first.named or second.named, folders=first.folders + second.folders)


def _in_update_order(files: list[InputFile]) -> list[InputFile]:
    """NLM's numbered files revise one another, so they swap places until their numbers ascend."""
    numbers = {
        place: (int(match[1]), int(match[2]))
        for place, file in enumerate(files)
        if (match := _NLM_FILE.match(file.path.name))
    }
    taken_from = dict(zip(numbers, sorted(numbers, key=numbers.__getitem__), strict=True))
    return [files[taken_from.get(place, place)] for place in range(len(files))]


def _with_distinct_names(files: list[InputFile]) -> list[InputFile]:
    seen: Counter[str] = Counter()
    distinct = []
    for file in files:
        name = os.fsencode(file.name).decode("utf-8", errors="replace")
        seen[name] += 1
        distinct.append(replace(file, name=name if seen[name] == 1 else f"{name} ({seen[name]})"))
    return distinct
