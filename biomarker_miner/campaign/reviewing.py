"""One reviewer at work on a run. The log is the only record of verdicts, and is read afresh for each answer."""

import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from pydantic import BaseModel, ConfigDict, Field

from biomarker_miner.campaign.judgements import KEYS, REMARKS, combine, locate_verdicts
from biomarker_miner.campaign.reranking import published_forecast, rerank
from biomarker_miner.campaign.results import gather_results
from biomarker_miner.campaign.runs import Run, as_run
from biomarker_miner.errors import InputError
from biomarker_miner.export.citations import Citations
from biomarker_miner.export.report import review_page
from biomarker_miner.export.report_data import KEY, linked, lists
from biomarker_miner.storage.verdicts import Verdict

SENTENCES_SHOWN = 25  # of each stance
Key = tuple[str, ...]  # the values of `KEY`


class Fields(BaseModel):
    """What the app edits. Only those that are given count."""

    model_config = ConfigDict(extra="forbid", strict=True)
    verdict: Literal["", "accept", "reject", "unsure"] = ""
    relevance: int | None = Field(default=None, ge=0, le=10)
    comment: str = Field(default="", max_length=32_767)


class Change(BaseModel):
    key: tuple[str, str, str, str]
    changes: Fields
    expected: Fields = Fields()  # an undo applies only if nothing has changed since


class Review:
    def __init__(self, run: Run | Path | str, reviewer: str) -> None:
        self.reviewer = reviewer.strip()
        if not self.reviewer:
            raise InputError("The reviewer's name is empty. Give one with --reviewer.")
        self._ranking, self._reading = threading.Lock(), threading.Lock()
        self._known: dict[Key, Verdict] = {}
        self._places: dict[Key, list[Key]] = {}
        self._open(as_run(run))

    def _open(self, run: Run) -> None:
        manifest, settings = run.manifest, run.checked_settings.model_dump(mode="json")
        notices = manifest["reading_notices"]["own"]
        results = gather_results(run.study, settings, notices, manifest["downloads"], published_forecast(run))
        diseases = {disease.name: disease.concept_id for disease in results.diseases}
        rows = pd.concat([results.candidates, results.needles])[[*KEY, "term"]].to_numpy().tolist()
        with self._reading:
            self.run, self._results, self._citations = run, results, Citations(results.links)
            # Earlier rows stay known, since another tab may still show them.
            for concept, form, relationship, disease, term in rows:
                blank = Verdict(concept, form, relationship, diseases[disease], self.reviewer, term)
                self._known[concept, form, relationship, disease] = blank
            places: dict[Key, list[Key]] = defaultdict(list)
            for key, blank in self._known.items():
                places[_subject(blank)].append(key)
            self._places = dict(places)
        self.page = review_page(results, self.reviewer)
        self.dossier(rows[0][: len(KEY)] if rows else ())  # builds the look-up tables before the first click
        self.judged()

    @property
    def workbook(self) -> Path:
        return Run(self.run.folder).workbook

    def dossier(self, key: Sequence[str]) -> dict[str, Any] | None:
        dossiers = self._results.dossiers
        dossier = dossiers.of(key, SENTENCES_SHOWN) if dossiers else None
        return linked(dossier, self._citations) if dossier else None

    def judged(self) -> list[dict[str, Any]]:
        """For each judged candidate, what all reviewers say, and this reviewer's own fields as `mine`."""
        entries = []
        for key, group in self._said().items():
            own, agreed = self._own(group), combine(map(vars, group))
            mine = {name: getattr(own[-1], name) for name in Fields.model_fields} if own else None
            entries.append({"key": key, "mine": mine, "verdict": agreed["verdict"], "reviews": agreed["reviews"]})
        return entries

    def record(self, change: Change) -> dict[str, Any]:
        """Change the given fields and keep all others as the log has them. It is on disk when this returns."""
        if change.key not in self._known:
            raise InputError("This run has no such candidate. Reload the page.")
        blank, log = self._known[change.key], self.run.log
        after, expected = (part.model_dump(exclude_unset=True) for part in (change.changes, change.expected))
        with log.editing():
            own = self._own(self._said().get(change.key, ()))
            last = own[-1] if own else blank
            before = {name: getattr(last, name) for name in after}
            applied = all(getattr(last, name) == value for name, value in expected.items())
            if applied and before != after:
                # What was said under an earlier lexicon's identifier is withdrawn, or it would count twice.
                stale = [Verdict(*_subject(old), old.reviewer, old.term) for old in own if old.key != blank.key]
                kept = {name: getattr(last, name) for name in (*Fields.model_fields, *REMARKS)}
                log.append([*stale, Verdict(*_subject(blank), self.reviewer, blank.term, **kept | after)])
        return {"applied": applied, "before": before, "after": after, "judged": self.judged()}

    def rerank(self) -> dict[str, Any]:
        with self._ranking:
            self._open(rerank(self.run.folder))
            return lists(self._results)

    def _own(self, verdicts: Sequence[Verdict]) -> list[Verdict]:
        return [verdict for verdict in verdicts if verdict.reviewer.casefold() == self.reviewer.casefold()]

    def _said(self) -> Mapping[Key, tuple[Verdict, ...]]:
        said = defaultdict(list)
        with self._reading:
            verdicts = self.run.log.current()
            self._locate([verdict for verdict in verdicts if _subject(verdict) not in self._places])
            for verdict in verdicts:
                for key in self._places[_subject(verdict)]:
                    said[key].append(verdict)
        return {key: tuple(group) for key, group in said.items()}

    def _locate(self, verdicts: Sequence[Verdict]) -> None:
        """Find verdicts on unlisted candidates, or under former identifiers. This is slow, so it is remembered."""
        if not verdicts:
            return
        run = self.run
        numbered = [replace(verdict, reviewer=str(number)) for number, verdict in enumerate(verdicts)]
        located = locate_verdicts(numbered, run.terms, run.briefing, run.lexicon)
        places: dict[Key, set[Key]] = {_subject(verdict): set() for verdict in verdicts}
        for number, term, *rest in located[["reviewer", *KEYS]].itertuples(index=False):
            key = run.terms["concept_id"].iat[term], run.terms["form"].iat[term], *rest
            places[_subject(verdicts[int(number)])].add(key)
        self._places |= {subject: sorted(keys) for subject, keys in places.items()}


def _subject(verdict: Verdict) -> tuple[str, str, str, str]:
    return verdict.concept_id, verdict.form, verdict.relationship, verdict.disease_id
