"""Rows above the header. A number there may be spending carried forward."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from calculator.domain.dates import readings
from calculator.imports.formats.sheets import Row
from calculator.imports.reading.choices import Answers
from calculator.imports.reading.columns import SheetColumn
from calculator.imports.reading.layout import Layout, correction
from calculator.imports.reading.words import BUDGET, RUNNING, SPENT, ColumnRole, folded, number_in

_BEFORE_DECIMAL = re.compile(r"(?<=[^\d.,\s:=])[\s:=]*(?=\d+\.\d+$)")
_YEAR = re.compile(r"20\d\d")
ROLES_ABOVE = ColumnRole.LABEL, ColumnRole.EPSILON, ColumnRole.DATE


def ways_to_read(row: Row, layout: Layout, answers: Answers) -> Iterator[Layout]:
    """The row as a table of its own, the likeliest way first. A title has none."""
    (as_written,) = (each for each in layout.sheet.rows[: len(layout.above)] if each.number == row.number)
    amounts = _amounts(as_written)
    if len(amounts) > 1 or (amounts and _fits_the_columns(as_written, amounts[0], layout)):
        yield replace(layout, body=[row])
    if len(amounts) == 1:
        cells = []
        for role, cell in zip(ROLES_ABOVE, (*amounts[0], ""), strict=True):
            cells.append(correction(answers, row, layout.at.get(role)) or cell)
        columns = [SheetColumn("", role) for role in ROLES_ABOVE]
        yield replace(layout, columns=columns, body=[Row(row.number, cells)])


def _fits_the_columns(row: Row, captioned: tuple[str, str], layout: Layout) -> bool:
    caption, amount = captioned
    is_in_date_column = caption and caption == row[layout.at.get(ColumnRole.DATE)] and not readings(caption)
    return amount == row[layout.at[ColumnRole.EPSILON]] and not is_in_date_column


def _amounts(row: Row) -> list[tuple[str, str]]:
    """Each number with its caption, but for a year or the budget."""
    cells = [part for cell in row.values for part in _BEFORE_DECIMAL.split(cell[:200])]
    amounts = []
    for caption, cell in pairwise(["", *cells]):
        name = folded(caption)
        is_budget = (BUDGET.search(name) or RUNNING.search(name)) and not SPENT.search(name)
        if number_in(cell) and not _YEAR.fullmatch(cell) and not is_budget:
            amounts.append((caption.rstrip("："), cell))
    return amounts
