"""What every format is read into: numbered rows of text, within limits."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import islice
from typing import TYPE_CHECKING

from calculator.domain.limits import UPLOAD_BYTES, UPLOAD_ROWS

if TYPE_CHECKING:  # The child process that reads a workbook starts sooner without it.
    from calculator.domain.entries import Entry

FILLED_ROWS = UPLOAD_ROWS + 1_000  # Room for titles, the header and totals.
COLUMNS = 200
STRAY_CELLS = 10  # Beyond the last column. With more, it is the table that is too wide.
CELLS = 600_000
LAST_ROW = 2**20  # As in Excel.

UNCALCULATED = "=…"  # Stands for a formula that was never calculated.
FROM_DIGITS = "≈"  # Precedes a fraction of which the cell held only the digits.


class Flaw(StrEnum):
    FILE_TOO_LARGE = auto()
    SHEET_TOO_LARGE = auto()
    NOT_A_TABLE = auto()
    WEB_PAGE = auto()
    BROKEN_QUOTE = auto()
    NO_ENTRIES = auto()
    ERROR_CELL = auto()
    UNCALCULATED = auto()
    BECAME_DATE = auto()
    DELTA = auto()


class Unreadable(Exception):
    def __init__(self, flaw: Flaw, **details: object) -> None:
        super().__init__(flaw, details)
        self.cause, self.details = flaw, details


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    cells: Sequence[str]  # Stripped, and ending with a value.
    merged: Sequence[int] = ()  # The columns whose cell is shared with the row above.

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def values(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True, eq=False)
class Sheet:
    title: str
    rows: Sequence[Row]
    is_too_large: bool = False  # And so without its rows.
    is_annex: bool = False  # Of an export, beside its entries. Its rows are not read.
    stray_cells: Sequence[str] = ()  # Such as "IQ1": too far to the right, and not read.
    # An export's row for the ε spent in other periods, which is not among `rows`.
    other_periods: "Entry | None" = None
    encoding: str = ""  # The rest is for text files.
    delimiter: str = ""
    joined: Container[int] = ()  # Rows in which two stray quotation marks may enclose another.


def filled_rows(records: Iterable[Sequence[str]]) -> tuple[list[Row], list[str]]:
    """The rows that are not empty, and the addresses of stray cells. Stops as soon as a limit is passed."""
    rows: list[Row] = []
    stray_cells: list[str] = []
    width = characters = 0
    for number, record in enumerate(records, 1):
        if len(record) > COLUMNS and any(record[COLUMNS:]):
            stray_cells += islice(_stray_cells(record, number), STRAY_CELLS + 1)
        if len(stray_cells) > STRAY_CELLS or number > LAST_ROW:
            raise Unreadable(Flaw.SHEET_TOO_LARGE)

        cells = list(map(str.strip, record[:COLUMNS]))
        if not any(cells):
            continue
        while not cells[-1]:
            cells.pop()
        rows.append(Row(number, tuple(cells)))
        width = max(width, len(cells))
        characters += sum(map(len, cells))
        if len(rows) > FILLED_ROWS or len(rows) * width > CELLS or characters > UPLOAD_BYTES:
            raise Unreadable(Flaw.SHEET_TOO_LARGE)
    return rows, stray_cells


def _stray_cells(record: Sequence[str], row_number: int) -> Iterator[str]:
    for column in range(COLUMNS, len(record)):
        if record[column].strip():
            yield f"{_column_letters(column)}{row_number}"


def _column_letters(column: int) -> str:
    """A for 0, and AA for 26."""
    letters = ""
    while column >= 0:
        letters = chr(ord("A") + column % 26) + letters
        column = column // 26 - 1
    return letters
