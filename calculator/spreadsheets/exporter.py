"""Rows to CSV or .xlsx, so that no text runs as a formula and no number loses a digit."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from fractions import Fraction
from typing import Any

from ..domain.notation import field_text
from .table import CELL_START, FORMULA

Cell = str | int | Fraction | date | None
Rows = Iterable[Sequence[Cell]]

COLUMN_WIDTHS = 14, 32, 16, 10, 14, 18, 36, 24, 14
_UNGUARDED = re.compile(f"{CELL_START}(?={FORMULA.pattern})")
_LOOKS_ESCAPED = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # A workbook reads _x0041_ as A.


def write_csv(rows: Rows) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_csv_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def write_xlsx(sheets: Mapping[str, Rows]) -> bytes:
    from openpyxl import Workbook  # Imported late, to keep it out of start-up.
    from openpyxl.cell import WriteOnlyCell

    book, file = Workbook(write_only=True), io.BytesIO()

    def cell(sheet: Any, value: Cell) -> Any:
        if isinstance(value, Fraction):
            number = WriteOnlyCell(sheet, text := field_text(value))
            if _fits_a_number_cell(text):
                number.data_type = "n"  # Written from its text, not through a float.
            else:
                number.number_format = "@"
            return number
        if not isinstance(value, str):
            return value
        value = _LOOKS_ESCAPED.sub("_x005F_", value)
        if not FORMULA.match(value) and not value.startswith("#"):
            return value or None
        guarded = WriteOnlyCell(sheet, value)
        guarded.data_type, guarded.quotePrefix = "s", True
        return guarded

    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        for letter, width in zip("ABCDEFGHI", COLUMN_WIDTHS, strict=True):
            sheet.column_dimensions[letter].width = width
        sheet.column_dimensions["C"].number_format = "@"  # So that a 1/3 typed later does not become a date.
        for row in rows:
            sheet.append([cell(sheet, value) for value in row])
    book.save(file)
    return file.getvalue()


def _csv_cell(value: Cell) -> Cell:
    if isinstance(value, str):
        return _UNGUARDED.sub("'", value)
    if not isinstance(value, Fraction):
        return value
    text = field_text(value)
    # Unmarked, a spreadsheet would turn 1/3 into a date and cut a long decimal short.
    return text if _fits_a_number_cell(text) else f"'{text}"


def _fits_a_number_cell(text: str) -> bool:
    """Spreadsheets keep 15 significant digits, and show at most 20 places."""
    return len(text) <= 20 and bool(re.fullmatch("[0-9]{1,15}", text.replace(".", "").strip("0")))
