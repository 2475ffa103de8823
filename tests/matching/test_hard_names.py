"""Kinds of fault that users of similar tools reported, and names that no lexicon lists as they are written."""

import pytest

from biomarker_miner.matching.spans import Rule

CASES = [
    # aliases that are clinical short forms
    ("Forty adults had transarterial chemoembolization (TACE). AFP fell after TACE.", "AFP", "ADAM17"),
    ("ANA and IgM were raised in lupus, while Hb was low. Two had taken LSD.", "", "BTG3 CD40LG GSTM1 DNASE1L3"),
    ("The odds ratio (OR) was 1.4 (95% CI 1.1-1.8; SD 0.2) on CT and PET.", "", "CALCA SLC12A2"),
    ("A GLA variant confirmed Fabry disease.", "GLA MESH:D000795", "NAT8"),
    # symbols that are words
    ("Tumors lacked mutations in KIT, PDGFRA or BRAF.", "KIT PDGFRA BRAF", ""),
    ("THE KIT CAN SET THE PACE FOR LARGE STUDIES.", "", "KIT SET FURIN LARGE1"),
    ("Genes of cell cycle control (CCND1, CCND2) were lost.", "CCND1 CCND2", ""),
    # ions, units and cell lines
    ("Intracellular Ca2+ rose after SDS was added, which may lead to cell death.", "", "CA2 SDS MESH:D007854"),
    ("Migration slowed in SPC-A1 and AGS cells.", "", "UCN3 ATP2C1 JAG1"),
    ("The flow was 5 ml min-1 (Proc. Natl. Acad. Sci.).", "", "CD59 NAA15"),
    ("The CAT score fell, and IL\u00a018 and IL 6 rose.", "IL18 IL6", "CAT"),
    ("MET AMPLIFICATION IN GASTRIC CANCER", "MET", ""),
    ("Interleukins 4 and 13 rose, as did apolipoproteins A-I and B.", "IL4 IL13 APOA1 APOB", ""),
    ("AIM 2 is to type class II alleles such as DRB1.", "HLA-DRB1", "AIM2 ATP9A RBM45"),
    ("The syndrome was rare.", "", "MONDO:0024541"),
    ("FOXP3 cells rose.", "FOXP3", ""),
    # symbols of other species, with prefixes and with mutations
    ("Rab32 and Pparg rose, and c-fos fell.", "RAB32 PPARG FOS", ""),
    ("Both hMSH2 and BRAFV600E were found.", "MSH2 BRAF", ""),
    # a short form and a suffix that spell a symbol by chance
    ("Chimeric antigen receptor (CAR) T cells were given. CAR-T therapy failed.", "MESH:D000076962", "CARTPT"),
    ("They took medroxyprogesterone acetate (MPA) 2 days later. Leukotriene (LT) B rose.", "", "GBP4 LTB"),
    ("Surfactant-associated protein (SP)-D and isocitrate dehydrogenase (IDH) 1 rose.", "SFTPD IDH1", ""),
    # coordinations
    ("IL-6, -8 and -10 were measured in plasma.", "IL6 CXCL8 IL10", ""),
    ("Interleukin (IL)-4, -5, and -13 rose.", "IL4 IL5 IL13", ""),
    ("Carriers of BRCA1/2 and JAK1/2 variants had more MMP-2 and -9.", "BRCA1 BRCA2 JAK1 JAK2 MMP2 MMP9", ""),
    ("IL-1α/β and Smad2/3 rose.", "IL1A IL1B SMAD2 SMAD3", ""),
    ("We measured IL-6 and 10 other markers in 20 men, and IL-4, 12 months later.", "IL6 IL4", "IL10 IL12A"),
    ("They had breast, ovarian or prostate cancer.", "MESH:D001943 MESH:D010051 MESH:D011471", ""),
    ("We saw type 1 and 2 diabetes.", "MESH:D003922 MESH:D003924", ""),
    ("We saw type 1 or type 2 diabetes.", "MESH:D003922 MESH:D003924", ""),
    ("KRAS-mutant lung cancer grew.", "KRAS MESH:D008175", ""),
    # word order, adjectives, spelling and Unicode
    ("Circulating miR-126 was lower in type II diabetics.", "MIR126 MESH:D003924", ""),
    ("She had cancer of the stomach and hyperglycaemia.", "MESH:D013274 MESH:D006943", ""),
    ("Fetuin‑A and FGF\u200921 were higher.", "AHSG FGF21", ""),
    ("Plasma p-tau181 and neurofilament light rose in Alzheimer’s disease.", "MAPT NEFL MESH:D000544", ""),
]


@pytest.mark.parametrize(("text", "present", "absent"), CASES)
def test_hard_names(mentions_in, text, present, absent):
    found = {key for mention in mentions_in(text) for key in mention["keys"]}
    assert set(present.split()) <= found
    assert not set(absent.split()) & found


@pytest.mark.parametrize(
    ("written", "name", "symbol"),
    [
        ("rs7903146", "rs7903146", None),
        ("PC 34:1", "PC(34:1)", None),
        ("lysoPC(18:2)", "LPC(18:2)", None),
        ("Cer(d18:1/16:0)", "Cer(d18:1/16:0)", None),
        ("C16:0 ceramide", "Cer(16:0)", None),
        ("microRNA 133", "miR-133", None),
        ("pTau-205", "p-tau205", "MAPT"),
        ("phospho-tau (Thr181)", "p-tau181", "MAPT"),
        ("total tau", "tau", "MAPT"),
        ("Aβ1-38", "Aβ38", "APP"),
        ("soluble CD14", "sCD14", "CD14"),
        ("sCD14", "sCD14", "CD14"),
        ("phospho-STAT3", "p-STAT3", "STAT3"),
    ],
)
def test_codes_and_forms_keep_their_identity(mentions_in, written, name, symbol):
    [mention] = [m for m in mentions_in(f"Then {written} fell.") if m["category"] != "other"]
    assert (mention["name"], mention["symbol"] if symbol else None) == (name, symbol)


def test_the_rest_of_the_corpus_decides_a_short_form(mentions_in):
    def meaning(*others):
        return [(m["name"], m["rule"]) for m in mentions_in(*others, "Then GC grew.") if m["known"]]

    assert meaning(*["We staged gallbladder cancer (GC)."] * 150) == [("gallbladder cancer", Rule.CORPUS)]
    assert meaning(*["We staged gallbladder cancer (GC)."] * 40, *["We used gas chromatography (GC)."] * 40) == []


def test_a_name_within_a_longer_one_is_only_a_qualifier(mentions_in):
    found = [(m["text"], m["rule"]) for m in mentions_in("Nitric oxide synthase rose.")]
    assert found == [("Nitric oxide synthase", Rule.NAME), ("Nitric oxide", Rule.QUALIFIER)]


def test_who_lacks_a_disease_does_not_name_it(mentions_in):
    found = mentions_in("Non-obese women took T-DM1.")
    assert [(m["text"], m["rule"]) for m in found if m["category"] == "disease"] == [("obese", Rule.QUALIFIER)]


def test_one_odd_definition_renames_nothing_elsewhere(mentions_in):
    assert [m["name"] for m in mentions_in("A zorb quex vane (ZQV) grew.", "So did ZQV.")] == ["ZQV"]


@pytest.mark.parametrize(
    ("text", "species"),
    [
        ("In budding yeast, loss of RAD52 slowed repair.", "yeast"),
        ("We bred mice. RAD52 was lost.", "mouse"),
        ("We bred mice. In patients, RAD52 was lost.", "human"),
        ("RAD52 was lost.", None),
    ],
)
def test_a_mention_carries_its_species(mentions_in, text, species):
    assert [m["species"] for m in mentions_in(text) if m["symbol"] == "RAD52"] == [species]


def test_a_remembered_phrase_is_read_anew_in_other_surroundings(mentions_in):
    texts = ["FOXP3 and leptin rose.", "Cells of the line SPC-A1 grew.", "THE KIT CAN SET THE PACE.", "BRAF-A1 or BRAF"]
    for text in texts:
        alone, after_others = mentions_in(text), mentions_in(*texts, text)
        assert [(m["text"], m["name"]) for m in alone] == [(m["text"], m["name"]) for m in after_others]


def test_a_text_in_which_every_word_starts_several_names(mentions_in):
    found = mentions_in("B-cell-" * 200 + "line and leptin")
    assert found[-1]["symbol"] == "LEP"
