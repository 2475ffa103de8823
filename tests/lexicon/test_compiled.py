"""What the lexicon that was compiled at installation must hold."""

import numpy as np
import pytest

from biomarker_miner.lexicon.mapped import read_index, read_table
from biomarker_miner.lexicon.tables import BUILT
from biomarker_miner.text.keys import name_keys

FOLDER = BUILT / "lexicon"


@pytest.fixture(scope="module")
def concepts():
    return read_table(FOLDER, "concepts").to_pandas()


@pytest.fixture(scope="module")
def meaning(concepts):
    """The one concept with the best claim to a name."""
    entries = read_index(FOLDER).entries
    entries = entries[~entries["is_blocked"]]

    def look_up(name):
        claims = entries[entries["key"] == name_keys([name])[0]]
        (row,) = set(claims["concept"][claims["standing"] == claims["standing"].min()])
        return concepts.iloc[row]

    return look_up


@pytest.mark.parametrize(
    ("names", "xrefs"),
    [
        (["adiponectin", "ADIPOQ", "Acrp30"], ["HGNC:13633", "NCBIGene:9370", "MESH:D052242"]),
        (["TNF-α", "tumor necrosis factor", "cachectin"], ["HGNC:11892", "MESH:D014409"]),
        (["tau", "MAPT", "tau proteins"], ["HGNC:6893", "MESH:D016875"]),
        (["lipase"], ["MESH:D008049"]),
        (["succinate", "succinic acid"], ["MESH:D019802"]),
        (["insulin"], ["HGNC:6081", "MESH:D007328"]),
        (["obesity", "obese"], ["MESH:D009765", "HP:0001513", "MONDO:0011122", "DOID:9970"]),
        (["T2DM", "type II diabetics", "adult-onset diabetes"], ["MESH:D003924", "MONDO:0005148"]),
        (["breast cancer", "breast tumours", "breast carcinoma"], ["MESH:D001943", "MONDO:0007254"]),
        (["insulin resistance"], ["MESH:D007333"]),
        (["glucose", "dextrose"], ["MESH:D005947", "CHEBI:17234"]),
        (["HbA1c", "haemoglobin A1c", "glycated haemoglobin"], ["MESH:D006442"]),
    ],
)
def test_one_thing_is_one_concept(meaning, names, xrefs):
    assert len({meaning(name).name for name in names}) == 1
    assert meaning(names[0]).concept_id == xrefs[0]
    assert set(xrefs) <= set(meaning(names[0]).xrefs)


def test_a_form_has_its_own_row_and_its_genes_identifier(meaning):
    form, gene = meaning("p-tau181"), meaning("total tau")
    assert (form.concept_id, form.symbol, form.form, gene.form) == (gene.concept_id, "MAPT", "p-tau181", "")
    assert "MESH:D002096" in meaning("C-peptide").xrefs


@pytest.mark.parametrize(
    ("flag", "with_it", "without_it"),
    [
        ("is_drug", "metformin,placebo,streptozotocin,liraglutide,nifedipine", "glucose,cortisol,insulin,vitamin D"),
        ("is_drug", "bispecific antibodies,carbon nanotubes,gadolinium,sacubitril", "immunoglobulin G,zinc,iron"),
        ("is_drug", "glatiramer acetate,teriflunomide,desloratadine,interferon beta-1a", "interferon-beta,secretin"),
        ("is_drug", "titanium dioxide,graphene oxide,volatile oils", "nitric oxide,carbon dioxide"),
        ("is_class", "lipids,cytokines,hormones,biomarkers,syndrome", "triglycerides,ferritin,urea,hypertension"),
        ("general", "species,however,showed,higher,hippocampal", "pain,iron,stroke"),
    ],
)
def test_flags(meaning, flag, with_it, without_it):
    assert [name for name in f"{with_it},{without_it}".split(",") if meaning(name)[flag]] == with_it.split(",")


@pytest.mark.parametrize(
    ("name", "disease", "is_subtype"),
    [
        ("type 2 diabetes", "diabetes mellitus", True),
        ("triple-negative breast cancer", "breast cancer", True),
        ("diabetic retinopathy", "diabetes mellitus", False),
        ("diabetes insipidus", "diabetes mellitus", False),
        ("fetal macrosomia", "diabetes mellitus", False),
        ("psoriatic arthritis", "rheumatoid arthritis", False),
        ("pulmonary hypertension", "hypertension", False),
    ],
)
def test_subtypes(concepts, meaning, name, disease, is_subtype):
    ancestors = [meaning(name).name]
    for row in ancestors:
        ancestors += [parent for parent in concepts.parents[row] if parent not in ancestors]
    assert (meaning(disease).name in ancestors) == is_subtype


def test_concepts_hang_in_one_seven_level_tree(concepts):
    taxa = read_table(FOLDER, "taxa").to_pandas()
    below = taxa[taxa.level > 1]
    assert set(taxa.level) == set(range(1, 8))
    assert (below.parent < below.index).all()
    assert (taxa.level.to_numpy()[below.parent] == below.level - 1).all()
    assert (taxa.category.to_numpy()[concepts.taxon] == concepts.category).all()
    assert taxa.taxon_id.is_unique
    assert not concepts.duplicated(["concept_id", "form"]).any()


def test_retractions_are_sorted_and_notices_are_shipped():
    retracted = np.load(BUILT / "retracted.npy")
    assert len(retracted) > 19_000
    assert (np.diff(retracted) > 0).all()
    assert "Princeton" in (FOLDER / "licences" / "wordnet.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("category", "names"),
    [
        ("other", "drug,placebo,tablet,ligand,syndrome,recurrence,overall survival,continuous glucose monitoring,AGS"),
        ("chemical", "glucose,cholesterol,isophane insulin,adriamycin"),
        ("phenotype", "oxidative stress,weight loss,insulin resistance,mild cognitive impairment"),
    ],
)
def test_categories(meaning, category, names):
    assert {name: meaning(name).category for name in names.split(",")} == dict.fromkeys(names.split(","), category)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("diphenhydramine", "diphenhydramine hydrochloride", True),
        ("venlafaxine", "venlafaxine hydrochloride", True),
        ("blood glucose", "glucose", True),
        ("retinal bleeding", "retinal hemorrhage", True),
        ("Raynaud's phenomena", "Raynaud's phenomenon", True),
        ("cluster of differentiation 4", "CD4", True),
        ("General Certificate of Secondary Education", "status epilepticus", False),  # both are GCSE
        ("reticular activating system", "ras proteins", False),
        ("dehydroepiandrosterone sulfate", "dehydroepiandrosterone", False),
        ("mild cognitive impairment", "cognitive impairment", False),
    ],
)
def test_wordings(meaning, one, other, same):
    assert (meaning(one).concept_id == meaning(other).concept_id) == same


def test_drugs_and_foods_are_given_and_specific_conditions_are_no_classes(meaning):
    given = "short-acting insulin,pramlintide,voglibose,tolbutamide,retatrutide,olive oil,dietary fiber,prebiotics"
    assert [name for name in given.split(",") if not meaning(name).is_drug] == []
    assert not meaning("25-hydroxyvitamin D").is_drug
    assert [name for name in ("retinopathy", "peripheral neuropathy", "dysphagia") if meaning(name).is_class] == []
