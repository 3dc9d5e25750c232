"""Where in a file the entries are: which sheet, and which rows."""

import re

from ..domain.refusals import Cause, Refusal
from .columns import (
    BUDGET,
    Role,
    column_letter,
    find_header,
    folded,
    may_name_epsilon,
    named_role,
)
from .reading import Reading, Reason, Topic
from .roles import assign_roles
from .table import Row, Sheets, is_number

DETAILS_SHEETS = "Ledger details", "台帳の詳細"  # The second sheet of our own export.
_YEAR = re.compile(r"20\d\d")
_SPENT = re.compile(r"spent|used|使用|消費")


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
    assign_roles(titles, body, reading)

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
