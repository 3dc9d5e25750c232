import io
from datetime import datetime
from fractions import Fraction
from pathlib import Path

import pytest
from openpyxl import load_workbook
from xlsxwriter import Workbook

from calculator.imports.formats import workbook as workbooks
from calculator.imports.reading.layout import likely_sheets

from ..steps import new_ledger, upload
from .books import altered, workbook
from .reading import HEAD, objections, read, sheets, total

CASES = Path(__file__).parents[1] / "cases/spreadsheets"
LOG = [["label", "epsilon"], ["A", 0.5], ["B", 0.25]]
BOOK = workbook(Log=LOG)


def merged(rows, *ranges):
    book, file = load_workbook(io.BytesIO(workbook(Log=rows))), io.BytesIO()
    for cells in ranges:
        book.active.merge_cells(cells)
    book.save(file)
    return file.getvalue()


def with_row(number, cell):
    return altered(BOOK, b"</sheetData>", b'<row r="%d">%s</row></sheetData>' % (number, cell))


@pytest.mark.parametrize(
    ("encoding", "label"), [("utf-16", "所得"), ("cp932", "所得①"), ("euc-jp", "所得"), ("cp1252", "Café")]
)
def test_encodings(encoding, label):
    assert read(f"label,epsilon\n{label},1".encode(encoding)).entries[0].label == label


def test_the_user_can_change_the_encoding():
    data = "label,epsilon\nZählung,1".encode("cp1252")
    assert read(data, {"encoding": "cp1252"}).entries[0].label == "Zählung"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: HEAD + 'A,0.1,1\n"B,0.2,1\nC,0.3,1', "broken_quote"),
        (lambda: HEAD, "no_entries"),
        (lambda: "", "no_entries"),
        (lambda: "Dear colleagues,\nthe ledger is attached.", "no_entries"),
        (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not_a_table"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99), "not_a_table"),
        (lambda: "\n<!DOCTYPE html><table><tr><td>ε</td></tr></table>", "web_page"),
        (lambda: BOOK[:-200], "not_a_table"),
        (lambda: workbook(Log=[["epsilon"], [0.5], ["=1/4"]]), "uncalculated"),
        (lambda: workbook(Log=[["epsilon", "delta"], [0.5, "=10^-6"]]), "uncalculated"),
        (lambda: workbook(Log=[["epsilon", "state"], [0.5, "=A1"]]), "uncalculated"),
        (lambda: with_row(4, b'<c r="B4"><f t="shared" si="0"/></c>'), "uncalculated"),
        (lambda: with_row(4, b'<c r="B4" t="e"><f>1/0</f><v>#DIV/0!</v></c>'), "error_cell"),
        (lambda: workbook(Log=[["epsilon"], [datetime(2026, 1, 3)]]), "became_date"),
        (lambda: b"x" * (10 * 2**20 + 1), "file_too_large"),
        (lambda: "epsilon\n" + "0.1\n" * 30_000, "sheet_too_large"),
        (lambda: "epsilon" + ",1" * 300, "sheet_too_large"),
        (lambda: workbook(Cover=[["Version", 2]], Log=[["x" * 30_000]] * 400), "sheet_too_large"),
        (lambda: with_row(10**6, b'<c r="CA1000000"><v>1</v></c>'), "sheet_too_large"),
        (lambda: with_row(10**6, b'<c r="XFD1000000"><v>1</v></c>'), "sheet_too_large"),
    ],
)
def test_what_cannot_be_read_is_named(make, cause):
    assert objections(make()) == [cause]


def test_a_reader_that_overruns_its_time_is_stopped(monkeypatch):
    monkeypatch.setattr(workbooks, "SECONDS", 0.001)
    assert objections(BOOK) == ["sheet_too_large"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: altered(BOOK, b"A1:B3", b"A1:B2"),
        lambda: altered(BOOK, b"A1:B3", b"A1:XFD1048576"),
        lambda: with_row(10**6, b'<c r="XFD1000000" s="0"/>'),
        lambda: with_row(4, b'<c r="B4" t="str"><f>""</f><v></v></c>'),
        lambda: altered(BOOK, b"<v>0.25</v>", b"<f>0.1+0.15</f><v>0.25000000000000006</v>"),
        lambda: workbook(Cover=[["Read me"], ["Budget ε", 5]], Empty=[], Log=LOG),
        lambda: workbook(Microdata=[range(300)], Log=LOG),
        lambda: workbook(History=LOG),
        lambda: workbook(**{"Entries": LOG, "Ledger details": LOG, "History": LOG}),
        lambda: workbook(**{"Entries": LOG, "Ledger details": LOG, "Ledger history": LOG}),
        lambda: workbook(記録=LOG, 台帳の詳細=LOG, 台帳の履歴=LOG),
        lambda: workbook(記録=LOG, 台帳の詳細=LOG, 履歴=LOG),
    ],
)
def test_only_the_table_matters(make):
    assert total(make()) == Fraction("0.75")


def test_a_table_keeps_its_place_in_the_sheet():
    (sheet,) = sheets(workbook(Log=[[], [], [None, None, "ε"], [None, None, 1]]))
    assert [(row.number, row[2]) for row in sheet.rows] == [(3, "ε"), (4, "1")]


def test_a_chart_sheet_is_passed_over():
    with Workbook(file := io.BytesIO()) as book:
        book.add_worksheet("Log").write_column("A1", ["ε", 0.5])
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Log!$A$2:$A$2"})
        book.add_chartsheet("Chart").set_chart(chart)
    assert [sheet.title for sheet in sheets(file.getvalue())] == ["Log"]


def test_two_sheets_may_hold_releases():
    assert [sheet.title for sheet in likely_sheets(sheets(workbook(A=LOG, B=[["x"]], C=LOG)))] == ["A", "C"]


def test_only_a_number_that_is_a_fraction_to_all_its_digits_is_read_as_one():
    cells = [1 / 3, 4 / 21, 1 / 365, 0.3333333333, "0.333333333333333", 0.123456789012345]
    entries = read(workbook(Log=[["ε", "count"], *([cell, 1] for cell in cells)])).entries
    expected = ["1/3", "4/21", "1/365", "0.3333333333", "0.333333333333333", "0.123456789012345"]
    assert [entry.epsilon for entry in entries] == list(map(Fraction, expected))


def test_a_merged_cell_holds_for_its_filled_rows():
    rows = [["名称", "ε", "状態"], ["A", 1, "予定"], ["B", 2], [], ["C", 4, "済"]]
    assert total(merged(rows, "C2:C4"), states=["planned"]) == 3
    assert objections(merged([["名称", "ε"], ["A", 1], ["B"]], "B2:B3")) == ["shared_epsilon"]


def test_a_header_of_two_tiers():
    rows = [["名称", "ε", None, "回数"], [None, "1回あたり", "合計"], ["A", 0.5, 2, 4]]
    assert total(merged(rows, "A1:A2", "B1:C1", "D1:D2")) == 2


def test_a_short_western_file_keeps_its_accents():
    (sheet,) = sheets((CASES / "short-cp1252.csv").read_bytes())
    assert [row[0] for row in sheet.rows] == ["Label", "Población", "Zählung"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932", "euc-jp"])
def test_one_japanese_label_far_down_settles_the_encoding(encoding):
    text = "label,epsilon\n" + "A long label in plain ASCII,1\n" * 9_000 + "所得の集計,1\n"
    (sheet,) = sheets(text.encode(encoding))
    assert (sheet.rows[0][0], sheet.rows[-1][0]) == ("label", "所得の集計")
    assert sheet.encoding == encoding.removesuffix("-sig")


def test_a_stray_cell_is_named_and_the_table_is_read(visitor):
    preview = upload(new_ledger(visitor), (CASES / "far-column.xlsx").read_bytes())
    assert "were not read: IQ1." in preview.text("main")
    assert preview.figures["releasedEpsilon"] == "0.1"


def test_formulas_stored_as_zero_are_pointed_out():
    data = (CASES / "formulas-stored-as-zero.xlsx").read_bytes()
    (sheet,) = sheets(data)
    assert [row.number for row in sheet.rows if row[1] == "=…"] == [3, 4]
    assert objections(data) == ["uncalculated"]


def test_a_delta_stored_as_zero_passes_only_once_it_is_calculated():
    file = io.BytesIO()
    with Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["label", "epsilon", "delta"])
        sheet.write_row("A2", ["A", 0.5, "=1-1"])
    assert objections(file.getvalue()) == ["uncalculated"]

    calculated = altered(file.getvalue(), b' fullCalcOnLoad="1"', b"", part="xl/workbook.xml")
    assert total(calculated) == Fraction("0.5")


def test_the_user_can_choose_the_separator():
    (sheet,) = sheets("label,ε|x\nA,1|2", separator="bar")
    assert [row.cells for row in sheet.rows] == [("label,ε", "x"), ("A,1", "2")]


def test_a_separator_that_finds_no_table_is_passed_over():
    (sheet,) = sheets('label,ε\n"A",1', separator="bar")
    assert sheet.delimiter == ","
