import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biomarker_miner.text.abbreviations import find_definitions
from biomarker_miner.text.keys import name_keys
from biomarker_miner.text.sentences import split_sentences
from biomarker_miner.text.tokens import tokenise


@pytest.mark.parametrize(
    "names",
    [
        ["IFN-γ", "IFNgamma", "ifn gamma", "IFN‑Γ"],
        ["K-ras", "KRAS", "Kras"],
        ["Alzheimer’s disease", "ALZHEIMER DISEASES", "Alzheimers disease"],
        ["tumours", "Tumor"],
        ["type II diabetes", "Type-2\u00a0diabetes"],
        ["Aß42", "Aβ-42", "Abeta(42)", "Aβ₄₂"],
        ["hyperglycaemia", "hyperglycemias"],
        ["oesophageal fibres", "esophageal fiber"],
        ["Sjögren", "Sjogren", "Sjo\u0308gren"],
        ["TGs", "TG"],
        ["antibodies", "antibody", "anti\u00adbody"],
        ["approaches", "approach"],
        ["headaches", "headache"],
        ["thromboses", "thrombosis"],
    ],
)
def test_spellings_of_one_name_share_a_key(names):
    assert len(set(name_keys(names))) == 1


@pytest.mark.parametrize(
    "names", [["IL-1-2", "IL-12"], ["APOE", "APE"], ["IL-1α", "IL-1β"], ["mass", "mas"], ["protein S", "proteins"]]
)
def test_different_names_keep_apart(names):
    assert len(set(name_keys(names))) == 2


def test_tokens_part_at_digits_case_and_greek_letters():
    tokens = tokenise(["hsCRP, IL-1β and Crohn's 10⁹/L"])
    assert [tokens.vocabulary[word] for word in tokens.columns.word] == ("hs CRP , IL 1 β and Crohn's 10 ⁹ / L".split())


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(st.characters() | st.sampled_from("aB1 -'s(β).\n"))))
def test_offsets_lead_back_to_the_original_text(texts):
    tokens = tokenise(texts)
    sentences = split_sentences(tokens)
    assert len(tokens.words.folded) == len(tokens.vocabulary)
    assert len(sentences.of_token) == len(tokens)
    for number, text in enumerate(texts):
        for token in range(tokens.bounds[number], tokens.bounds[number + 1]):
            start, end = (column[token] - tokens.text_starts[number] for column in tokens.columns[:2])
            assert text[start:end].replace("’", "'") == tokens.vocabulary[tokens.columns.word[token]].replace("’", "'")


@pytest.mark.parametrize(
    "expected",
    [
        ["Leptin rose (P < 0.05).", "mRNA fell.", "p53 did not."],
        ["Some markers, e.g. CRP, rose in E. coli sepsis vs. Controls."],
        ["They lacked vitamin D.", "The rest made NO.", "Is it so?", "Yes."],
        ["It was shown by Li et al. In 2010."],
    ],
)
def test_sentences(expected):
    tokens = tokenise([" ".join(expected)])
    bounds = split_sentences(tokens).bounds
    assert tokens.strings(bounds[:-1], bounds[1:]) == expected


def test_a_sentence_may_lack_its_space():
    tokens = tokenise(["It was measured.Leptin rose at ClinicalTrials.gov in E.Coli."])
    assert len(split_sentences(tokens).in_capitals) == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We staged gastric cancer (GC).", [("GC", "gastric cancer")]),
        ("A rise in estradiol (E2) followed.", [("E2", "estradiol")]),
        ("High body mass index (BMI; in kg) mattered.", [("BMI", "body mass index")]),
        ("TNF (tumor necrosis factor) rose.", [("TNF", "tumor necrosis factor")]),
        ("It bound 2,4-dinitrophenol (DNP).", [("DNP", "2,4-dinitrophenol")]),
        ("Serum interleukin-1β (IL-1β) rose.", [("IL-1β", "interleukin-1β")]),
        ("It fell (estradiol valerate, EV) too.", [("EV", "estradiol valerate")]),
        ("Many dendritic cells (DCs) died.", [("DCs", "dendritic cells")]),
        ("It rose in patients (P<0.01), at pH (7.4) and in nine men (66 nM).", []),
        ("(AB) opens a text, and this bracket (never closes", []),
    ],
)
def test_abbreviations(text, expected):
    tokens = tokenise([text])
    found = find_definitions(tokens, split_sentences(tokens))
    shorts, longs = tokens.strings(*found[:2]), tokens.strings(*found[2:])
    assert list(zip(shorts, longs, strict=True)) == expected


def test_words_are_numbered_in_order_of_appearance_and_found_by_table():
    words = [f"{a}{b}{c}" for a in "abcdefgh" for b in "klmnop" for c in "uvwxyz"]
    tokens = tokenise([" ".join(words), "", " ".join(reversed(words)), "AKU, aku"])
    assert tokens.vocabulary == [*words, "AKU", ","]
    places = tokens.places(tokens.written("aku"))
    assert places.tolist() == [0, 2 * len(words) - 1, len(tokens) - 1]
    assert tokens.owners(places[::-1]).tolist() == [3, 2, 0]
    assert tokens.places(tokens.written(",", ";")).tolist() == [len(tokens) - 2]
