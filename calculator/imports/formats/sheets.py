"""What every format is read into: numbered rows of text, within limits."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from calculator.domain.limits import UPLOAD_BYTES, UPLOAD_ROWS

FILLED_ROWS = UPLOAD_ROWS + 1_000  # Room for titles, the header and totals.
COLUMNS = 200
CELLS = 600_000
LAST_ROW = 2**20  # As in Excel.

UNCALCULATED = "=…"  # Stands for a formula with no stored value.
FROM_DIGITS = "≈"  # Precedes a fraction of which the cell held only the digits.


class Flaw(StrEnum):
    FILE_TOO_LARGE = auto()
    SHEET_TOO_LARGE = auto()
    NOT_A_TABLE = auto()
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
    encoding: str = ""  # The rest is for text files.
    delimiter: str = ""
    joined: Container[int] = ()  # Rows in which two stray quotation marks may enclose another.


def filled_rows(records: Iterable[Sequence[str]]) -> list[Row]:
    """Skips empty rows, and stops as soon as a limit is passed."""
    rows: list[Row] = []
    width = characters = 0
    for number, record in enumerate(records, 1):
        if any(record[COLUMNS:]) or number > LAST_ROW:
            raise Unreadable(Flaw.SHEET_TOO_LARGE)
        cells = list(map(str.strip, record[:COLUMNS]))
        if any(cells):
            while not cells[-1]:
                cells.pop()
            rows.append(Row(number, tuple(cells)))
            width, characters = max(width, len(cells)), characters + sum(map(len, cells))
            if len(rows) > FILLED_ROWS or len(rows) * width > CELLS or characters > UPLOAD_BYTES:
                raise Unreadable(Flaw.SHEET_TOO_LARGE)
    return rows
