"""Which columns hold what, in each provider's download and in a table of the user's own."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from biomarker_miner.corpus.tables import spelling_key
from biomarker_miner.lexicon.vocabularies.entries import each_distinct

_OMIM_PHENOTYPE = r"^[\s?{\[]*(?P<name>.*?)[}\]]*(?:,? *(?P<number>\d{6}))? *(?:\(\d\).*)?$"


@dataclass(frozen=True)
class Layout:
    """A role "identifiers:HGNC" is a column of identifiers that take this prefix if they have none."""

    signature: Sequence[str]  # the headings by which it is recognised
    roles: Mapping[str, str]  # the headings that each may have, best first, joined by bars
    prepare: Callable[[pd.DataFrame], pd.DataFrame] = lambda rows: rows

    def positions(self, headings: Sequence[str]) -> dict[str, int]:
        """Where each role stands, or nothing if this is not the layout's header."""
        keys = [spelling_key(heading) for heading in headings]
        if not all(spelling_key(heading) in keys for heading in self.signature):
            return {}
        found = {
            role: places[0]
            for role, spellings in self.roles.items()
            if (places := [keys.index(key) for key in map(spelling_key, spellings.split("|")) if key in keys])
        }
        return found if any(role.startswith(("term", "identifiers")) for role in found) or self.signature else {}


def _omim(rows: pd.DataFrame) -> pd.DataFrame:
    if "synonyms" not in rows:
        raise ValueError("it lacks OMIM's column Gene Symbols")
    symbols = rows["synonyms"].str.replace(r",\s*", "|", regex=True)
    first = symbols.str.replace(r"\|.*", "", regex=True)
    term = rows["term"].mask(rows["term"] == "", first) if "term" in rows else first
    rows = rows.assign(term=term, synonyms=symbols, object=rows["object"].str.split(";")).explode("object")
    rows = rows[rows["object"] != ""].reset_index(drop=True)
    parts = rows["object"].str.extract(_OMIM_PHENOTYPE).fillna("")
    return rows.assign(**{"object": parts["name"], "object_identifiers:OMIM": parts["number"]})


def _gwas(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.assign(term=each_distinct(rows["term"], re.compile(r" - | x |[,;] *").split)).explode("term")
    rows = rows[~rows["term"].isin(["", "NR", "NA", "No mapped genes"])].reset_index(drop=True)
    if "object_identifiers" not in rows:
        return rows
    names = rows["object"].mask(rows["object"] == "", rows["reported"])
    rows["traits"] = each_distinct(names + "\t" + rows["object_identifiers"], _gwas_traits)
    rows = rows.explode("traits", ignore_index=True)
    return rows.assign(object=rows["traits"].str[0], object_identifiers=rows["traits"].str[1])


def _gwas_traits(both: str) -> list[tuple[str, str]]:
    """Commas part the traits of a study, but stand within some names too."""
    name, _, address = both.rpartition("\t")
    names, addresses = re.split(", *", name), re.split(", *", address)
    if len(addresses) == 1:
        return [(name, address)]
    if len(names) != len(addresses):
        names = [one.rpartition("/")[2] for one in addresses]
    return list(zip(names, addresses, strict=True))


def _ctd(rows: pd.DataFrame) -> pd.DataFrame:
    """Nearly all rows are only inferred through a chemical."""
    return rows[rows["evidence"] != ""] if "evidence" in rows else rows


def _open_targets(rows: pd.DataFrame) -> pd.DataFrame:
    """Its text-mined channel is no curated evidence."""
    return rows[~rows["source"].isin(["europepmc", "literature"])] if "source" in rows else rows


def _diseases(rows: pd.DataFrame) -> pd.DataFrame:
    """The text-mining and integrated files have a score where the others name their source."""
    return rows.assign(source=rows["source"].str.replace(r"^[-\d.]+$", "", regex=True))


_OMIM_SYMBOLS = "Gene Symbols|Gene/Locus And Other Related Symbols"
OPEN_TARGETS = Layout(
    ["targetId", "diseaseId"],
    {
        "term": "approvedSymbol|targetSymbol|symbol",
        "identifiers": "targetId",
        "object": "diseaseName|diseaseLabel",
        "object_identifiers": "diseaseId",
        "source": "datasourceId|datatypeId|aggregationValue",
    },
    _open_targets,
)
DISEASES = Layout(
    [], {"identifiers": "0", "term": "1", "object_identifiers": "2", "object": "3", "source": "4"}, _diseases
)
PROVIDERS = [
    OPEN_TARGETS,
    Layout(  # OMIM's genemap2
        ["MIM Number", "Phenotypes", "Cyto Location"],
        {
            "term": "Approved Gene Symbol|Approved Symbol",
            "synonyms": _OMIM_SYMBOLS,
            "identifiers:NCBIGene": "Entrez Gene ID",
            "identifiers:ENSEMBL": "Ensembl Gene ID",
            "object": "Phenotypes",
        },
        _omim,
    ),
    Layout(  # OMIM's morbidmap
        ["MIM Number", "Phenotype", "Cyto Location"],
        {"synonyms": _OMIM_SYMBOLS, "object": "Phenotype"},
        _omim,
    ),
    Layout(  # GWAS Catalog
        ["DISEASE/TRAIT", "MAPPED_GENE"],
        {
            "term": "MAPPED_GENE",
            "object": "MAPPED_TRAIT|DISEASE/TRAIT",
            "reported": "DISEASE/TRAIT",
            "object_identifiers": "MAPPED_TRAIT_URI",
            "year": "DATE",
        },
        _gwas,
    ),
    *(
        Layout(  # CTD
            [term, identifier, "DiseaseName", "DiseaseID", "PubMedIDs"],
            {
                "term": term,
                f"identifiers:{prefix}": identifier,
                "object": "DiseaseName",
                "object_identifiers": "DiseaseID",
                "evidence": "DirectEvidence",
            },
            _ctd,
        )
        for term, identifier, prefix in [("GeneSymbol", "GeneID", "NCBIGene"), ("ChemicalName", "ChemicalID", "MESH")]
    ),
    Layout(  # DisGeNET
        ["geneId", "geneSymbol", "diseaseId", "diseaseName", "score"],
        {
            "term": "geneSymbol",
            "identifiers:NCBIGene": "geneId",
            "object": "diseaseName",
            "object_identifiers": "diseaseId",
            "source": "source|sourceId|sources",
            "year": "YearInitial",
        },
    ),
]
OWN_TABLE = Layout(
    [],
    {
        "term": "term|terms|reference term|term name|preferred term|symbol|symbols|gene symbol|gene symbols"
        "|approved symbol|hgnc symbol|gene|genes|biomarker|biomarkers|biomarker name|marker|markers|marker name"
        "|gene name|gene names|protein|protein name|analyte|metabolite|chemical|chemical name|symptom|symptoms"
        "|hpo name|subject|name|target|label|phenotype|phenotypes",
        "synonyms": "synonyms|synonym|aliases|alias|other names",
        "identifiers": "identifiers|identifier|concept id|entity id|term id|curie|xrefs|id",
        "identifiers:NCBIGene": "ncbi gene|ncbi gene id|entrez|entrez id|entrez gene|entrez gene id|gene id",
        "identifiers:HGNC": "hgnc id|hgnc",
        "identifiers:ENSEMBL": "ensembl|ensembl id|ensembl gene id",
        "identifiers:UniProt": "uniprot|uniprot id|uniprot ids|uniprot accession",
        "identifiers:CHEBI": "chebi|chebi id",
        "identifiers:HP": "hpo|hpo id",
        "object": "disease|diseases|disease name|disease label|disease term|object|condition|conditions|indication"
        "|disorder|trait|disease/trait|diagnosis|illness|associated disease|phenotype|phenotypes",
        "object_identifiers": "object identifiers|object id|disease id|disease identifier|doid|mondo|mondo id"
        "|efo|efo id|disease umls cui|disease cui",
        "object_identifiers:MESH": "disease mesh|disease mesh id",
        "either:MESH": "mesh|mesh id|mesh ui",
        "either:UMLS": "umls|cui|umls cui|umls id",
        "source": "source|sources|source database|database",
        "year": "first year|year initial|year established|year|publication year|date",
    },
)
