"""What every format is read into: numbered rows of text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..domain import limits
from ..domain.amounts import parse_number
from ..domain.refusals import Cause, Refusal

UNCALCULATED = "\0"  # Stands for a formula with no stored value. No file's own text can hold it.
HEAD_ROWS = 50  # How far down a header is looked for.

# Text that a spreadsheet would run as a formula, after any apostrophes that already guard it.
FORMULA = re.compile("'*[=+\\-@＝＋－＠\t\r]")
# Where Excel's locale splits CSV at semicolons, a cell may also start after one.
CELL_START = "(?:^|(?<=;))"


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    cells: list[str]  # Stripped, and ending with a value.

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def values(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def excerpt(self) -> str:
        text = " | ".join(self.values).replace(UNCALCULATED, "=…")
        return text if len(text) <= 60 else f"{text[:59]}…"


Sheets = dict[str, list[Row]]  # By title.


def filled_rows(rows: Iterable[list[str]]) -> Iterator[Row]:
    """Skips empty rows, and stops as soon as a limit is passed."""
    filled = cells_read = 0
    for number, cells in enumerate(rows, 1):
        cells_read += len(cells)
        if number > limits.SHEET_ROWS or cells_read > limits.SHEET_CELLS:
            raise sheet_too_large()
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        filled += bool(cells)
        if filled > limits.FILLED_ROWS:
            raise too_many_rows()
        if len(cells) > limits.SHEET_COLUMNS:
            raise sheet_too_large()
        if cells:
            yield Row(number, cells)


def too_many_rows() -> Refusal:
    return Refusal(Cause.TOO_MANY_ROWS, limit=limits.FILLED_ROWS, entries=limits.ENTRIES)


def sheet_too_large() -> Refusal:
    return Refusal(
        Cause.SHEET_TOO_LARGE, rows=limits.SHEET_ROWS, columns=limits.SHEET_COLUMNS, cells=limits.SHEET_CELLS
    )


def is_number(cell: str) -> bool:
    try:
        parse_number(cell)
    except Refusal as refusal:
        return refusal.cause is Cause.AMBIGUOUS_NUMBER
    return True
