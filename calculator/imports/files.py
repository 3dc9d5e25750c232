"""An uploaded file to its sheets."""

from collections.abc import Sequence

from calculator.domain.limits import UPLOAD_BYTES
from calculator.imports.formats import workbook
from calculator.imports.formats.delimited import read_text
from calculator.imports.formats.sheets import Flaw, Row, Sheet, Unreadable
from calculator.imports.reading.layout import find_header, known_names, likely_sheets
from calculator.imports.reading.words import is_number


def prepare(file: bytes) -> tuple[bytes, bool]:
    """What to keep until the import is confirmed, and whether that is a workbook's cells.

    Text stays as it came, since the user may change its encoding.
    """
    if len(file) > UPLOAD_BYTES:
        raise Unreadable(Flaw.FILE_TOO_LARGE)
    is_workbook = file.startswith(workbook.SIGNATURES)
    return workbook.extract(file) if is_workbook else file, is_workbook


def read_sheets(data: bytes, is_workbook: bool, encoding: str | None = None) -> list[Sheet]:
    """Refuses a file in which no choice of the user's could find an entry."""
    sheets = workbook.load(data) if is_workbook else [read_text(data, encoding, _fit)]
    if not any(_may_hold_entries(sheet.rows) for sheet in likely_sheets(sheets)):
        raise Unreadable(
            Flaw.SHEET_TOO_LARGE if any(sheet.is_too_large for sheet in sheets) else Flaw.NO_ENTRIES
        )
    return sheets


def _may_hold_entries(rows: Sequence[Row]) -> bool:
    header = find_header(rows)
    if header and known_names(header):
        return header is not rows[-1]
    return any(is_number(cell) for row in rows[:1000] for cell in row.values)


def _fit(rows: Sequence[Row]) -> tuple[int, ...]:
    """How many known columns a delimiter reveals, then how many at all, then whether the rows keep to them."""
    if not rows:
        return ()
    top = find_header(rows) or rows[0]
    return known_names(top), len(top.values), all(len(row.cells) <= len(top.cells) for row in rows)
