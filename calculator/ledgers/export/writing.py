"""Rows to CSV or .xlsx, so that no text runs as a formula and no number loses a digit."""

import codecs
import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from tempfile import TemporaryDirectory
from typing import IO, Any

from calculator.domain.notation import field_text
from calculator.ledgers.export.conventions import CELL_START, DIGITS, FORMULA, fraction_behind


@dataclass(frozen=True, slots=True)
class Heading:
    """A cell at the top of a column, which also lays that column out."""

    title: str
    width: int
    is_text: bool = False  # So that a 1/3 typed there later does not become a date.


Cell = Heading | str | int | Fraction | date | None
Rows = Iterable[Sequence[Cell]]

USUAL_WIDTH = 28
_UNGUARDED = re.compile(f"{CELL_START}(?={FORMULA.pattern})")
# A workbook reads _x0041_ as A, unless it is cut into runs. XlsxWriter's own escape misses _x0041_x0042_.
_INSIDE_ESCAPE = re.compile("(?<=_x)(?=[0-9A-Fa-f]{4}_)")


def write_csv(file: IO[bytes], rows: Rows) -> None:
    csv.writer(codecs.getwriter("utf-8-sig")(file)).writerows(map(_csv_cell, row) for row in rows)


def write_xlsx(file: IO[bytes], sheets: Mapping[str, Rows], *, in_memory: bool = False) -> None:
    """It is a little faster `in_memory`, which only a short workbook can afford."""
    from xlsxwriter import Workbook  # Imported late, to keep it out of start-up.

    # Rows wait in files of XlsxWriter's, which a failure must not leave behind.
    with (
        TemporaryDirectory() as folder,
        Workbook(file, {"constant_memory": not in_memory, "tmpdir": folder}) as book,
    ):
        for title, rows in sheets.items():
            _fill(book, book.add_worksheet(title), rows)


def _fill(book: Any, sheet: Any, rows: Rows) -> None:
    day, general = book.add_format({"num_format": "yyyy-mm-dd"}), book.add_format()
    text, guarded = book.add_format({"num_format": "@"}), book.add_format({"quote_prefix": True})
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, 1, USUAL_WIDTH)
    for row, cells in enumerate(rows):
        for column, value in enumerate(cells):
            if value is None or value == "":
                continue
            if isinstance(value, str):
                style = guarded if FORMULA.match(value) else None
                if "_x" in value and _INSIDE_ESCAPE.search(value):  # The first test is far quicker.
                    runs = _INSIDE_ESCAPE.split(value)
                    sheet.write_rich_string(row, column, general, *runs, style or general)
                else:
                    sheet.write_string(row, column, value, style)
            elif isinstance(value, int):  # A count or an entry's number, and never too long.
                sheet.write_number(row, column, value)
            elif isinstance(value, Heading):
                sheet.set_column(column, column, value.width, text if value.is_text else None)
                sheet.write_string(row, column, value.title)
            elif isinstance(value, date):
                sheet.write_datetime(row, column, value, day)
            elif isinstance(exact := _exact(*value.as_integer_ratio()), Decimal):
                sheet.write_number(row, column, exact, general)
            else:
                sheet.write_string(row, column, exact, text)


def _csv_cell(value: Cell) -> Cell:
    if isinstance(value, str):
        return _UNGUARDED.sub("'", value)
    if isinstance(value, Heading):
        return value.title
    if not isinstance(value, Fraction):
        return value
    exact = _exact(*value.as_integer_ratio())
    # Unmarked, a spreadsheet would turn 1/3 into a date and cut a long decimal short.
    return f"{exact:f}" if isinstance(exact, Decimal) else f"'{exact}"


@lru_cache(maxsize=1_000)
def _exact(numerator: int, denominator: int) -> Decimal | str:
    """A number where a spreadsheet would keep it, show it whole, and not take it for a fraction."""
    text = field_text(Fraction(numerator, denominator))
    digits = text.removeprefix("-").replace(".", "").strip("0") or "0"
    fits = len(text) <= 20 and digits.isdigit() and len(digits) <= DIGITS
    return Decimal(text) if fits and not fraction_behind(Decimal(text)) else text
