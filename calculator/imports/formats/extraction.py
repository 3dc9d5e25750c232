"""The child process: a workbook on standard input, and its cells as JSON on standard output.

Every upload waits for it to start, so it imports little.
"""

import io
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal

import python_calamine as calamine

from calculator.domain.limits import MEGABYTE
from calculator.imports.formats.formulas import mark_uncalculated
from calculator.imports.formats.sheets import FROM_DIGITS, Row, Unreadable, filled_rows
from calculator.ledgers.export.conventions import DIGITS, FRACTION_DIGITS, fraction_behind

MEMORY = 512 * MEGABYTE
EXTRACTED_BYTES = 20 * MEGABYTE
EXIT_TOO_LARGE, EXIT_DAMAGED = 1, 3

# An export's details sheet, and the others beside its entries. Up to 0.2.0 its history had the shorter name.
# By itself, "History" may well be someone's list of releases.
_ANNEXES = {
    "Ledger details": ["Ledger history", "History", "Ledger results"],
    "台帳の詳細": ["台帳の履歴", "履歴", "台帳の結果"],
}
_ANNEX = b'{"rows": [], "stray_cells": [], "is_annex": true}'
_TOO_LARGE = b"null"

MergedRange = tuple[tuple[int, int], tuple[int, int]]  # The row and column of two corners, from 0.


def _extract(data: bytes) -> bytes:
    book = calamine.load_workbook(io.BytesIO(mark_uncalculated(data)))
    members = []
    room = EXTRACTED_BYTES
    annexes = _annexes_of(book)
    for title in _worksheet_titles(book):
        content = _ANNEX if title in annexes else _sheet_json(book, title)
        if len(content) > room:
            content = _TOO_LARGE
        member = json.dumps(title).encode() + b":" + content
        members.append(member)
        room -= len(member)
    return b"{" + b",".join(members) + b"}"


def _annexes_of(book: calamine.CalamineWorkbook) -> list[str]:
    annexes = []
    for details, others in _ANNEXES.items():
        if details in book.sheet_names:
            annexes += [details, *others]
    return annexes


def _worksheet_titles(book: calamine.CalamineWorkbook) -> list[str]:
    return [sheet.name for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]


def _sheet_json(book: calamine.CalamineWorkbook, title: str) -> bytes:
    try:
        sheet, merged_ranges = _open_sheet(book, title)
        rows, stray_cells = filled_rows(_records(sheet))
    except (Unreadable, calamine.CalamineError):  # Also raised past 100 million cells.
        return _TOO_LARGE
    rows = _with_merged_cells_filled(rows, merged_ranges)
    content = {"rows": [(row.number, row.cells, row.merged) for row in rows], "stray_cells": stray_cells}
    return json.dumps(content, ensure_ascii=False).encode(errors="replace")


def _open_sheet(
    book: calamine.CalamineWorkbook, title: str
) -> tuple[calamine.CalamineSheet, list[MergedRange]]:
    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
        return sheet, sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:  # In .ods.
        return book.get_sheet_by_name(title, load_merged_cells=False), []


def _records(sheet: calamine.CalamineSheet) -> Iterator[list[str]]:
    if not sheet.start:
        return
    margin = [""] * sheet.start[1]  # Calamine leaves out the empty columns on the left.
    for cells in sheet.iter_rows(preserve_errors=True):
        yield [*margin, *map(_text, cells)]


def _with_merged_cells_filled(rows: list[Row], merged_ranges: Iterable[MergedRange]) -> list[Row]:
    """A merged cell's value is repeated in each filled row that it spans."""
    by_index = {row.number - 1: row for row in rows}
    for (top, column), (bottom, _) in merged_ranges:
        if top not in by_index or not by_index[top][column]:
            continue
        value = by_index[top][column]
        for index in range(top + 1, bottom + 1):
            if index in by_index:
                by_index[index] = _with_shared_cell(by_index[index], column, value)
    return list(by_index.values())


def _with_shared_cell(row: Row, column: int, value: str) -> Row:
    before = [row[at] for at in range(column)]
    after = row.cells[column + 1 :]
    return Row(row.number, [*before, value, *after], [*row.merged, column])


def _text(value: object) -> str:
    if isinstance(value, float):
        return _number_text(value)
    if isinstance(value, calamine.CellError):
        return value.value
    return str(value)


def _number_text(number: float) -> str:
    text = f"{number:.{DIGITS}g}"  # What Excel shows; the digits beyond are binary noise.
    if len(text) < FRACTION_DIGITS:
        return text
    fraction = fraction_behind(Decimal(text))
    return f"{FROM_DIGITS}{fraction}" if fraction else text


def _limit_memory() -> None:
    with suppress(ImportError, ValueError):  # Windows has no such limit, and macOS may refuse it.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


if __name__ == "__main__":
    _limit_memory()
    try:
        sys.stdout.buffer.write(_extract(sys.stdin.buffer.read()))
    except MemoryError:
        sys.exit(EXIT_TOO_LARGE)
    except BaseException:  # A damaged file raises nearly anything, a panic of Rust's included.
        sys.exit(EXIT_DAMAGED)
