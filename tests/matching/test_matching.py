import pyarrow as pa
import pytest

from biomarker_miner import annotate
from biomarker_miner.matching import index as indexing
from biomarker_miner.matching.spans import Rule
from biomarker_miner.parallel import Workers


def keys(mentions):
    return {key for mention in mentions for key in mention["keys"]}


@pytest.mark.parametrize(
    ("text", "present", "absent"),
    [
        ("Serum IFN-γ, TNFα and interleukin 6 rose.", {"IFNG", "TNF", "IL6"}, set()),
        ("Insulin resistance is common in obese children.", {"MESH:D007333", "MESH:D009765"}, {"INS"}),
        ("Fasting insulin-like growth factor 1 fell.", {"IGF1"}, {"INS"}),
        ("Diabetes insipidus followed.", {"MESH:D003919"}, {"MESH:D003920"}),
        ("Ferritin was measured. CONSENT WAS OBTAINED FROM ALL WHO MET THE CRITERIA.", set(), {"WAS", "MET"}),
        ("A WAS mutation was found.", {"WAS"}, set()),
        ("Rab32 rose, and she recovered.", {"RAB32"}, {"SHE"}),
        ("There was a decline in fertility.", set(), {"MESH:D007246"}),
        ("We staged gastric cancer (GC). Survival was shorter in late GC.", {"MESH:D013274"}, {"GC"}),
        ("Adults had transarterial chemoembolization (TACE). TACE helped.", set(), {"ADAM17"}),
        ("TNF-alpha converting enzyme (TACE) was raised.", {"ADAM17"}, set()),
        ("We assayed the convertase subtilisin-kexin 9 (PCSK9). PCSK9 rose.", {"PCSK9"}, set()),
    ],
)
def test_names_case_rules_and_definitions(mentions_in, text, present, absent):
    found = keys(mentions_in(text))
    assert present <= found
    assert not absent & found


def test_mentions_point_into_the_text_as_it_was_written(mentions_in):
    found = mentions_in("𝛃 first.", "Café 😀 fetuin‑A and lipoprotein(a) in Alzheimer’s disease.")
    assert [m["text"] for m in found if m["known"]] == ["fetuin‑A", "lipoprotein(a)", "Alzheimer’s disease"]


def test_a_short_form_that_its_long_form_does_not_spell(mentions_in):
    found = mentions_in("Glycated hemoglobin (HbA1c) was high. HbA1c fell.")
    assert [mention["concept_id"] for mention in found] == ["MESH:D006442"] * 3


def test_a_defined_short_form_yields_to_a_longer_name(mentions_in):
    found = mentions_in("Low-density lipoprotein (LDL) rose, and so did LDL cholesterol.")
    assert [(m["text"], m["rule"]) for m in found[1:]] == [("LDL", Rule.DEFINED), ("LDL cholesterol", Rule.NAME)]


def test_unknown_words_and_phrases_are_terms(mentions_in):
    found = mentions_in("Zorbatin-2 bound the quexin receptor. The slow gait index (SGI) rose by 10mg, as did SGI.")
    unknown = [(m["text"], m["name"]) for m in found if not m["known"]]
    assert unknown == [
        ("Zorbatin-2", "Zorbatin-2"),
        ("quexin receptor", "quexin receptor"),
        ("slow gait index", "slow gait index"),
        ("SGI", "slow gait index"),
        ("SGI", "slow gait index"),
    ]


def test_an_unknown_term_needs_three_occurrences(lexicon):
    texts = pa.chunked_array([["Zorbatin and quexin.", "zorbatins and quexin", "Zorbatin"]])
    terms = indexing.index_texts(texts, lexicon).terms
    assert terms["name"][~terms["known"]].tolist() == ["Zorbatin"]


@pytest.mark.parametrize("texts", [[], [""], ["...", " "], ["the"]])
def test_texts_with_nothing_to_find(lexicon, texts):
    index = indexing.index_texts(pa.chunked_array([texts], pa.string()), lexicon)
    assert index.counts.shape[0] == len(texts)
    assert len(index.mentions) == 0


def test_shards_and_workers_change_nothing(lexicon, abstracts, monkeypatch):
    texts = pa.chunked_array([[record["abstract"] for record in abstracts]])
    whole = indexing.index_texts(texts, lexicon)
    monkeypatch.setattr(indexing, "_SHARD_BYTES", 4000)
    monkeypatch.setattr(indexing, "_WORTH_WORKERS", 4000)
    with Workers(2) as workers:
        sharded = indexing.index_texts(texts, lexicon, workers=workers)
    assert whole.terms.equals(sharded.terms)
    assert (whole.counts != sharded.counts).nnz == 0
    for name, column in whole.mentions.columns().items():
        assert column.tolist() == sharded.mentions.columns()[name].tolist()


def test_the_users_names_and_blocks_outrank_definitions_and_usage(tmp_path, write_documents):
    (tmp_path / "names.tsv").write_text("name\tconcept\taction\nCRP\tleptin\t\nMC4R\t\tblock\n", encoding="utf-8")
    text = {"id": "a", "title": "CRP rose. The melanocortin 4 receptor (MC4R) did not. MC4R fell."}
    [record] = annotate(write_documents(tmp_path / "a.jsonl", [text]), names=tmp_path / "names.tsv")
    assert [(m["text"], m["symbol"]) for m in record["mentions"]] == [
        ("CRP", "LEP"),
        ("melanocortin 4 receptor", "MC4R"),
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Fecal calprotectin (FC) was measured. FC rose.", ["calprotectin"] * 3),
        ("Salivary cortisone (SalE) was measured. SalE rose.", ["cortisone"] * 3),
    ],
)
def test_the_short_form_of_a_specimen_and_a_molecule_is_the_molecule(mentions_in, text, names):
    assert [mention["name"] for mention in mentions_in(text) if mention["category"] != "other"] == names
