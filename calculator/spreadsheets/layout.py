"""Where in a file the entries are: which sheet, which rows, and what each column holds."""

import re

from ..domain.refusals import Cause, Refusal
from .columns import (
    BUDGET,
    NOTHING,
    Role,
    column_letter,
    find_header,
    folded,
    key,
    may_name_epsilon,
    named_role,
)
from .reading import Reading, Reason, Topic
from .table import Row, Sheets, is_number

DETAILS_SHEETS = "Ledger details", "台帳の詳細"  # The second sheet of our own export.
_YEAR = re.compile(r"20\d\d")
_SPENT = re.compile(r"spent|used|使用|消費")
_WHOLE_NUMBER = re.compile(r"[x×]?\s*\d[\d, ]*(\.0+)?|\D{0,3}\d+\s*([回件x×]|(time|run|release)s?)\b.{0,9}")


def choose_sheet(sheets: Sheets, reading: Reading) -> list[Row]:
    reading.sheets = titles = list(sheets)
    filled = [title for title in titles if sheets[title]]
    likely = [
        title for title in filled if title not in DETAILS_SHEETS and _names_epsilon(sheets[title])
    ] or filled
    if len(likely) > 1 or reading.answers.get("sheet"):
        answer = reading.ask("sheet", Topic.SHEET, {str(titles.index(title)): title for title in filled})
        likely = [titles[int(answer)]] if answer else []
    if not likely:
        return []
    reading.sheet = titles.index(likely[0])
    return sheets[likely[0]]


def _names_epsilon(rows: list[Row]) -> bool:
    header = find_header(rows)
    return bool(
        header and any(named_role(name) is Role.EPSILON or may_name_epsilon(name) for name in header.cells)
    )


def find_body(rows: list[Row], reading: Reading) -> list[Row]:
    """Settles the header and the columns, and gives the rows that may be entries."""
    reading.header = header = find_header(rows)
    above = [row for row in rows if header and row.number < header.number]
    body = rows[len(above) + bool(header) :]
    if not body:
        raise Refusal(Cause.NO_ENTRIES)
    reading.empty_rows = sorted(set(range(1, rows[-1].number)) - {row.number for row in rows})
    titles = header.cells if header else [""] * max(len(row.cells) for row in body)
    reading.names = [title[:60] or column_letter(column) for column, title in enumerate(titles)]
    reading.samples = [Row(0, [body[0][column]]).excerpt for column in range(len(titles))]
    _assign_roles(titles, body, reading)

    strays = [row for row in above if _is_entry_above_header(row, reading)]
    reading.left_out += [(row, Reason.REPEATED_HEADER) for row in body if row.cells == titles]
    return strays + [row for row in body if row.cells != titles]


def _is_entry_above_header(row: Row, reading: Reading) -> bool:
    """A number up there may be spending carried forward, unless it is a year or the budget."""
    text = folded(" ".join(row.values))
    states_the_budget = BUDGET.search(text) and not _SPENT.search(text)
    if states_the_budget or all(_YEAR.fullmatch(cell) for cell in row.values if is_number(cell)):
        reading.left_out.append((row, Reason.TITLE))
        return False
    return keeps_row(row, Topic.ABOVE_HEADER, reading)


def keeps_row(row: Row, topic: Topic, reading: Reading, **details: object) -> bool:
    choices = ["skip"] if topic is Topic.TEXT_ONLY else ["entry", "skip"]
    answer = reading.ask(f"row-{row.number}", topic, choices, row=row.number, text=row.excerpt, **details)
    if answer == "skip":
        reading.left_out.append((row, Reason.ANSWER))
    return answer == "entry"


def _assign_roles(titles: list[str], body: list[Row], reading: Reading) -> None:
    picks = {column: reading.answers.get(f"column-{column}") for column in range(len(titles))}
    picked = {column: Role(pick) for column, pick in picks.items() if pick and pick in list(Role)}
    roles = {column: named_role(title) for column, title in enumerate(titles)}
    taken = set(picked.values()) - {Role.DELTA, Role.UNUSED}
    roles = {column: Role.UNUSED if role in taken else role for column, role in roles.items()} | picked

    def holding(role: Role | None) -> list[int]:
        return [column for column in roles if roles[column] is role]

    def settle(role: Role, candidates: list[int], *, ask: bool) -> None:
        chosen = str(candidates[0]) if candidates else None
        if ask:
            choices = {
                str(column): f"{reading.names[column]} ({reading.samples[column]})" for column in candidates
            }
            chosen = reading.ask(role, Topic.COLUMN, choices, role=role)
        roles.update(dict.fromkeys(holding(role), Role.UNUSED))
        if chosen:
            roles[int(chosen)] = role

    epsilons = holding(Role.EPSILON)
    if not epsilons and not holding(Role.COUNT):  # With no count to multiply by, "Total ε" is the ε.
        epsilons = [column for column in holding(None) if may_name_epsilon(titles[column])]
    settle(Role.EPSILON, epsilons or list(roles), ask=len(epsilons) != 1)
    if len(labels := holding(Role.LABEL)) > 1 and not holding(Role.NOTE):  # A name, and a description.
        roles[labels[1]] = Role.NOTE
    for role in Role:
        if role not in (Role.DELTA, Role.UNUSED):
            settle(role, holding(role), ask=role in (Role.COUNT, Role.STATE) and len(holding(role)) > 1)
    if holding(Role.EPSILON) and not holding(Role.COUNT):
        for column in holding(None):
            if not holding(Role.COUNT) and _may_hold_counts(titles[column], [row[column] for row in body]):
                name = reading.names[column]
                if (
                    reading.ask(f"count-{column}", Topic.MAYBE_COUNT, ["count", "not_count"], column=name)
                    == "count"
                ):
                    roles[column] = Role.COUNT
    reading.roles = [role or Role.UNUSED for role in roles.values()]


def _may_hold_counts(title: str, cells: list[str]) -> bool:
    """Mostly whole numbers, so that one stray word does not hide them, and not just the rows' own numbers."""
    cells = [text for text in map(folded, cells) if not NOTHING.fullmatch(text)]
    if (
        key(title) in ("", "no")
        and len(cells) > 2
        and any(cells == [str(number) for number in range(first, first + len(cells))] for first in (0, 1))
    ):
        return False
    return 2 * sum(bool(_WHOLE_NUMBER.fullmatch(cell)) for cell in cells) >= max(len(cells), 1)
