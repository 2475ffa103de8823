"""The files that a new campaign starts from."""

from pathlib import Path

import pandas as pd
import tomli_w

from biomarker_miner.campaign.references import choose_reference_set
from biomarker_miner.corpus.services.queries import pubmed_query
from biomarker_miner.errors import InputError
from biomarker_miner.lexicon.diseases import resolve_disease
from biomarker_miner.lexicon.extend.folders import open_lexicon
from biomarker_miner.settings import file_stem

_TEMPLATE = """\
# Run this campaign with: biomarker-miner run {stem}.toml
# Paths count from this file's folder.

# Files or folders of documents. A label says where they are from, as in "internal=notes".
# With no inputs and no queries, the disease is looked up in PubMed and ClinicalTrials.gov.
inputs = ["documents"]

# Known biomarkers (BiomarkerFor) and phenotypes (PhenoTypeOf). They teach the ranking what to look for.
# A row reads: CRP,BiomarkerFor,{preferred_name}
# Ten specific terms help. With none, the campaign starts from the corpus's clearest statements.
reference = "{stem}-reference.csv"

out = "runs/{stem}"

# Your own names, subtypes and blocks: a table with the columns name, concept, parent, category, language and action.
{names}
# A lexicon that `biomarker-miner lexicon build` made from newer vocabularies.
{lexicon}

# top = 500            # rows per disease and relationship; 0 keeps all
# until = 2020         # leave out later and undated documents
# method = "combined"  # or "infocodex", for the paper's own score
# seed = 0
# vocabularies = ["curated-genes.tsv"]  # their terms get the status `known`, so that `novel` means more

[[diseases]]
# This is {preferred_name} ({concept_id}), with its synonyms and subtypes.
{name}
# Subtypes that should not count as the disease.{subtypes}
exclude = []

# Searches to download, besides the inputs. The service is "pubmed", "trials" or "europepmc".
# [[queries]]
# service = "pubmed"
# query = {query}
# since = 2015
"""


def init_campaign(
    disease: str, folder: Path | str = ".", *, names: Path | str | None = None, lexicon: Path | str | None = None
) -> tuple[Path, Path]:
    """Write a commented campaign file and a reference set to edit, and return their paths."""
    opened = open_lexicon(lexicon, names)
    resolved = resolve_disease(disease, opened)
    stem = file_stem(disease)
    campaign, reference = Path(folder) / f"{stem}.toml", Path(folder) / f"{stem}-reference.csv"
    for path in (campaign, reference):
        if path.exists():
            raise InputError(f"{path} exists already. Edit it, or choose another folder with --folder.")
    subtypes = opened.concepts.take(resolved.members).select(["name", "parents"]).to_pylist()
    direct = sorted((row["name"] for row in subtypes if resolved.concept in row["parents"]), key=len)
    text = _TEMPLATE.format(
        stem=stem,
        query=tomli_w.dumps({"query": pubmed_query([resolved.preferred_name])}).partition("= ")[2].strip(),
        names=_path_setting("names", names, "my-names.tsv"),
        lexicon=_path_setting("lexicon", lexicon, "my-lexicon"),
        preferred_name=resolved.preferred_name,
        concept_id=resolved.concept_id,
        name=tomli_w.dumps({"name": disease}).strip(),
        subtypes=" Among its subtypes are:" + "".join(f"\n#   {name}" for name in direct[:12]) if direct else "",
    )
    shipped = choose_reference_set(None, [resolved], opened).by_disease[disease]
    rows = [(term.term, term.relationship, resolved.preferred_name, term.source) for term in shipped]
    (campaign.parent / "documents").mkdir(parents=True, exist_ok=True)
    campaign.write_text(text, encoding="utf-8")
    table = pd.DataFrame(rows, columns=["term", "relationship", "disease", "source"])
    table.to_csv(reference, index=False, encoding="utf-8-sig")  # the mark tells Excel the encoding
    return campaign, reference


def _path_setting(setting: str, path: Path | str | None, example: str) -> str:
    return tomli_w.dumps({setting: str(Path(path).resolve())}).strip() if path else f'# {setting} = "{example}"'
