"""Digests of files, and of the code that computes results. A version number would miss changes between releases."""

import hashlib
import re
import sys
from functools import cache
from importlib.metadata import requires, version
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def code_digest() -> str:
    """Of the package's source and shipped tables. The lexicon has a version of its own."""
    digest = hashlib.sha256()
    for path in sorted([*_PACKAGE.rglob("*.py"), *_PACKAGE.glob("_built/*.tsv")], key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    digest.update((_PACKAGE / "_built/retracted.npy").read_bytes())
    return digest.hexdigest()


@cache
def library_versions() -> str:
    required = (re.split(r"[^\w.-]", line)[0] for line in requires("biomarker-miner") or () if ";" not in line)
    return " ".join([sys.version, *map(version, required)])
