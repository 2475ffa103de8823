"""A corpus of any size, made by recombining the sentences of real abstracts."""

import gzip
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

_FIRST_ID = 100_000_000
_SENTENCE_END = re.compile(r"(?<=[.?!]) (?=[A-Z])")


def real_abstracts(shared: Path) -> list[dict[str, Any]]:
    parts = sorted((shared / "data/pubmed").glob("*.jsonl.gz"))
    return [orjson.loads(line) for part in parts for line in gzip.decompress(part.read_bytes()).splitlines()]


def recombine(abstracts: list[dict[str, Any]], count: int, first: int = 0) -> Iterator[dict[str, Any]]:
    """Each document has the title and opening sentences of one abstract, and the closing sentences of another.

    So it is as long as a real one on average, and names a given disease somewhat more often.
    """
    choose = random.Random(first)
    for number in range(first, first + count):
        one, other = abstracts[number % len(abstracts)], choose.choice(abstracts)
        opening, closing = (_SENTENCE_END.split(document["abstract"]) for document in (one, other))
        share = choose.random()
        sentences = opening[: round(share * len(opening))] + closing[round(share * len(closing)) :]
        yield one | {"id": str(_FIRST_ID + number), "abstract": " ".join(sentences)}


def write_documents(path: Path, documents: Iterator[dict[str, Any]]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with gzip.open(path, "wb", compresslevel=1) as file:
        file.writelines(orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE) for document in documents)
    return path
