"""Building a run out of sight and renaming it into place.

The work for `NAME` happens in its sibling `.NAME.partial`, which holds `lock`, the run being built (`new`) and, for the
moment of a replacement, the run being replaced (`old`); or the files of a `revision`. The system frees the lock of a
killed process, so whoever gets it may clear up what is there.
"""

from __future__ import annotations

import errno
import itertools
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from biomarker_miner.callbacks import Notify, no_notices
from biomarker_miner.errors import BiomarkerMinerError, InputError
from biomarker_miner.fingerprint import checksum
from biomarker_miner.storage.manifest import MANIFEST, NewerRunError, own_checksums, read_manifest

REVISION = "revision"
_FILE_MANAGER_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}
_NO_ROOM = {errno.ENOSPC, errno.EDQUOT}


@contextmanager
def new_run(folder: Path, *, overwrite: bool = False, notify: Notify = no_notices) -> Iterator[Path]:
    """Yield an empty folder that becomes `folder` when the block ends well, after a call of `write_manifest`.

    With `overwrite`, an earlier run is replaced. Files that the user added to it move to the new run, and files that
    they edited do so under a new name, which `notify` is told.
    """
    target = folder.resolve()
    workspace = _workspace(folder)
    building = workspace / "new"
    with explaining_faults(folder):
        if not workspace.exists():  # Otherwise clear up first, which may put an earlier run back.
            check_destination(folder, overwrite=overwrite)
        with locked(folder):
            _clear_up(workspace, target, notify)
            try:
                check_destination(folder, overwrite=overwrite)
                building.mkdir()
                if target.exists():
                    shutil.copymode(target, building)  # A private folder stays private.
                yield building
                if not (building / MANIFEST).exists():
                    raise RuntimeError("A run must end with write_manifest().")
                check_destination(folder, overwrite=overwrite)
                _publish(workspace, target)
            finally:
                _clear_up(workspace, target, notify)


@contextmanager
def explaining_faults(folder: Path) -> Iterator[None]:
    """Name the cause and the remedy when a run folder cannot be written."""
    try:
        yield
    except OSError as error:
        if error.errno in {*_NO_ROOM, errno.EFBIG}:
            remedy = "The disk is full: free some space, or choose a folder on another disk."
        elif error.errno == errno.EROFS or _concerns(error, _workspace(folder), folder.resolve()):
            remedy = "Choose a folder that you can write to, and close any program that has its files open."
        else:
            raise
        raise BiomarkerMinerError(f"Cannot write the run to {folder} ({error.strerror}). {remedy}") from error


def is_lack_of_room(error: BaseException | None) -> bool:
    """Whether a full disk or quota is behind an error."""
    return error is not None and (getattr(error, "errno", None) in _NO_ROOM or is_lack_of_room(error.__cause__))


def check_destination(folder: Path, *, overwrite: bool = False) -> None:
    """Refuse a folder that a new run may not take the place of."""
    if not folder.exists():
        if blocker := next((parent for parent in folder.parents if parent.is_file()), None):
            raise InputError(f"{blocker} is a file, so the run cannot go inside it. Choose another output folder.")
        return
    if not folder.is_dir():
        raise InputError(f"{folder} is a file, and a run needs a folder. Choose another output folder.")
    if any(path.name not in _FILE_MANAGER_LITTER for path in folder.iterdir()):
        try:
            read_manifest(folder)
        except NewerRunError as error:
            raise InputError(f"{error} It is never replaced, so choose another output folder.") from error
        except InputError as error:
            raise InputError(
                f"{folder} holds files that are not a run of this version of biomarker-miner, so it is never "
                "replaced. Choose a new or empty output folder."
            ) from error
        if not overwrite:
            raise InputError(f"{folder} already holds a run. Choose another output folder, or pass --overwrite.")
        if _must_stay(folder.resolve()):
            raise InputError(
                f"{folder} cannot be replaced, because it is a mount point or holds the current directory. "
                "Run the command from outside it, or choose another output folder."
            )
    if not os.access(folder, os.W_OK):
        raise BiomarkerMinerError(f"{folder} is read-only. Choose a folder that you can write to.")


def _concerns(error: OSError, workspace: Path, target: Path) -> bool:
    """Whether the error is about the output, and not, say, an input that the block tried to read."""
    if not isinstance(error.filename, str | Path):
        return False
    path = Path(error.filename).absolute()
    return path.is_relative_to(workspace) or target.is_relative_to(path)


def _must_stay(target: Path) -> bool:
    """A mount point cannot be renamed, and renaming the current directory would strand the user's shell."""
    return os.path.ismount(target) or Path.cwd().is_relative_to(target)


def _workspace(folder: Path) -> Path:
    return folder.resolve().parent / f".{folder.resolve().name}.partial"


@contextmanager
def locked(folder: Path) -> Iterator[Path]:
    """Keep other writers out of a run folder, and yield a place to work beside it."""
    workspace = _workspace(folder)
    workspace.mkdir(parents=True, exist_ok=True)
    lock = FileLock(workspace / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(f"Another run is writing to {folder}. Wait for it, or choose another output folder.") from None
    try:
        shutil.rmtree(workspace / REVISION, ignore_errors=True)
        yield workspace
    finally:
        with suppress(OSError):  # Windows refuses, and removes the file on release.
            (workspace / "lock").unlink()
        lock.release()
        with suppress(OSError):
            workspace.rmdir()


def _publish(workspace: Path, target: Path) -> None:
    building = workspace / "new"
    if _must_stay(target):
        for path in sorted(building.iterdir(), key=lambda path: path.name == MANIFEST):
            shutil.move(path, target / path.name)
        return
    if target.exists():
        target.rename(workspace / "old")
    building.rename(target)


def _clear_up(workspace: Path, target: Path, notify: Notify) -> None:
    """Undo or complete a replacement, wherever it stopped, and drop an unfinished run."""
    old, building = workspace / "old", workspace / "new"
    if old.exists():
        if target.exists() and not building.exists():
            _retire(old, target, notify)
        elif (restored := old.rename(_free_name(target))) != target:
            notify(f"An earlier run, whose replacement was interrupted, was kept as {restored}.")
    if building.exists():
        shutil.rmtree(building)


def _retire(old: Path, target: Path, notify: Notify) -> None:
    """Delete exactly the files that the old run wrote and nobody changed, and move the rest to the new run."""
    written = own_checksums(read_manifest(old)) if (old / MANIFEST).exists() else {}
    own_folders = {parent for name in written for parent in (old / name).parents}

    def empty(folder: Path) -> None:
        for path in sorted(folder.iterdir()):
            name = path.relative_to(old).as_posix()
            if name == MANIFEST:
                continue
            if path in own_folders and path.is_dir() and not path.is_symlink():
                empty(path)
                path.rmdir()
            elif name in written and path.is_file() and checksum(path) in written[name]:
                path.unlink()
            else:
                kept = _free_name(target / name)
                kept.parent.mkdir(parents=True, exist_ok=True)
                path.rename(kept)
                if kept.name != path.name:
                    notify(f"{name} had changes of yours, so it was kept as {kept}.")

    empty(old)
    (old / MANIFEST).unlink(missing_ok=True)
    old.rmdir()


def _free_name(path: Path) -> Path:
    numbered = (path.with_name(f"{path.stem}.edited-{number}{path.suffix}") for number in itertools.count(1))
    return next(name for name in itertools.chain([path], numbered) if not os.path.lexists(name))
