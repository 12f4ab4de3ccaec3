import io
from pathlib import Path

import openpyxl
import pytest

import apps.evals
from remit.errors import Refused
from remit.scoring.case_files import read_cases

TABLE = "key,request,url,roles,path\n007,查一下张三的电话和他最近的订单,https://crm.test/,rep,find\n"


def read(content, name="cases.csv"):
    return read_cases(name, content.encode() if isinstance(content, str) else content, "s")


def workbook(*sheets, merge=None):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        TABLE.encode("utf-8-sig"),
        TABLE.encode("gbk"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace(",", ";").replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        "CRM cases, spring\n\n" + TABLE + ",,,,\n",
        TABLE.replace("key,request,url,roles,path", "ID, Question ,Start page,Role,Expected path"),
        TABLE.replace("key,request,url,roles,path", "编号,问题,起始页面,角色,期望路径"),
        TABLE + TABLE,
        TABLE.replace("rep,find", "ｒｅｐ,find."),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert read(content) == read(TABLE)
    assert read(content)["s"][0].key == "007"


def test_a_workbook_may_have_notes_numbers_and_merged_cells():
    rows = [["Cases"], ["key", "request", "url"], [1, "a", "https://crm.test/"], [2, "b", None]]
    cases = read(workbook([["Read me"]], rows, merge="C3:C4"), "cases.xlsx")["s"]
    assert [(case.key, case.url) for case in cases] == [("1", "https://crm.test/"), ("2", "https://crm.test/")]


def test_the_example_file_has_every_kind_of_case():
    first, manual, dangerous, switch = read(
        Path(apps.evals.__file__).with_name("static").joinpath("evals/cases.csv").read_bytes()
    )["s"]
    assert first.expect.allowed == ["browser_core", "crm_contact_search"]
    assert (manual.expect.path, dangerous.expect.path) == ([], None)
    assert (dangerous.expect.forbidden, switch.then.expect.system) == (["crm_price_adjust"], "oa")


@pytest.mark.parametrize(
    ("outer", "suite"), [("{}", "s"), ("cases: {}", "s"), ("suites: {{crm: {{cases: {}}}}}", "crm")]
)
def test_yaml_may_hold_a_list_a_suite_or_suites(outer, suite):
    text = outer.format('[{request: no, url: "https://crm.test/"}]')
    assert read(text, "cases.yaml")[suite][0].request == "no"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.csv", "request,url,forbiden\na,https://crm.test/,x", 'Did you mean "expect.forbidden"'),
        ("c.csv", "request,url\na,https://crm.test/\nb,crm", "c.csv:3: url"),
        ("c.csv", "key,request,url\nk,a,https://crm.test/\nk,b,https://crm.test/", "also used on line 2"),
        ("c.csv", "url,request\nhttps://crm.test/,one, two", "under no heading"),
        ("c.csv", 'request,url\n"a,https://crm.test/\nb,https://crm.test/', "not valid CSV"),
        ("c.csv", "a,b\n1,2", "No row has the headings"),
        ("c.csv", "request,url\n", "no cases"),
        ("c.xlsx", "not a workbook", "not an Excel workbook"),
        ("c.xls", "", "Save it as"),
        ("c.yaml", "- {request: a}", "c.yaml:1: url"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(name, content, message):
    with pytest.raises(Refused, match=message):
        read(content, name)
