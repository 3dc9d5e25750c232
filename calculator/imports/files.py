"""An uploaded file to its sheets."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from calculator.domain.amounts import parse_epsilon
from calculator.domain.entries import Entry, State
from calculator.domain.limits import UPLOAD_BYTES
from calculator.domain.refusals import Refusal
from calculator.imports.formats import workbook
from calculator.imports.formats.delimited import read_text
from calculator.imports.formats.sheets import Flaw, Row, Sheet, Unreadable
from calculator.imports.reading.layout import find_header, known_names, likely_sheets
from calculator.imports.reading.words import is_number

_OTHER_PERIODS = {"ε spent in other periods", "ほかの期間の使用済みε"}  # As an export labels that row.


def prepare(file: bytes) -> tuple[bytes, bool]:
    """What to keep until the import is confirmed, and whether that is a workbook's cells.

    Text stays as it came, since the user may change its encoding.
    """
    if len(file) > UPLOAD_BYTES:
        raise Unreadable(Flaw.FILE_TOO_LARGE)
    if file.startswith(workbook.SIGNATURES):
        return workbook.extract(file), True
    return file, False


def read_sheets(
    data: bytes, is_workbook: bool, encoding: str | None = None, separator: str | None = None
) -> list[Sheet]:
    """Refuses a file in which no choice could find an entry. A choice that finds none is passed over."""
    if separator:
        with suppress(Unreadable):
            return _read_sheets(data, is_workbook, encoding, separator)
    return _read_sheets(data, is_workbook, encoding, None)


def _read_sheets(data: bytes, is_workbook: bool, encoding: str | None, separator: str | None) -> list[Sheet]:
    sheets = workbook.load(data) if is_workbook else [read_text(data, encoding, separator, _fit)]
    if any(_may_hold_entries(sheet.rows) for sheet in likely_sheets(sheets)):
        return [_with_other_periods_set_apart(sheet) for sheet in sheets]
    if any(sheet.is_too_large for sheet in sheets):
        raise Unreadable(Flaw.SHEET_TOO_LARGE)
    raise Unreadable(Flaw.NO_ENTRIES)


def _with_other_periods_set_apart(sheet: Sheet) -> Sheet:
    """Each export of a ledger repeats the amount, so several such rows do not add up."""
    rows, amounts = [], []
    for row in sheet.rows:
        if amount := _other_periods(row):
            amounts.append(amount)
        else:
            rows.append(row)
    return replace(sheet, rows=rows, other_periods=max(amounts, key=lambda each: each.epsilon, default=None))


def _other_periods(row: Row) -> Entry | None:
    """That row has only its label and an ε. An exported entry of the same label has a count and a state too."""
    if _OTHER_PERIODS.isdisjoint(row.cells) or len(row.values) != 2:
        return None
    label, amount = row.values
    try:
        return Entry(label, parse_epsilon(amount.removeprefix("'")), 1, State.RELEASED)
    except Refusal:
        return None  # It stays among the rows, where the preview points it out.


def _may_hold_entries(rows: Sequence[Row]) -> bool:
    header = find_header(rows)
    if header and known_names(header):
        return header is not rows[-1]
    return _has_numbers(rows)


def _has_numbers(rows: Sequence[Row]) -> bool:
    return any(is_number(cell) for row in rows[:1000] for cell in row.values)


def _fit(rows: Sequence[Row]) -> tuple[int, ...]:
    """Whether a separator reveals numbers, then known columns, then any, and whether rows keep to them."""
    if not rows:
        return ()
    top = find_header(rows) or rows[0]
    is_aligned = all(len(row.cells) <= len(top.cells) for row in rows)
    return _has_numbers(rows), known_names(top), len(top.values), is_aligned
