import csv
import io
from datetime import date
from fractions import Fraction
from functools import partial

import pytest
from openpyxl import load_workbook
from python_calamine import CalamineWorkbook

from calculator.ledgers.export.writing import write_csv, write_xlsx

DANGEROUS = ["=1+1", "+1", "-1", "@SUM(A1)", "＝1", "＋1", "－1", "＠a", "'=1"]
NUMBERS = list(map(Fraction, ["0.07", "-0.5", "0", "1e-7", "1/3", "0.1234567890123456", "0.333333333333333"]))


def written(write, content):
    file = io.BytesIO()
    write(file, content)
    file.seek(0)
    return file


def test_csv_guards_formulas_and_numbers_that_a_spreadsheet_would_change():
    rows = [DANGEROUS, NUMBERS, ["a;=1", None, date(2026, 4, 1), 4]]
    content = written(write_csv, iter(rows)).read()
    assert content.count(b"\xef\xbb\xbf") == 1
    assert list(csv.reader(io.StringIO(content.decode("utf-8-sig")))) == [
        [f"'{text}" for text in DANGEROUS],
        ["0.07", "-0.5", "0", "0.0000001", "'1/3", "'0.1234567890123456", "'0.333333333333333"],
        ["a;'=1", "", "2026-04-01", "4"],
    ]


def test_a_workbook_holds_no_formula_and_numbers_only_where_they_are_exact():
    sheets = {"Text": iter([DANGEROUS]), "Numbers": iter([[*NUMBERS, 4]])}
    texts, numbers = load_workbook(written(write_xlsx, sheets))
    assert [(cell.value, cell.data_type, cell.quotePrefix) for cell in texts[1]] == [
        (text, "s", True) for text in DANGEROUS
    ]
    assert next(numbers.values) == (0.07, -0.5, 0, 1e-7, "1/3", "0.1234567890123456", "0.333333333333333", 4)


def test_text_and_dates_come_back_from_a_workbook_as_they_were():
    row = ["_x0041_", "_x0041_x0042_x0043_", "<r><t>a</t></r>", "#N/A", "{=1}", "a\n\nb", date(1901, 1, 1)]
    book = CalamineWorkbook.from_filelike(written(write_xlsx, {"Log": [row]}))
    assert book.get_sheet_by_index(0, load_merged_cells=False).to_python() == [row]


@pytest.mark.parametrize("in_memory", [False, True])
def test_a_label_that_looks_like_a_workbooks_own_markup_stays_text(in_memory):
    file = written(partial(write_xlsx, in_memory=in_memory), {"Log": [["<r>x & y</r>"]]})
    assert load_workbook(file).active["A1"].value == "<r>x & y</r>"
