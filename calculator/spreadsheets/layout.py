"""Where in a file the entries are: which sheet, which rows, and what each column holds."""

import re

from ..domain.refusals import Cause, Refusal
from .columns import BALANCE_WORD, Role, column_letter, find_header, folded, named_role, names_a_total_epsilon
from .reading import Reading, Reason, Topic
from .table import Row, Sheets, is_number

DETAILS_SHEETS = "Ledger details", "台帳の詳細"  # The second sheet of our own export.
_YEAR = re.compile(r"20\d\d")
_WHOLE_NUMBER = re.compile(r"[x×]?\s*\d[\d, ]*(\.0+)?\s*[回件x×]?")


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
        header
        and any(named_role(name) is Role.EPSILON or names_a_total_epsilon(name) for name in header.cells)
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
    own = row[reading.column(Role.EPSILON)]
    amounts = [cell for cell in row.values if is_number(cell) and (cell == own or not cell.isdigit())]
    has_amount = not all(map(_YEAR.fullmatch, amounts))
    if not has_amount or BALANCE_WORD.search(folded(row.values[0])):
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
    if (
        epsilons and not holding(Role.COUNT) and Role.EPSILON not in taken
    ):  # Then a total may be the real cost.
        epsilons += [column for column in holding(None) if names_a_total_epsilon(titles[column])]
    settle(Role.EPSILON, epsilons or list(roles), ask=len(epsilons) != 1)
    for role in Role:
        if role not in (Role.DELTA, Role.UNUSED):
            settle(role, holding(role), ask=role in (Role.COUNT, Role.STATE) and len(holding(role)) > 1)
    if holding(Role.EPSILON) and not holding(Role.COUNT):
        for column in holding(None):
            if not holding(Role.COUNT) and _holds_whole_numbers(body, column):
                name = reading.names[column]
                if (
                    reading.ask(f"count-{column}", Topic.MAYBE_COUNT, ["count", "not_count"], column=name)
                    == "count"
                ):
                    roles[column] = Role.COUNT
    reading.roles = [role or Role.UNUSED for role in roles.values()]


def _holds_whole_numbers(body: list[Row], column: int) -> bool:
    """Mostly, so that one "n/a" does not hide a count."""
    cells = [row[column] for row in body if row[column]]
    return 2 * sum(bool(_WHOLE_NUMBER.fullmatch(folded(cell))) for cell in cells) >= max(len(cells), 1)
