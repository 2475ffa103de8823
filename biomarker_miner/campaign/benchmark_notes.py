"""What a reader must know before trusting a benchmark's figures."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from biomarker_miner.campaign.runs import Run
from biomarker_miner.evaluation.result import TRIPLES
from biomarker_miner.evaluation.sides import Sides
from biomarker_miner.fingerprint import checksum


def describe_benchmark(run: Run, paths: Sequence[Path], sides: Mapping[str, Sides], until: int | None) -> list[str]:
    notes = [
        f"Judged against {', '.join(path.name for path in paths)}. Every candidate counts, whatever the run showed. "
        "They were ranked again, so ranks can differ from the run's. The fit of the general weights left out the "
        "disease itself, though not always its subtypes or broader dise"
        "ases. The weights still adapt to its reference terms."
    ]
    for disease, side in sides.items():
        text = (
            "{reference_candidates:,} candidates and {reference_entries:,} entries are reference terms, and left out."
        )
        if until:
            text += (
                " So are {earlier_entries:,} entries dated {until} or earlier, and {undated_entries:,} undated ones."
            )
        if (side.entries["source"] == TRIPLES).all():
            text += " The vocabularies have nothing else for this disease, so it has no figures against them."
        notes.append(f"{disease}: {text.format(until=until, **side.left_out)}")
    if run.settings.get("until") and not until:
        notes.append(
            f"The run ends in {run.settings['until']}, but no entry has a year. All were judged: this is no time split."
        )
    if run.lexicon.version != run.manifest["lexicon"]["version"]:
        notes.append("The run had another lexicon, so its documents were not searched for names that were added since.")
    if run.manifest.get("verdicts"):
        notes.append("Reviewers' verdicts were in play. The figures flatter the run if they knew these vocabularies.")
    named = {checksum(path) for path in map(Path, run.settings.get("vocabularies", [])) if path.is_file()}
    if reused := ", ".join(path.name for path in paths if named and path.is_file() and checksum(path) in named):
        notes.append(f"The campaign also named {reused}. That marked candidates as known, and changed no rank.")
    if run.settings.get("reference") and not Path(run.settings["reference"]).is_file():
        notes.append("The run's reference set is gone, so those of its terms that no document names were not left out.")
    return notes
