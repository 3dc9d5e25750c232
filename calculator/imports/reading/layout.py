"""Where the entries are: which sheet, which header, and what each column holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from calculator.domain.dates import readings
from calculator.imports.formats.sheets import Row, Sheet
from calculator.imports.reading.choices import Answers
from calculator.imports.reading.columns import SheetColumn, read_columns
from calculator.imports.reading.words import (
    STATE_BY_WORD,
    ColumnRole,
    is_number,
    key,
    may_name_epsilon,
    named_role,
)

HEAD_ROWS = 50  # How far down a header is looked for.
CORRECTION_CHARACTERS = 200


@dataclass(frozen=True)
class Layout:
    sheet: Sheet
    header: Row | None
    columns: Sequence[SheetColumn]
    above: Sequence[Row]
    body: Sequence[Row]

    @cached_property
    def at(self) -> dict[ColumnRole, int]:
        return {column.role: index for index, column in enumerate(self.columns)}

    @cached_property
    def is_export(self) -> bool:
        """Then it holds entries alone, whatever their labels say."""
        return ColumnRole.VOID_REASON in self.at and all(self.cells(ColumnRole.STATE))

    def repeats_header(self, row: Row) -> bool:
        return self.header is not None and row.cells == self.header.cells

    def title(self, role: ColumnRole) -> str:
        return self.columns[self.at[role]].title if role in self.at else ""

    def cells(self, role: ColumnRole) -> list[str]:
        at = self.at.get(role)
        return [""] * len(self.body) if at is None else [row[at] for row in self.body]


def likely_sheets(sheets: Sequence[Sheet]) -> list[Sheet]:
    filled = [sheet for sheet in sheets if sheet.rows]
    headed = [sheet for sheet in filled if _has_epsilon_header(sheet)]
    if headed or any(sheet.is_too_large for sheet in sheets):
        return headed
    return filled


def _has_epsilon_header(sheet: Sheet) -> bool:
    header = find_header(sheet.rows)
    return header is not None and names_epsilon(header)


def lay_out(sheet: Sheet, answers: Answers) -> Layout:
    rows = sheet.rows
    header = _chosen_header(rows, answers.get("header", ""))
    start = rows.index(header) + 1 if header else 0
    above, body = rows[: max(start - 1, 0)], rows[start:]
    titles = [header[at] if header else "" for at in range(max(len(row.cells) for row in rows))]
    if header and body and _is_lower_tier(body[0], header):
        titles = _joined_titles(header, body[0], len(titles))
        body = body[1:]
    elif header and above and _is_upper_tier(above[-1], header):
        titles = _joined_titles(above[-1], header, len(titles))
    columns = read_columns(titles, body, answers)
    return Layout(
        sheet,
        header,
        columns,
        _corrected(above, len(columns), answers),
        _corrected(body, len(columns), answers),
    )


def _chosen_header(rows: Sequence[Row], answer: str) -> Row | None:
    """The row that the user named, or else the likeliest."""
    if answer == "none":
        return None
    for row in rows[:HEAD_ROWS]:
        if str(row.number) == answer:
            return row
    return find_header(rows)


def correction_key(row: Row, column: int) -> str:
    return f"cell-{row.number}_{column}"


def correction(answers: Answers, row: Row, column: int | None) -> str:
    if column is None:
        return ""
    return answers.get(correction_key(row, column), "")[:CORRECTION_CHARACTERS].strip()


def _corrected(rows: Sequence[Row], width: int, answers: Answers) -> Sequence[Row]:
    named = {name.partition("_")[0] for name in answers if name.startswith("cell-")}
    if not named:
        return rows
    corrected = list(rows)
    for index, row in enumerate(rows):
        if f"cell-{row.number}" in named:
            cells = [correction(answers, row, at) or row[at] for at in range(width)]
            while not cells[-1]:
                cells.pop()
            corrected[index] = replace(row, cells=tuple(cells))
    return corrected


def _holds_only_names(row: Row) -> bool:
    return not any(is_number(cell) or readings(cell) for cell in row.values)


def _is_lower_tier(row: Row, header: Row) -> bool:
    if not _holds_only_names(row):
        return False
    if row.merged:
        return True
    # Text and .ods keep nothing of a merged cell but the blanks beside and below it.
    below_blanks = [cell for at, cell in enumerate(row.cells) if not header[at]]
    return not row[0] and any(named_role(cell) or key(cell) in STATE_BY_WORD for cell in below_blanks)


def _is_upper_tier(row: Row, header: Row) -> bool:
    if row.number != header.number - 1 or len(row.values) < 2 or not _holds_only_names(row):
        return False
    return any(named_role(cell) for at, cell in enumerate(row.cells) if not header[at])


def _joined_titles(upper: Row, lower: Row, width: int) -> list[str]:
    titles = []
    for at in range(width):
        top, bottom = upper[at], lower[at]
        if not top and at and key(bottom) in STATE_BY_WORD:  # 予定 shares the title over 実績.
            top = upper[at - 1]
        if not top or not bottom or top == bottom:
            titles.append(top or bottom)
        elif named_role(bottom) and not named_role(top):
            titles.append(bottom)
        else:
            titles.append(f"{top} ({bottom})")
    return titles


def find_header(rows: Sequence[Row]) -> Row | None:
    """The row that names the ε and the most other columns, else the one just above the first numbers."""
    head = rows[:HEAD_ROWS]
    numeric = [row.number for row in head if any(map(is_number, row.values))]
    # A row with a number needs a second name, since a release may well be called "Count".
    named = [row for row in head if known_names(row) > (row.number in numeric)]
    best = max(named, key=lambda row: _merit(row, max(numeric, default=0)), default=None)
    above_numbers = list(takewhile(lambda row: row.number not in numeric, head))
    if not numeric:
        return best or next(iter(head), None)
    if best and _is_convincing(best, above_numbers, numeric[-1]):
        return best
    return above_numbers[-1] if above_numbers else None


def _heads_epsilon(row: Row, last_numeric: int) -> bool:
    return len(row.values) > 1 and names_epsilon(row) and row.number < last_numeric


def _merit(row: Row, last_numeric: int) -> tuple[bool, int, int, int]:
    heads_epsilon = _heads_epsilon(row, last_numeric)
    brevity = 0 if heads_epsilon else -len("".join(row.cells))  # A lone name, rather than a title.
    return heads_epsilon, known_names(row), len(row.values), brevity


def _is_convincing(row: Row, above_numbers: list[Row], last_numeric: int) -> bool:
    if len(row.values) == 1 and any(len(other.values) > 1 for other in above_numbers):
        return False  # It is a title.
    return _heads_epsilon(row, last_numeric) or known_names(row) > 1 or row in above_numbers


def known_names(row: Row) -> int:
    return len(set(map(named_role, row.values)) - {None, ColumnRole.UNUSED})


def names_epsilon(row: Row) -> bool:
    return any(named_role(name) is ColumnRole.EPSILON or may_name_epsilon(name) for name in row.values)
