"""Where the entries are: which sheet, which header, and what each column holds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from calculator.domain.dates import readings
from calculator.imports.formats.sheets import Row, Sheet
from calculator.imports.reading.choices import Answers
from calculator.imports.reading.words import (
    STATE_BY_WORD,
    ColumnRole,
    folded,
    is_blank,
    is_number,
    key,
    may_name_epsilon,
    named_role,
)

HEAD_ROWS = 50  # How far down a header is looked for.
_SAMPLE_CELLS = 200
REPEATABLE = ColumnRole.DELTA, ColumnRole.UNUSED
_PICKS = {role.value: role for role in ColumnRole}
_WHOLE_NUMBER = re.compile(
    r"[x×]?\s*[1-9][\d, ]*(\.0+)?|\D{0,3}\d+\s*([回件x×]|(time|run|release)s?)(?!\w).{0,9}"
)
_ASKS_STATE = re.compile(r"status|(published|released|planned|done)\W*$|状況|状態|済み?\W*$|有無")


@dataclass(frozen=True, slots=True)
class Column:
    title: str
    role: ColumnRole
    may_be: ColumnRole | None = None  # If so, the user is asked.


@dataclass(frozen=True)
class Layout:
    sheet: Sheet
    header: Row | None
    columns: Sequence[Column]
    above: Sequence[Row]
    body: Sequence[Row]

    @cached_property
    def at(self) -> dict[ColumnRole, int]:
        return {column.role: index for index, column in enumerate(self.columns)}

    def repeats_header(self, row: Row) -> bool:
        return self.header is not None and row.cells == self.header.cells

    def title(self, role: ColumnRole) -> str:
        return self.columns[self.at[role]].title if role in self.at else ""

    def cells(self, role: ColumnRole) -> list[str]:
        at = self.at.get(role)
        return [""] * len(self.body) if at is None else [row[at] for row in self.body]


def likely_sheets(sheets: Sequence[Sheet]) -> list[Sheet]:
    filled = [sheet for sheet in sheets if sheet.rows]
    headed = [sheet for sheet in filled if (top := find_header(sheet.rows)) and names_epsilon(top)]
    return headed or ([] if any(sheet.is_too_large for sheet in sheets) else filled)


def lay_out(sheet: Sheet, answers: Answers) -> Layout:
    rows = sheet.rows
    offered = {"none": None} | {str(row.number): row for row in rows[:HEAD_ROWS]}
    header = offered[chosen] if (chosen := answers.get("header", "")) in offered else find_header(rows)
    start = rows.index(header) + 1 if header else 0
    above, body = rows[: max(start - 1, 0)], rows[start:]
    titles = [header[at] if header else "" for at in range(max(len(row.cells) for row in rows))]
    if header and body and body[0].merged and not any(map(is_number, body[0].cells)):  # A second tier.
        lower, body = body[0], body[1:]
        titles = [top if lower[at] in ("", top) else f"{top} ({lower[at]})" for at, top in enumerate(titles)]
    return Layout(sheet, header, _columns(titles, body, answers), above, body)


def find_header(rows: Sequence[Row]) -> Row | None:
    """The row that names the ε and the most other columns, else the one just above the first numbers."""
    head = rows[:HEAD_ROWS]
    numeric = [row.number for row in head if any(map(is_number, row.values))]
    above_numbers = [row for row in head if numeric and row.number < numeric[0]]

    def merit(row: Row) -> tuple[bool, int, int, int]:
        heads_epsilon = len(row.values) > 1 and names_epsilon(row) and row.number < max(numeric, default=0)
        brevity = 0 if heads_epsilon else -len("".join(row.cells))  # A lone name, rather than a title.
        return heads_epsilon, known_names(row), len(row.values), brevity

    named = [row for row in head if known_names(row) > (row.number in numeric)]
    if best := max(named, key=merit, default=None):
        is_title = len(best.values) == 1 and any(len(row.values) > 1 for row in above_numbers)
        if not is_title and (merit(best)[0] or known_names(best) > 1 or not numeric or best in above_numbers):
            return best
    if not numeric:
        return head[0] if head else None
    return above_numbers[-1] if above_numbers else None


def known_names(row: Row) -> int:
    return len(set(map(named_role, row.values)) - {None, ColumnRole.UNUSED})


def names_epsilon(row: Row) -> bool:
    return any(named_role(name) is ColumnRole.EPSILON or may_name_epsilon(name) for name in row.values)


def _columns(titles: list[str], body: Sequence[Row], answers: Answers) -> list[Column]:
    """The user's pick, else what its name says, else what its cells suggest."""
    picks = [_PICKS.get(answers.get(f"column-{at}", "")) for at in range(len(titles))]
    picked = set(picks) - {None, *REPEATABLE}
    named = [ColumnRole.UNUSED if role in picked else role for role in map(named_role, titles)]
    roles = [pick or role for pick, role in zip(picks, named, strict=True)]
    for at, title in enumerate(titles if ColumnRole.EPSILON not in roles else ()):
        roles[at] = roles[at] or (
            ColumnRole.EPSILON if may_name_epsilon(title) else None
        )  # Such as "Total ε".
    columns = []
    for at, (title, role) in enumerate(zip(titles, roles, strict=True)):
        may_be = None
        if role and role not in REPEATABLE and roles.count(role) > 1:
            if role in (ColumnRole.EPSILON, ColumnRole.COUNT, ColumnRole.STATE, *picked):
                may_be = role
            elif role in roles[:at]:  # A second name is a description.
                role = roles[at] = (
                    ColumnRole.NOTE
                    if role is ColumnRole.LABEL and ColumnRole.NOTE not in roles
                    else ColumnRole.UNUSED
                )
        elif not picks[at] and role in (None, ColumnRole.CATEGORY, ColumnRole.NOTE):
            cells = islice((folded(row[at]) for row in body if not is_blank(row[at])), _SAMPLE_CELLS)
            hint = _suggested_role(folded(title), list(cells))
            if hint is ColumnRole.STATE and hint not in picked and not (role and hint in roles):
                may_be = hint
            elif hint is ColumnRole.LABEL and not role and hint not in roles:
                role = roles[at] = hint
            elif not role and hint not in roles and ColumnRole.EPSILON in roles:
                may_be = hint
        columns.append(Column(title, ColumnRole.UNUSED if may_be else role or ColumnRole.UNUSED, may_be))
    return columns


def _suggested_role(title: str, cells: list[str]) -> ColumnRole | None:
    def mostly(test: Callable[[str], object]) -> bool:  # So that one stray word hides nothing.
        return 2 * sum(bool(test(cell)) for cell in cells) >= max(len(cells), 1)

    if mostly(readings):
        return ColumnRole.DATE
    if mostly(lambda cell: key(cell) in STATE_BY_WORD or _ASKS_STATE.search(title)):
        return ColumnRole.STATE
    if mostly(_WHOLE_NUMBER.fullmatch):
        serials = [int(cell) for cell in cells if cell.isdecimal()]
        rises = serials == sorted(set(serials)) and (len(serials) > 2 or serials[:1] == [1 if title else 0])
        return None if key(title) in ("", "no") and rises else ColumnRole.COUNT
    return None if not cells or mostly(is_number) else ColumnRole.LABEL
