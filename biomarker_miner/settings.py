"""A campaign's settings, from a TOML file, the command line or Python."""

import calendar
import difflib
import re
import tomllib
from datetime import date
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from biomarker_miner.errors import InputError
from biomarker_miner.parallel import default_workers


def _listed(value: Any) -> Any:
    values = [value] if isinstance(value, str | Path | dict) else value
    return [str(item) if isinstance(item, Path) else item for item in values] if isinstance(values, list) else values


Texts = Annotated[list[str], BeforeValidator(_listed)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class DiseaseSettings(_Strict):
    name: str = Field(min_length=1)
    exclude: Texts = []

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value


def _day(value: Any, last: bool) -> Any:
    """A year or a month stands for its first or last day. Dates that start with the day are ambiguous."""
    if value is None or isinstance(value, date):
        return value
    match = re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", str(value).strip())
    if not match:
        raise ValueError("write it as 2020, 2020-06 or 2020-06-30")
    year, month = int(match[1]), int(match[2] or (12 if last else 1))
    return date(year, month, int(match[3] or (calendar.monthrange(year, month)[1] if last else 1)))


def _service(value: Any) -> Any:
    name = re.sub(r"[\W_]", "", str(value).lower())
    return "trials" if name in ("clinicaltrials", "clinicaltrialsgov") else name


class Query(_Strict):
    """A search, in its service's own syntax. docs/fetching.md explains each setting."""

    service: Annotated[Literal["pubmed", "trials", "europepmc"], BeforeValidator(_service)]
    query: str = Field(min_length=1)
    since: Annotated[date | None, BeforeValidator(partial(_day, last=False))] = None
    until: Annotated[date | None, BeforeValidator(partial(_day, last=True))] = None
    field: Literal["term", "cond", "titles", "intr", "outc", "spons", "lead", "locn", "id", "patient"] = "term"

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.since and self.until and self.since > self.until:
            raise ValueError("`since` is after `until`")
        if self.field != "term" and self.service != "trials":
            raise ValueError("only trials have a `field`; name the field in the query itself")
        return self


class Settings(_Strict):
    """docs/campaigns.md explains each setting."""

    diseases: Annotated[list[DiseaseSettings], BeforeValidator(_listed), Field(min_length=1)]
    inputs: Texts = []
    queries: Annotated[list[Query], BeforeValidator(_listed)] = []
    out: Path
    verdicts: Path | None = None
    downloads: Path | None = None
    reference: Path | None = None
    vocabularies: Annotated[list[Path], BeforeValidator(_listed)] = []
    targets: Texts = []
    names: Path | None = None
    lexicon: Path | None = None
    exclude: Texts = []
    public_sources: Texts = []
    method: Literal["combined", "infocodex"] = "combined"
    top: int = Field(500, ge=0)
    until: int | None = Field(None, ge=1800, le=2200)
    seed: int = Field(0, ge=0, lt=2**32)
    workers: int = Field(default_factory=default_workers, ge=1)
    scheduler: str | None = Field(None, min_length=1)
    cache: bool = True

    @classmethod
    def checked(cls, values: dict[str, Any], where: str = "The settings") -> Self:
        try:
            return cls(**values)
        except ValidationError as error:
            problems = sorted(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
            raise InputError(f"{where}: {' '.join(_explain(dict(problem)) for problem in problems)}") from None


def file_stem(text: str) -> str:
    """A name for a file or folder that is safe on every system."""
    return "-".join(re.findall(r"\w+", re.sub("['’]", "", text.lower())))[:60].rstrip("-")


def read_campaign_file(path: Path) -> dict[str, Any]:
    """The file's values as they are written."""
    from charset_normalizer import from_path

    try:
        return tomllib.loads(str(from_path(path).best() or ""))
    except OSError as error:
        raise InputError(f"Cannot open the campaign file {path}: {error.strerror}. `init` writes a new one.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path} is no valid campaign file: {error}. It must be TOML, with text in quotes, and Windows paths in "
            "single quotes. Give documents with --input."
        ) from None


def _explain(problem: dict[str, Any]) -> str:
    name = str(next(part for part in reversed(problem["loc"]) if isinstance(part, str)))
    if problem["type"] == "extra_forbidden":
        nested = len(problem["loc"]) > 1
        table = problem["loc"][0]
        if nested and name in Settings.model_fields:
            return f"`{name}` must stand above the first [[{table}]] table."
        known = list((Settings if not nested else Query if table == "queries" else DiseaseSettings).model_fields)
        near = difflib.get_close_matches(name.lower(), known, 1)
        remedy = f"Did you mean `{near[0]}`?" if near else f"The settings are {', '.join(known)}."
        return f"`{name}` is no setting. {remedy}"
    if problem["type"] in ("missing", "too_short"):
        flag = {"diseases": "--disease", "out": "--out"}.get(name)
        return f"`{name}` is missing" + (f" ({flag} on the command line)." if flag else ".")
    reason = problem["msg"].removeprefix("Value error, ")
    return f"`{name}` cannot be {problem['input']!r}: {reason[0].lower()}{reason[1:]}."
