import io
import zipfile

import docx
import openpyxl
import pptx
import pytest
from pypdf import PdfWriter

from remit.errors import Refused
from remit.knowledge.reading import limits
from remit.knowledge.reading.formats import read


def saved(save):
    save(file := io.BytesIO())
    return file.getvalue()


def text_of(name, data, encoding=""):
    return "\n".join(chunk.text for record in read(name, data, encoding).records for chunk in record.chunks)


def blank_pdf(pages):
    writer = PdfWriter()
    for _ in range(pages):
        writer.add_blank_page(100, 100)
    return saved(writer.write)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, "gb18030") for text in ("单号,状态\r\nA1,审批中", "出库单需要仓库主管审批", "姓名,部门\n张三,销售部")),
        *((text, "gb18030") for text in ("物料,数量\n螺丝,10", "报销流程", "name,note\nLi,已付款")),
        *(("出库单需要审批 €5", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")),
        ("名前,住所\nさとう,東京都です", "cp932"),
        ("出庫單需要倉庫主管審批，請在三個工作天內完成。", "big5"),
        ("Café crème coûte 3 €, déjà payé.", "cp1252"),
        ("Don’t ship before the manager’s approval – ever.", "cp1252"),
    ],
)
def test_text_is_read_in_the_encodings_that_offices_save(text, encoding):
    assert text_of("a.txt", text.encode(encoding)) == text.replace("\r", "")


def test_an_encoding_that_is_given_is_used_or_refused():
    assert text_of("a.txt", "Счёт".encode("cp1251"), "cp1251") == "Счёт"
    with pytest.raises(Refused, match="not utf-8 text"):
        read("a.txt", "审批".encode("gbk"), "utf-8")


def test_a_nul_character_is_dropped():
    assert text_of("a.txt", "审批\0 takes a day".encode()) == "审批 takes a day"
    assert text_of("a.jsonl", rb'{"id": 1, "text": "a\u0000b"}') == "ab"


@pytest.mark.parametrize("mark", [",", ";", "\t"])
def test_a_csv_file_keeps_its_header_below_a_title(mark):
    text = 'Stock report\n\nCode,Place,Count\n007,"A|1",5\n,,\n'.replace(",", mark)
    assert text_of("a.csv", text.encode()).splitlines() == [
        *("Stock report", ""),
        *("| Code | Place | Count |", "| --- | --- | --- |", r"| 007 | A\|1 | 5 |"),
    ]


def test_a_header_of_two_rows_becomes_one():
    header = text_of("a.csv", b"Item,,Stock,\nCode,Name,Least,Most\n1,Bolt,5,9").splitlines()[0]
    assert header == "| Item Code | Name | Stock Least | Most |"


def test_merged_and_nested_word_cells_are_all_there_with_their_row():
    document = docx.Document()
    table = document.add_table(3, 2)
    for cell, text in zip(table.column_cells(1), ["Form", "Issue", "Receipt"], strict=True):
        cell.text = text
    table.cell(0, 0).text = "Approver"
    table.cell(1, 0).merge(table.cell(2, 0)).text = "Keeper"
    table.cell(2, 1).add_table(1, 1).cell(0, 0).text = "inner_cell"
    lines = text_of("a.docx", saved(document.save)).splitlines()
    assert lines[2:] == ["| Keeper | Issue |", "| Keeper | Receipt inner_cell |"]


def test_a_workbook_keeps_merged_cells_codes_and_sheet_names():
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Limits")
    for row in (["Team", "Code"], ["Sales", "007"], [None, 12]):
        sheet.append(row)
    sheet.merge_cells("A2:A3")
    [chunk] = read("a.xlsx", saved(book.save)).records[0].chunks
    assert (chunk.place, chunk.text.splitlines()[2:]) == ("Limits", ["| Sales | 007 |", "| Sales | 12 |"])


def test_a_slide_remembers_its_number():
    slides = pptx.Presentation()
    for title in ("Welcome", "Refunds"):
        slide = slides.slides.add_slide(slides.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, f"About {title}"
    assert read("a.pptx", saved(slides.save)).records[0].chunks[1] == ("p. 2 › Refunds", "# Refunds\nAbout Refunds")


def test_a_page_gives_its_content_and_not_its_menus_or_scripts():
    page = b"<nav>Home</nav><script>run()</script><h1>Leave</h1><p>Ask <a href='/x'>your manager</a>.</p>"
    assert text_of("a.html", page) == "# Leave\n\nAsk your manager."


def zip_of(size):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("word/document.xml", bytes(size))

    return saved(write)


def sparse_workbook():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["ZZ900000"] = "near", "far"
    return saved(book.save)


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("scan.pdf", lambda: blank_pdf(2), "no text layer"),
        ("long.pdf", lambda: blank_pdf(limits.MAX_PAGES + 1), "more than 2,000 pages"),
        ("large.txt", lambda: bytes(limits.MAX_FILE_BYTES + 1), "larger than 100 MB"),
        ("packed.docx", lambda: zip_of(limits.MAX_UNPACKED_BYTES + 1), "unpacks to more than 200 MB"),
        ("sparse.xlsx", sparse_workbook, "more than 2,000,000 cells"),
        ("broken.docx", lambda: b"not a zip", "damaged"),
        ("old.doc", lambda: b"x", "cannot be read"),
        ("empty.md", lambda: b"", "empty"),
        ("blank.md", lambda: b" \n", "no text"),
        ("picture.txt", lambda: bytes(range(256)) * 20, "encoding"),
        ("a.jsonl", lambda: b'{"id": "a", "text": "x"}\n{"text": "y"}', "Line 2 .* id: Field required"),
        ("a.jsonl", lambda: b'{"id": "a", "text": "x"}\n\n{"id": "a", "text": "y"}', "Lines 1 and 3"),
    ],
)
def test_a_file_that_cannot_be_taken_says_why(name, make, reason):
    with pytest.raises(Refused, match=reason):
        read(name, make())
