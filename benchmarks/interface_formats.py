"""Real abstracts, written in each format that a reader takes."""

import csv
import io
import textwrap
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import Any, NamedTuple

import docx
import openpyxl
import orjson
import pptx

Documents = Sequence[dict[str, Any]]
Writer = Callable[[Documents], bytes]
_COLUMNS = ("id", "title", "abstract", "year")


class Format(NamedTuple):
    reader: str
    write: Writer
    variant: str = ""
    is_one_document: bool = False  # all abstracts are the sections of one long text

    @property
    def name(self) -> str:
        return self.variant or self.reader


def _filled(record: str, start: str = "", end: str = "", clean: Callable[[str], str] = str) -> Writer:
    def write(documents: Documents) -> bytes:
        fields = ({name: clean(str(document[name])) for name in _COLUMNS} for document in documents)
        return "".join([start, *(record.format(number=n, **some) for n, some in enumerate(fields, 1)), end]).encode()

    return write


def _xml(root: str, record: str) -> Writer:
    tags = root.split("/")
    return _filled(f"{record}\n", "".join(f"<{t}>" for t in tags), "".join(f"</{t}>" for t in tags[::-1]), escape)


def _wrapped(indent: int) -> Callable[[str], str]:
    return lambda text: f"\n{' ' * indent}".join(textwrap.wrap(text, 80, break_on_hyphens=False))


def _without_markup(text: str) -> str:
    return text.translate(dict.fromkeys(map(ord, "{}\\*#")))


def _prose(text: str) -> str:
    return _wrapped(0)(_without_markup(text))


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def _rows(documents: Documents) -> list[Sequence[object]]:
    return [("PMID", "Title", "Abstract", "Year"), *([document[name] for name in _COLUMNS] for document in documents)]


def _saved(book: Any) -> bytes:
    book.save(content := io.BytesIO())
    return content.getvalue()


def _xlsx(documents: Documents) -> bytes:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in _rows(documents):
        sheet.append(row)
    return _saved(book)


def _embase(documents: Documents) -> bytes:
    fields = {"TITLE": "title", "SOURCE": "year", "ABSTRACT": "abstract", "MEDLINE PMID": "id"}
    return _csv((label, document[name]) for document in documents for label, name in fields.items())


def _europe_pmc(documents: Documents) -> bytes:
    fields = {"id": "id", "title": "title", "abstractText": "abstract", "pubYear": "year"}
    results = [{"source": "MED"} | {key: str(one[name]) for key, name in fields.items()} for one in documents]
    return orjson.dumps({"resultList": {"result": results}})


def _trials(documents: Documents) -> bytes:
    def study(number: int, document: dict[str, Any]) -> dict[str, Any]:
        names = {"nctId": f"NCT{number:08}", "briefTitle": document["title"]}
        return {"identificationModule": names, "descriptionModule": {"briefSummary": document["abstract"]}}

    return orjson.dumps({"studies": [{"protocolSection": study(*one)} for one in enumerate(documents, 1)]})


def _bioc(documents: Documents) -> bytes:
    def passages(document: dict[str, Any]) -> list[dict[str, Any]]:
        return [{"infons": {"type": part}, "offset": 0, "text": document[part]} for part in ("title", "abstract")]

    listed = [{"id": document["id"], "infons": {}, "passages": passages(document)} for document in documents]
    return orjson.dumps({"source": "PubMed", "documents": listed})


def _docx(documents: Documents) -> bytes:
    report = docx.Document()
    last = report.add_paragraph()  # inserting before it takes constant time, and appending does not
    for document in documents:
        last.insert_paragraph_before(document["title"])
        last.insert_paragraph_before(document["abstract"])
    return _saved(report)


def _pptx(documents: Documents) -> bytes:
    deck = pptx.Presentation()
    for first in range(0, len(documents), 4):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = documents[first]["title"]
        slide.placeholders[1].text = "\n".join(document["abstract"] for document in documents[first : first + 4])
    return _saved(deck)


def _pdf(documents: Documents) -> bytes:
    """Pages of 55 lines. PDFium rebuilds the table of objects that is left out."""
    texts = (document[part].replace("\\", "") for document in documents for part in ("title", "abstract"))
    lines = [line.replace("(", r"\(").replace(")", r"\)") for text in texts for line in textwrap.wrap(text, 100)]
    pages = [lines[first : first + 55] for first in range(0, len(lines), 55)]
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    objects.append("<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>")
    frame = "/Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F1 3 0 R>>>>"
    for page in pages:
        drawn = f"BT /F1 10 Tf 12 TL 50 750 Td {' '.join(f'({line}) Tj T*' for line in page)} ET"
        objects.append(f"<<{frame}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode("ascii", "replace")


def json_lines(documents: Documents) -> bytes:
    return b"".join(orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE) for document in documents)


pubmed_xml = _xml(
    "PubmedArticleSet",
    '<PubmedArticle><MedlineCitation><PMID Version="1">{id}</PMID><Article><Journal><JournalIssue><PubDate>'
    "<Year>{year}</Year></PubDate></JournalIssue></Journal><ArticleTitle>{title}</ArticleTitle>"
    "<Abstract><AbstractText>{abstract}</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>",
)
_TRIAL = (
    "<clinical_study><id_info><nct_id>NCT{number:08}</nct_id></id_info><brief_title>{title}</brief_title>"
    "<brief_summary><textblock>{abstract}</textblock></brief_summary><start_date>{year}</start_date></clinical_study>"
)
_ENDNOTE = (
    "<record><titles><title>{title}</title></titles><dates><year>{year}</year></dates><abstract>{abstract}</abstract>"
    "<accession-num>{id}</accession-num><remote-database-name>PubMed</remote-database-name></record>"
)
_JATS = (
    '<article><front><article-meta><article-id pub-id-type="pmid">{id}</article-id><title-group>'
    "<article-title>{title}</article-title></title-group><pub-date><year>{year}</year></pub-date>"
    "<abstract><p>{abstract}</p></abstract></article-meta></front></article>"
)
_BIOC = (
    '<document><id>{id}</id><passage><infon key="type">title</infon><text>{title}</text></passage>'
    '<passage><infon key="type">abstract</infon><text>{abstract}</text></passage></document>'
)
_WEB_OF_SCIENCE = "PT J\nTI {title}\nAB {abstract}\nPY {year}\nPM {id}\nER\n\n"
_BIBTEX = (
    "@article{{a{id},\n title = {{{title}}},\n abstract = {{{abstract}}},\n year = {{{year}}},\n pmid = {{{id}}}\n}}\n"
)
_PUBMED_TEXT = "{number}. J Test. {year} Jan;1:1.\n\n{title}\n\nAuthor A.\n\n{abstract}\n\nPMID: {id}\n\n\n"

BASELINE = Format("JSON Lines", json_lines)
FORMATS = (
    BASELINE,
    Format("JSON", orjson.dumps),
    Format("PubMed XML", pubmed_xml),
    Format("MEDLINE", _filled("PMID- {id}\nDP  - {year}\nTI  - {title}\nAB  - {abstract}\n\n", clean=_wrapped(6))),
    Format("PubMed text", _filled(_PUBMED_TEXT, clean=_wrapped(0))),
    Format("PubTator", _filled("{id}|t|{title}\n{id}|a|{abstract}\n\n")),
    Format("Europe PMC JSON", _europe_pmc),
    Format("ClinicalTrials.gov JSON", _trials),
    Format("ClinicalTrials.gov XML", _xml("search_results", _TRIAL)),
    Format("RIS", _filled("TY  - JOUR\nTI  - {title}\nAB  - {abstract}\nPY  - {year}\nAN  - {id}\nER  - \n\n")),
    Format("Web of Science text", _filled(_WEB_OF_SCIENCE, "FN Web of Science\nVR 1.0\n", "EF\n", _wrapped(3))),
    Format("BibTeX", _filled(_BIBTEX, clean=_without_markup)),
    Format("EndNote XML", _xml("xml/records", _ENDNOTE)),
    Format("Embase CSV", _embase),
    Format("a table", lambda documents: _csv(_rows(documents)), "CSV"),
    Format("a table", _xlsx, "xlsx"),
    Format("JATS", _xml("pmc-articleset", _JATS)),
    Format("BioC XML", _xml("collection", _BIOC)),
    Format("BioC JSON", _bioc),
    Format("PDF", _pdf, is_one_document=True),
    Format("DOCX", _docx, is_one_document=True),
    Format("PPTX", _pptx, is_one_document=True),
    Format("HTML", _filled("<h2>{title}</h2><p>{abstract}</p>\n", "<!DOCTYPE html>", "", escape), is_one_document=True),
    Format("Markdown", _filled("## {title}\n\n{abstract}\n\n"), is_one_document=True),
    Format("plain text", _filled("{title}\n\n{abstract}\n\n", clean=_prose), is_one_document=True),
)
