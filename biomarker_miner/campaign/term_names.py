"""Finding a run's terms by any of their names."""

from collections.abc import Iterable

from biomarker_miner.campaign.runs import Run
from biomarker_miner.lexicon.specimens import resolve_marker
from biomarker_miner.text.keys import name_keys


def terms_named(run: Run, names: Iterable[str]) -> dict[str, list[int]]:
    """The rows of the run's terms that each name or identifier means, in one pass for any number of names."""
    terms, lexicon = run.terms, run.lexicon
    meant = {name: [lexicon.concept(row) for row in resolve_marker(name, lexicon)] for name in dict.fromkeys(names)}
    keys = {
        name: [(concept["concept_id"], concept["form"]) for concept in concepts] or [(name.strip(), "")]
        for name, concepts in meant.items()
    }
    listed = terms[terms["concept_id"].isin({key[0] for some in keys.values() for key in some})]
    rows = listed.groupby(["concept_id", "form"], sort=False).groups
    found = {name: sorted({int(row) for key in some for row in rows.get(key, ())}) for name, some in keys.items()}
    if missing := [name for name in found if not found[name]]:
        unlisted = terms[(terms["concept"] < 0) | (terms["form"] != "")]  # unknown and coined terms go by spelling
        spellings = name_keys(unlisted["name"].tolist())
        for name, key in zip(missing, name_keys(missing), strict=True):
            found[name] = unlisted.index[spellings == key].tolist()
    return found
