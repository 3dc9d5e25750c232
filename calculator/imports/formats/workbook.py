"""A workbook's sheets, read by a child process that is given only so much time and memory."""

import io
import json
import re
import subprocess
import sys
import zipfile
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import python_calamine as calamine

from calculator.domain.limits import MEGABYTE
from calculator.imports.formats.sheets import (
    FROM_DIGITS,
    UNCALCULATED,
    Flaw,
    Row,
    Sheet,
    Unreadable,
    filled_rows,
)
from calculator.ledgers.export.conventions import DIGITS, fraction_behind

SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # Zip, and the container of .xls.
SECONDS, MEMORY, EXTRACTED_BYTES = 10, 512 * MEGABYTE, 20 * MEGABYTE
_DAMAGED = 3  # The child's exit status.
# An export's other sheets. By itself, "History" may well be someone's list of releases.
_ANNEXES = {"Ledger details": "History", "台帳の詳細": "履歴"}
# The type "str" marks a formula whose stored value is empty text.
_BARE_FORMULA = re.compile(
    rb'<((?:\w+:)?)c(?![^<>]*t="str")(?:[^<>]*?( r="\w+"))?[^<>]*>\s*<\1f\b[^<>]*(?:/>|>[^<]*</\1f>)'
    rb"\s*(?:<\1v\s*/>|<\1v></\1v>)?\s*</\1c>"
)
_FORMULA_TAG = re.compile(rb"f(?<=[<:]f)[ >]")
_MARKED = rb'<\1c\2 t="str"><\1v>' + UNCALCULATED.encode() + rb"</\1v></\1c>"


def extract(data: bytes) -> bytes:
    """The cells, as JSON."""
    command, folder = [sys.executable, "-m", __name__], Path(__file__).parents[3]
    with suppress(subprocess.TimeoutExpired):
        child = subprocess.run(command, input=data, capture_output=True, timeout=SECONDS, cwd=folder)
        if child.returncode == _DAMAGED:
            raise Unreadable(Flaw.NOT_A_TABLE)
        if not child.returncode:
            return child.stdout
    raise Unreadable(Flaw.SHEET_TOO_LARGE)


def load(extracted: bytes) -> list[Sheet]:
    sheets = json.loads(extracted).items()
    return [Sheet(title, [Row(*row) for row in rows or ()], rows is None) for title, rows in sheets]


def _extract_here(data: bytes) -> bytes:
    book = calamine.load_workbook(io.BytesIO(_mark_bare_formulas(data)))
    annexes = {title for pair in _ANNEXES.items() if pair[0] in book.sheet_names for title in pair}
    sheets, room = [], EXTRACTED_BYTES
    titles = [each.name for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    for title in (title for title in titles if title not in annexes):
        cells = b"null"
        with suppress(Unreadable, calamine.CalamineError):  # Also raised past 100 million cells.
            rows = [(row.number, row.cells, row.merged) for row in _rows(book, title)]
            cells = json.dumps(rows, ensure_ascii=False).encode(errors="replace")
        sheets.append(json.dumps(title).encode() + b":" + (cells if len(cells) <= room else b"null"))
        room -= len(sheets[-1])
    return b"{" + b",".join(sheets) + b"}"


def _mark_bare_formulas(data: bytes) -> bytes:
    """Calamine reads a formula with no stored value as an empty cell, so each is given a value."""
    if not data.startswith(b"PK"):
        return data
    source, copy = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    sheets = (source.read(name) for name in source.namelist() if "sheet" in name)
    if not any(map(_FORMULA_TAG.search, sheets)):
        return data
    with zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, _BARE_FORMULA.sub(_MARKED, part) if name.endswith(".xml") else part)
    return copy.getvalue()


def _rows(book: calamine.CalamineWorkbook, title: str) -> list[Row]:
    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
        ranges = sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:
        sheet, ranges = book.get_sheet_by_name(title, load_merged_cells=False), []
    if not sheet.start:
        return []
    margin = [""] * sheet.start[1]
    records = ([*margin, *map(_text, cells)] for cells in sheet.iter_rows(preserve_errors=True))
    rows = {row.number: row for row in filled_rows(records)}
    for (top, column), (bottom, _) in ranges:
        value = rows[top + 1][column] if top + 1 in rows else ""
        for row in filter(None, map(rows.get, range(top + 2, bottom + 2) if value else ())):
            cells = [*(row[at] for at in range(column)), value, *row.cells[column + 1 :]]
            rows[row.number] = Row(row.number, cells, [*row.merged, column])
    return list(rows.values())


def _text(value: object) -> str:
    if isinstance(value, float):
        text = f"{value:.{DIGITS}g}"  # What Excel shows; the digits beyond are binary noise.
        fraction = fraction_behind(Decimal(text))
        return f"{FROM_DIGITS}{fraction}" if fraction else text
    return value.value if isinstance(value, calamine.CellError) else str(value)


if __name__ == "__main__":
    with suppress(ImportError, ValueError):  # Windows has no such limit, and macOS may refuse it.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    try:
        sys.stdout.buffer.write(_extract_here(sys.stdin.buffer.read()))
    except BaseException as error:  # A damaged file raises nearly anything, a panic of Rust's included.
        sys.exit(1 if isinstance(error, MemoryError) else _DAMAGED)
