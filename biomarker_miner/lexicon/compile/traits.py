"""Which concepts are drugs, which are class words, and which are too vague to be a substance or a condition."""

from __future__ import annotations

import re
from collections import Counter

from biomarker_miner.lexicon.compile.entries import CONDITIONS, Catalogue, Entry, reachable

# MeSH trees of what the body holds.
_BODY_TREES = (
    *("D06", "D08", "D09", "D10", "D12", "D13", "D23", "D05.500"),  # hormones, enzymes, sugars, lipids, proteins, RNA
    *("D01.045", "D01.248", "D01.268", "D01.339", "D01.362"),  # alkalies, electrolytes, elements, radicals, gases
    *("D04.210.500.105", "D04.210.500.247", "D04.210.500.812", "D02.092.211"),  # bile acids, sterols, biogenic amines
)
# Hormones and neuropeptides, many of which are given as drugs too.
_SIGNAL_TREES = ("D06.472", "D12.644.400", "D27.505.696.399.472")
_GIVEN_TREES = (
    *("D25", "D26", "D27", "D06.347"),  # materials, preparations, uses, hormone antagonists
    *("D20.215", "D20.888", "D23.946.123"),  # vaccines and extracts, venoms, bacterial toxins
    *("D01.496", "D09.254.229.500"),  # isotopes and tracers
    *("D12.776.828", "D12.776.124.486.485.114.224"),  # recombinant proteins, monoclonal antibodies
    *("D09.408.051", "D09.408.180", "D12.644.641"),  # aminoglycosides, cardiac glycosides, cyclic peptides
    *("J02", "D10.627.700"),  # foods, plant oils
)
# Dosage forms and uses of chemicals; "disease" itself and its attributes.
_VAGUE_TREES = ("D26", "D27", "C23.550.288", "C23.550.291")
# Stems of International Nonproprietary Names.
_DRUG_STEM = re.compile(
    r"(mab|cept|nib|glutide|natide|reotide|paratide|relin|relix|parin|gliflozin|gliptin|mycin|vudine|vir|kinra|stim"
    r"|plase|poetin alfa|rsen|siran|platin|citabine|prost|vaccine|prazole|dipine|olol|taxel|pril|sartan|vastatin"
    r"|azepam|cillin|floxacin|lintide|trutide|dutide|patide|senatide|glibose|carbose|formin|glitazone|glinide"
    r"|butamide|propamide|fibrate|conazole|coxib|setron|triptan|oxetine|dronate|thiazide|flunomide"
    r"|tiramer|triptyline|tadine|prilat|arabine|estrant|nafine|plermin|leucel|thalidone|ravone|prolide)s?\b"
    r"|^gli[a-z]+ide$|^(peg)?interferon (alfa|beta|gamma)-\d[ab]$"
    r"|^insulin,? (?!like)[a-z]+$|(acting|isophane|lente|biphasic|regular) (\w+ )?insulins?$|^recombinant"
)
_PLURAL = re.compile(r"(?<![siu])(?<!diabete)(?<!herpe)s$|s and |s of ")
_GROUP_OF_CONDITIONS = re.compile(
    r"\b(diseases|disorders|processes|conditions|manifestations|symptoms|abnormalities|complications|by site)\b"
    r"|^abnormal|abnormality$|^disorder of|(system|tract|tissue) (disorder|disease)$"
)
_FEWEST_MEMBERS, _MEMBERS_OF_ANY_CLASS = 4, 40


def mark_drugs(catalogue: Catalogue) -> None:
    """A substance counts as given to the body unless a source shows that the body makes it."""
    for entry in catalogue.entries:
        if entry.category not in ("chemical", "protein") or entry.id.startswith("BM:"):
            continue
        tags = entry.tags
        if not entry.id.startswith("MESH:D"):
            tags += tuple(t for e in catalogue.resolve(entry.filed_under) for t in e.tags if not t.startswith("role:"))
        if "vitamin" in entry.name or any(tag.startswith(_SIGNAL_TREES) for tag in entry.tags):
            entry.is_drug = bool(_DRUG_STEM.search(entry.name)) or "role:xenobiotic" in tags
        elif "role:xenobiotic" in tags or (_DRUG_STEM.search(entry.name) and "role:drug" in tags):
            entry.is_drug = True
        elif "role:metabolite" in tags:
            entry.is_drug = False
        elif _DRUG_STEM.search(entry.name) or any(tag.startswith(_GIVEN_TREES) for tag in tags):
            entry.is_drug = True
        elif "role:drug" in tags:
            entry.is_drug = not any(tag.startswith("D01.268") for tag in entry.tags)
        elif entry.category == "chemical":
            entry.is_drug = not entry.has_id_in("HMDB:") and not any(tag.startswith(_BODY_TREES) for tag in tags)
        if entry.is_drug:
            entry.category = "chemical"
            entry.tags += ("drug",)


def set_vague_aside(catalogue: Catalogue) -> None:
    """Words such as "tablet", "inhibitor" and "syndrome" name no substance or condition."""
    for entry in catalogue.entries:
        trees = [tag for tag in entry.tags if re.match(r"[CD]\d\d", tag)]
        if trees and all(tree.startswith(_VAGUE_TREES) and not tree.startswith(_SIGNAL_TREES) for tree in trees):
            entry.category = "other"


def mark_classes(catalogue: Catalogue) -> None:
    """A class word is named in the plural or as a group and has members, or stands near the top of MeSH."""
    links = {e.id: [p.id for p in catalogue.resolve(e.parents)] for e in catalogue.entries if e.parents and not e.form}
    members: Counter[str] = Counter()
    records: Counter[str] = Counter()
    for entry in catalogue.entries:
        if entry.has_id_in("MESH:D", "HP:", "MONDO:"):
            members.update(reachable(links.get(entry.id, ()), links))
        if entry.category == "gene":
            records.update(entry.filed_under)
    for entry in catalogue.entries:
        if entry.category != "gene":
            entry.is_class = _is_class(entry, members[entry.id], records[entry.id])


def _is_class(entry: Entry, members: int, genes: int) -> bool:
    trees = [tag for tag in entry.tags if re.match(r"[A-Z]\d\d", tag)]
    plural = bool(_PLURAL.search(entry.name))
    if any("." not in tree for tree in trees):
        return True
    if entry.category in CONDITIONS:
        attribute = bool(trees) and all(tree.startswith(("C23.550.288", "C23.550.291")) for tree in trees)
        return attribute or (members >= _FEWEST_MEMBERS and bool(_GROUP_OF_CONDITIONS.search(entry.name)))
    if plural and any(tree.startswith(("D27", "D23.101")) for tree in trees):
        return True
    if entry.category == "protein" and plural and genes >= _FEWEST_MEMBERS * 2:
        return True
    if not plural and "role:metabolite" in entry.tags:
        return False
    return members >= (_FEWEST_MEMBERS if plural else _MEMBERS_OF_ANY_CLASS)
