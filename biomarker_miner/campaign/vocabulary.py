"""Looking into the lexicon, and building one."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from biomarker_miner.callbacks import Progress, no_progress
from biomarker_miner.errors import InputError
from biomarker_miner.lexicon.background import read_counts
from biomarker_miner.lexicon.diseases import did_you_mean
from biomarker_miner.lexicon.extend.folders import open_lexicon
from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.lexicon.tables import BUILT

OptionalPath = Path | str | None


def build_lexicon(
    files: Iterable[Path | str], out: Path | str, *, lexicon: OptionalPath = None, progress: Progress = no_progress
) -> pd.DataFrame:
    """Add vocabulary files to the shipped lexicon, or to `lexicon`. Returns what each added, joined and skipped."""
    from biomarker_miner.lexicon.extend.building import build_from_files

    return build_from_files([Path(file) for file in files], Path(out), open_lexicon(lexicon), progress)


def export_lexicon(*, names: OptionalPath = None, lexicon: OptionalPath = None) -> pd.DataFrame:
    """A row per name."""
    opened = open_lexicon(lexicon, names)
    return _describe(opened.names, opened).sort_values(["concept_id", "form"], kind="stable", ignore_index=True)


def lookup(term: str, *, names: OptionalPath = None, lexicon: OptionalPath = None) -> pd.DataFrame:
    """A row per concept that a name or identifier can mean, the likeliest first, with its `state` and `reason`."""
    opened = open_lexicon(lexicon, names)
    rows = opened.entries_named(term)
    if not len(rows) and (concepts := opened.resolve(term)):
        rows = opened.entries_of(concepts[0])[:1]
    usual = _usual_meanings(term, opened)
    if not len(rows):
        if len(matched := _matched_by_rule(term.strip(), opened)):
            return matched.assign(usual_meanings=usual)
        remedy = f"Abstracts define it as: {usual}." if usual else did_you_mean(opened.suggest(term))
        raise InputError(f"Unknown. The lexicon has no name {term!r}, and no rule blocks it. {remedy}".strip())
    found = opened.names.take(rows)
    taxonomy, concepts_found = opened.taxonomy, opened.concepts.take(found["concept"])
    lineages = taxonomy.lineages()[concepts_found["taxon"].to_numpy()]
    table = _describe(found, opened).assign(
        taxonomy=[" > ".join(taxonomy.names[lineage[lineage >= 0]]) for lineage in lineages],
        xrefs=concepts_found["xrefs"].to_pylist(),
    )
    table = table.join(_states(table, term.strip())).assign(usual_meanings=usual)
    as_typed = table[(table["name"] == term.strip()) & (table["standing"] != "general")]
    if (as_typed["state"] == "blocked").all():  # a blocked CAT comes before "cats"
        table = pd.concat([as_typed, table.drop(as_typed.index)])
    return table.drop_duplicates(["concept_id", "form"], ignore_index=True)


def _matched_by_rule(term: str, lexicon: Lexicon) -> pd.DataFrame:
    """What the matcher makes of a code or a variant that the lexicon does not list."""
    if term.isalpha() and term[1:].islower():  # no rule reads a plain word, and the matcher is slow to load
        return pd.DataFrame()
    from biomarker_miner.matching.corpus_senses import CorpusSenses
    from biomarker_miner.matching.shard import match_shard
    from biomarker_miner.matching.spans import Rule
    from biomarker_miner.matching.terms import cross_references, describe_terms

    shard = match_shard([term], lexicon)
    mentions, coinages = shard.mentions, shard.coinages.to_pandas().set_index("term")
    if shard.shorts.any():
        mentions = CorpusSenses(shard.definitions.to_pandas(), lexicon).decide(mentions, shard.shorts)
    listed = (mentions.term >= 0) & ~lexicon.column("general")[mentions.term.clip(0)]
    whole = (mentions.start == 0) & (mentions.end == len(term))
    concepts, coined = mentions[whole & listed], mentions[whole & np.isin(mentions.term, coinages.index)]
    terms = describe_terms(concepts.term, coinages.loc[coined.term], mentions.term[:0], shard.spellings, lexicon)
    table = terms[["concept_id", "category", "name", "form", "symbol"]].rename(columns={"name": "preferred_name"})
    return table.reset_index(drop=True).assign(
        name=term,
        standing="",
        taxonomy="",
        xrefs=cross_references(terms, lexicon),
        state="known",
        reason=[f"by the matcher's rule `{Rule(rule).name.lower()}`" for rule in (*concepts.rule, *coined.rule)],
    )


def _states(table: pd.DataFrame, term: str) -> pd.DataFrame:
    """Each name's state among those of its own language: French "pain" is no rival in an English text."""
    states = {}
    for language, names in table.groupby("language", observed=True):
        scope = "" if language == "en" else f"in texts of language {language}"
        for row, (state, reason) in zip(names.index, _states_among(names, term), strict=True):
            states[row] = (state, f"{reason} {scope}".strip())
    return pd.DataFrame.from_dict(states, orient="index", columns=["state", "reason"])


def _states_among(table: pd.DataFrame, term: str) -> list[tuple[str, str]]:
    usable = table[(table["blocked"] == "") & (table["standing"] != "general")]
    best = usable[usable["standing"].isin(usable["standing"][:1])]
    best = best[best["name"] == term] if (best["name"] == term).any() else best
    rivals = len(best.drop_duplicates(["concept_id", "form"]))
    is_word = (table["standing"] == "general").any()
    states = []
    for row, name in table.iterrows():
        if name["blocked"]:
            states.append(("blocked", f"blocked by a rule: {name['blocked']}"))
        elif name["standing"] == "general":
            states.append(("general", "an everyday word"))
        elif row not in best.index:
            states.append(("outranked", "another concept has a better claim"))
        elif rivals > 1:
            states.append(("ambiguous", f"a tie between {rivals} concepts"))
        elif is_word and name["standing"] not in ("user", "added"):
            states.append(("ambiguous", "also an everyday word"))
        else:
            states.append(("known", ""))
    return states


def _usual_meanings(term: str, lexicon: Lexicon) -> str:
    """What PubMed abstracts define a short form as, the commonest first."""
    path = BUILT / "short-forms.tsv"
    if term.strip() not in path.read_text(encoding="utf-8"):  # far quicker than finding every row's concept
        return ""
    usual = read_counts(path, lexicon).to_pandas()
    usual = usual[usual["short_form"] == term.strip()].sort_values("documents", ascending=False, kind="stable")
    return "; ".join(
        f"{lexicon.concept(row)['name'] if row >= 0 else 'other things'} ({count} of {usual['documents'].sum()})"
        for row, count in zip(usual["concept"][:4], usual["documents"], strict=False)
    )


def _describe(names: pa.Table, lexicon: Lexicon) -> pd.DataFrame:
    concepts = lexicon.concepts.select(["concept_id", "category", "name", "form", "symbol", "taxon"])
    about = concepts.take(names["concept"]).to_pandas().rename(columns={"name": "preferred_name"})
    about["hypernym"] = lexicon.taxonomy.names[about.pop("taxon")]
    table = names.drop_columns("concept").to_pandas()
    return pd.concat([table.pop("name"), about, table], axis=1)
