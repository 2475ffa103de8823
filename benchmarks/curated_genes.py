"""The shared abstracts, analysed once, and each disease's signals beside its curated genes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from biomarker_miner import read_documents
from biomarker_miner.content.analysis import analyse, classify_terms
from biomarker_miner.evaluation.baselines import simple_methods
from biomarker_miner.evidence import study_kinds
from biomarker_miner.lexicon.background import with_background
from biomarker_miner.lexicon.diseases import resolve_disease
from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.matching.index import index_texts
from biomarker_miner.parallel import Workers
from biomarker_miner.ranking.candidates import Comparison, compare, gather_findings
from biomarker_miner.ranking.eligibility import eligible
from biomarker_miner.ranking.profile import CorpusProfile, usable_documents
from biomarker_miner.ranking.record import record_evidence
from biomarker_miner.records import BIOMARKER

CORPORA = ("many diseases", "one disease")


@dataclass(frozen=True)
class Case:
    """One disease, in one kind of corpus, with one draw of reference genes. Only other genes are judged."""

    disease: str
    identifiers: list[str]
    corpus: str
    references: str
    comparison: Comparison
    judged: pd.DataFrame  # by term: `curated`, and the score of each simple method


def read_gold(shared: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(shared / "data/gold" / name, sep="\t").drop_duplicates(["disease", "symbol"])


def analysed(shared: Path, lexicon: Lexicon) -> CorpusProfile:
    documents = read_documents(shared / "data/pubmed", workers=2).documents
    index = index_texts(documents["text"], lexicon, workers=Workers(2))
    content = analyse(index, lexicon.taxonomy, seed=0, workers=2)
    terms = with_background(classify_terms(index, content), lexicon)
    return CorpusProfile(documents, terms, index.mentions, content, usable_documents(documents), study_kinds(documents))


def cases(profile: CorpusProfile, gold: pd.DataFrame, lexicon: Lexicon, draws: int) -> Iterator[Case]:
    """A corpus of one disease is made by setting all other documents aside. It keeps the whole corpus's vectors."""
    terms, allowed = profile.terms, eligible(profile)[BIOMARKER]
    is_gene = (terms["symbol"].notna() & (terms["form"] == "")).to_numpy()
    diseases = {
        name: resolve_disease(f"MESH:{mesh}", lexicon) for name, mesh in gold.groupby("disease")["mesh"].first().items()
    }
    masks = [np.isin(terms["concept"], disease.members) for disease in diseases.values()]
    broader = [np.isin(terms["concept"], disease.broader) for disease in diseases.values()]
    batches, size = profile.documents.to_batches(), len(profile.documents)
    evidence = record_evidence(batches, size, profile.mentions, terms, masks, broader, Workers(2)).items
    for number, ((name, disease), is_disease) in enumerate(zip(diseases.items(), masks, strict=True)):
        symbols = gold["symbol"][gold["disease"] == name]
        judged = simple_methods(profile, (terms["concept"] == disease.concept).to_numpy(), is_gene)
        judged["curated"] = terms["symbol"][judged.index].isin(symbols)
        alone = replace(profile, usable=profile.presence[is_disease].sum(axis=0) > 0)
        for corpus, view in zip(CORPORA, (profile, alone), strict=True):
            findings = gather_findings(view, is_disease, evidence[evidence["disease"] == number])
            rows = findings.signals.index[allowed[findings.signals.index]].to_numpy()
            drawn = [("a third", symbols.sample(frac=1 / 3, random_state=draw)) for draw in range(draws)]
            for references, given in (*drawn, ("10", symbols.sample(10, random_state=0)), ("0", symbols[:0])):
                reference = np.flatnonzero(is_gene & terms["symbol"].isin(given) & (view.frequency > 0))
                comparison = compare(view, findings, rows, reference, seed=0)
                rest = judged[judged.index.isin(rows) & ~judged.index.isin(reference)]
                if rest["curated"].any():
                    identifiers = lexicon.concept(disease.concept)["xrefs"]
                    yield Case(name, identifiers, corpus, references, replace(comparison, pairs=pd.DataFrame()), rest)
