import io
import json
import zipfile

import docx
import pptx
import pytest

from biomarker_miner.corpus import read_corpus
from biomarker_miner.corpus.readers import limits
from biomarker_miner.errors import InputError

CITED = "1. Smith J, et al. Resistin in obesity. Lancet. 2010;375:1-9."
NOTE = "Notes\n\nLeptin rose."


def only(path):
    (record,) = read_corpus([path]).records()
    return record


def places(record):
    return [passage["place"] for passage in record["passages"]]


def pdf(*pages):
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    objects.append("<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>")
    for lines in pages:
        drawn = "BT /F1 10 Tf 12 TL 50 700 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        fonts = "/Resources<</Font<</F1 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{fonts}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF"


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_a_pdf_has_whole_sentences_and_no_running_heads_or_references(write):
    first = ["Obesity report", "In all of the patients we found that adipo-", "nectin was lower than", "IL-6."]
    pages = first, ["Obesity report", "Leptin rose."], ["Obesity report", "References", CITED]
    record = only(write("report", pdf(*pages)))
    assert record["title"] == "Obesity report"
    assert record["text"].splitlines()[1:] == [
        "In all of the patients we found that adiponectin was lower than IL-6.",
        "Leptin rose.",
    ]
    assert (places(record), record["source"]) == (["page 1", "page 2"], "internal")


def test_a_word_file_gives_tables_and_exponents(tmp_path):
    document = docx.Document()
    document.add_heading("Report", 0)
    document.add_heading("Results", 1)
    document.add_paragraph("We saw 10").add_run("9").font.superscript = True
    row = document.add_table(1, 2).rows[0]
    row.cells[0].text, row.cells[1].text = "Leptin", "higher"
    document.add_heading("References", 1)
    document.add_paragraph(CITED)
    document.add_heading("Later work", 1)
    document.add_paragraph("Planned for 2025.")
    document.save(tmp_path / "report")
    record = only(tmp_path / "report")
    assert record["text"] == "Report\nResults\nWe saw 10^9\nLeptin | higher\nLater work\nPlanned for 2025."
    assert places(record) == ["Results", "Later work"]


def test_slides_give_tables_and_notes(tmp_path):
    deck = pptx.Presentation()
    for title in ("Deck", "Markers"):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = title
    slide.shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = "Leptin"
    slide.notes_slide.notes_text_frame.text = "It rose."
    deck.save(tmp_path / "deck")
    record = only(tmp_path / "deck")
    assert record["text"] == "Deck\nMarkers\nLeptin\nIt rose."
    assert places(record)[-1] == "slide 2"


@pytest.mark.parametrize(
    "content",
    [
        f"# Notes\n\nSerum **leptin** rose\n(P<0.05).\n\n## References\n\n{CITED}",
        f"Notes\r\n\r\nSerum leptin rose\r\n(P<0.05).\r\n\r\nReferences\r\n{CITED}".encode("utf-16"),
        "Notes\n\nSerum leptin rose (P<0.05).\n\n" + f"{CITED}\n" * 5,
        "<!DOCTYPE html><nav>Home</nav><h1>Notes</h1><script>x</script><p>Serum <i>leptin</i> rose (P&lt;0.05).",
    ],
)
def test_notes_read_alike_in_every_format(write, content):
    assert only(write("notes", content))["text"] == "Notes\nSerum leptin rose (P<0.05)."


def test_json_in_a_code_block_leaves_a_file_markdown(write):
    assert only(write("a", '# Notes\n\n```\n{"a": 1}\n```\n'))["title"] == "Notes"


def test_a_table_of_contents_does_not_start_a_reference_list(write):
    text = only(write("a", "Report\n\nReferences\n\nIntroduction\n\nLeptin rose in 2020."))["text"]
    assert text.endswith("Leptin rose in 2020.")


def test_jats_keeps_to_its_own_text_and_expands_no_entity(write):
    secret = write("secret", "hidden").as_uri()
    record = only(
        write(
            "paper",
            f'<!DOCTYPE article [<!ENTITY a SYSTEM "{secret}"><!ENTITY b "inner">]><article><front><article-meta>'
            '<article-id pub-id-type="pmid">12</article-id><title-group><article-title>T</article-title></title-group>'
            "<abstract><p>Short.</p></abstract></article-meta></front><body><sec><title>Results</title>"
            '<p>Leptin<xref ref-type="bibr">3</xref> rose &a;&b;</p></sec></body>'
            "<back><ref-list><ref>Resistin</ref></ref-list></back></article>",
        )
    )
    assert record["text"] == "T\nShort.\nResults\nLeptin rose &a;&b;"
    assert (record["id"], record["source"], places(record)) == ("12", "pubmed", ["Results"])


@pytest.mark.parametrize(("source", "expected"), [("PubMed", "pubmed"), ("our lab", "internal")])
def test_bioc_is_public_only_if_it_says_so(write, source, expected):
    parts = {"title": "T", "abstract": "A.", "paragraph": "Body.", "ref": "Cited."}
    passages = [{"infons": {"type": kind}, "offset": 0, "text": text} for kind, text in parts.items()]
    as_json = json.dumps({"source": source, "documents": [{"id": "7", "passages": passages}]})
    tags = "".join(f'<passage><infon key="type">{k}</infon><text>{text}</text></passage>' for k, text in parts.items())
    as_xml = f"<collection><source>{source}</source><document><id>7</id>{tags}</document></collection>"
    for content in (as_json, as_xml):
        record = only(write("a", content))
        assert (record["text"], record["source"]) == ("T\nA.\nBody.", expected)


@pytest.mark.parametrize(
    ("ids", "source"),
    [
        ("25763772 22051099", "pubmed"),
        ("25763772 1", "internal"),
        ("25763772 note-b", "internal"),
        ("31415901 31415902 31415904", "internal"),
        ("20240115 20230907", "internal"),
        ("10000001", "internal"),
        ("87125340", "internal"),
    ],
)
def test_pubtator_is_public_only_if_all_its_ids_look_like_pmids(write, ids, source):
    text = "".join(f"{id_}|t|T\n{id_}|a|A.\n{id_}\t0\t1\tT\tGene\n\n" for id_ in ids.split())
    records = read_corpus([write("a", text)]).records()
    assert [(r["id"], r["text"], r["source"]) for r in records] == [(id_, "T\nA.", source) for id_ in ids.split()]


def test_scanned_pages_among_others_are_named(write):
    picture = ") Tj ET BI /W 1 /H 1 /BPC 8 /CS /G ID x EI BT ("
    corpus = read_corpus([write("a.pdf", pdf(["Leptin rose in obesity."], [picture], [], [picture]))])
    [rejection] = corpus.rejections.to_pylist()
    assert (len(corpus), rejection["file"]) == (1, "a.pdf")
    assert "pages 2, 4," in rejection["reason"]


@pytest.mark.parametrize("abstract", ["", "<abstract><p>. It rose.</p><p>It fell.</p></abstract>"])
def test_what_read_prints_is_read_back_with_its_body_and_places(write, jsonl, abstract):
    first = only(write("a.xml", full_text(abstract)))
    again = only(jsonl("a.jsonl", first))
    assert places(again) == ["Methods", "Results"]
    assert (again["text"], again["passages"]) == (first["text"], first["passages"])


def test_a_text_beside_an_abstract_is_the_body(jsonl):
    record = only(jsonl("a.jsonl", {"title": "T", "abstract": "It rose.", "text": "So did CRP."}))
    assert record["text"] == "T\nIt rose.\nSo did CRP."


def full_text(abstract):
    return f"""<article article-type="review-article"><front><article-meta>
    <article-id pub-id-type="pmid">7</article-id><title-group><article-title>Leptin</article-title></title-group>
    {abstract}</article-meta></front><body><sec><title>Methods</title><p>We looked.</p></sec>
    <sec><title>Results</title><p>CRP fell.</p></sec></body></article>"""


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("has_abstract", [True, False])
def test_a_full_text_and_its_citation_keep_all_that_either_knows(write, jsonl, order, has_abstract):
    abstract = "It rose. " * 50 + "The end."
    known = {"abstract": abstract, "retracted": True, "mesh": ["Leptin"]}
    citation = jsonl("a.jsonl", {"pmid": 7, "title": "[Another wording]", "publication_types": ["Letter"]} | known)
    paper = write("a.xml", full_text(f"<abstract><p>{abstract}</p></abstract>" * has_abstract))
    [record] = read_corpus([citation, paper][::order]).records()
    assert record | known == record
    assert sorted(record["publication_types"]) == ["Letter", "Review"]
    assert record["text"][record["passages"][0]["start"] :] == "Methods\nWe looked.\nResults\nCRP fell."


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf([]), "has no text"),
        ("%PDF-1.4\n1 0 obj", "damaged"),
        (zipped({"a": NOTE})[:40], "damaged"),
        (zipped({"[Content_Types].xml": "<", "word/document.xml": "<"}), "DOCX"),
        (zipped({"mimetype": "application/epub+zip"}), "format"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d": NOTE})})})}), "limit of 3"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "format"),
        ("<records><record>Leptin", "format"),
        ('{\n "results": [', "format|damaged|cut short"),
        ("gene,level\nLEP,3\nADIPOQ,4\n", "format|column"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage\0".encode("utf-16-le"), "encrypted"),
    ],
    ids=range(11),
)
def test_a_bad_file_stops_the_run_if_named_and_is_rejected_in_a_folder(write, content, cause):
    bad = write("in/bad", content)
    write("in/good", NOTE)
    with pytest.raises(InputError, match=cause):
        read_corpus([bad])
    corpus = read_corpus([bad.parent])
    assert (len(corpus), corpus.rejections["file"].to_pylist()) == (1, ["in/bad"])


def test_an_archive_is_read_like_a_folder(write):
    members = {"b/n.txt": NOTE, "bad": b"\0\1\2", "__MACOSX/n": "x", "a.zip": zipped({"r": pdf(["Report"])})}
    corpus = read_corpus([write("all.zip", zipped(members))])
    assert corpus.documents["id"].to_pylist() == ["all.zip/a.zip/r:1", "all.zip/b/n.txt:1"]
    assert corpus.rejections["file"].to_pylist() == ["all.zip/bad"]


@pytest.mark.parametrize("name", ["a.gz", "a.zip", "a.docx"])
def test_a_file_may_not_unpack_past_its_limit(write, monkeypatch, name):
    monkeypatch.setattr(limits, "FREELY_UNPACKED", 1000)
    text = "word " * 400_000
    contents = {"a.gz": text, "a.zip": zipped({"a": text}), "a.docx": zipped({"[Content_Types].xml": text})}
    with pytest.raises(InputError, match="unpacks to more than"):
        read_corpus([write(name, contents[name])])


def test_a_document_of_megabytes_is_read_whole_beside_short_ones(jsonl):
    long = "\n".join(f"Leptin rose in cohort {number}." for number in range(80_000))
    path = jsonl("documents.jsonl", {"id": "a", "title": "Short", "year": 2020}, {"id": "b", "abstract": long})
    short, read = read_corpus([path]).records()
    assert (short["title"], short["year"]) == ("Short", 2020)
    assert read["text"].split() == long.split()
