"""What each column holds: the user's pick, else what its name says, else a question about its cells."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from calculator.domain.dates import partial_readings, readings
from calculator.imports.formats.sheets import Row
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
    names_plans,
)

REPEATABLE = ColumnRole.NOTE, ColumnRole.DELTA, ColumnRole.UNUSED
_NEVER_GUESSED = ColumnRole.EPSILON, ColumnRole.COUNT, ColumnRole.STATE  # These change the totals.
_PLANNED_TWIN = {ColumnRole.EPSILON: ColumnRole.PLANNED_EPSILON, ColumnRole.DATE: ColumnRole.PLANNED_DATE}
_PICKS = {role.value: role for role in ColumnRole}
_SAMPLE_CELLS = 200
_WHOLE_NUMBER = re.compile(
    r"[x×]?\s*[1-9][\d, ]*(\.0+)?|\D{0,3}\d+\s*([回件x×]|(time|run|release)s?)(?!\w).{0,9}"
)
_ASKS_STATE = re.compile(r"status|(published|released|planned|done)\W*$|状況|状態|済み?\W*$|有無")
_MARK = re.compile(r"[○〇◯●◎△×✕✓✔☑☐未]")

Roles = list[ColumnRole | None]  # None where nothing is known yet.


@dataclass(frozen=True, slots=True)
class SheetColumn:
    title: str
    role: ColumnRole
    may_be: ColumnRole | None = None  # If so, the user is asked.


def read_columns(titles: list[str], body: Sequence[Row], answers: Answers) -> list[SheetColumn]:
    picks = [_PICKS.get(answers.get(f"column-{at}", "")) for at in range(len(titles))]
    roles = _picked_or_named(titles, picks)
    _demote_later_namesakes(roles)
    looks: Roles = [None] * len(titles)
    for at, role in enumerate(roles):
        if not picks[at] and role in (None, ColumnRole.CATEGORY, ColumnRole.NOTE, ColumnRole.UNUSED):
            looks[at] = _role_of_cells(titles[at], role, _sample(body, at))
    if looks.count(ColumnRole.LABEL) == 1 and ColumnRole.LABEL not in roles:
        roles[looks.index(ColumnRole.LABEL)] = ColumnRole.LABEL

    columns = []
    for title, role, looks_like in zip(titles, roles, looks, strict=True):
        if role and role not in REPEATABLE and roles.count(role) > 1:
            columns.append(SheetColumn(title, ColumnRole.UNUSED, may_be=role))
        elif looks_like and _is_worth_asking(looks_like, role, roles, picks):
            columns.append(SheetColumn(title, ColumnRole.UNUSED, may_be=looks_like))
        else:
            columns.append(SheetColumn(title, role or ColumnRole.UNUSED))
    return columns


def without_moved_roles(earlier: Answers, later: Answers, prefix: str = "") -> dict[str, str]:
    """A meaning that is picked for one column leaves the column that had it."""
    column = f"{prefix}column-"
    moved = {role for name, role in later.items() if name.startswith(column)}.difference(REPEATABLE)
    return {name: text for name, text in earlier.items() if not (name.startswith(column) and text in moved)}


def _picked_or_named(titles: list[str], picks: Roles) -> Roles:
    named = [named_role(title) for title in titles]
    if ColumnRole.EPSILON not in named and ColumnRole.EPSILON not in picks:
        for at, title in enumerate(titles):
            if not named[at] and may_name_epsilon(title):  # Such as "Total ε".
                named[at] = ColumnRole.EPSILON
    _pair_planned_with_actual(named, titles)

    roles: Roles = []
    for pick, role in zip(picks, named, strict=True):
        if role and role not in REPEATABLE and role in picks:
            role = ColumnRole.UNUSED  # The user has given it to another column.
        roles.append(pick or role)
    return roles


def _pair_planned_with_actual(roles: Roles, titles: list[str]) -> None:
    """As with 公表予定日 beside 公表日."""
    for role, twin in _PLANNED_TWIN.items():
        namesakes = [at for at, each in enumerate(roles) if each is role]
        planned = [at for at in namesakes if names_plans(titles[at])]
        if len(planned) == 1 and len(namesakes) > 1:
            roles[planned[0]] = twin


def _demote_later_namesakes(roles: Roles) -> None:
    for at, role in enumerate(roles):
        if not role or role in (*REPEATABLE, *_NEVER_GUESSED) or role not in roles[:at]:
            continue
        is_description = role is ColumnRole.LABEL and ColumnRole.NOTE not in roles
        roles[at] = ColumnRole.NOTE if is_description else ColumnRole.UNUSED


def _is_worth_asking(looks_like: ColumnRole, role: ColumnRole | None, roles: Roles, picks: Roles) -> bool:
    if looks_like is ColumnRole.STATE:  # A column of marks may say more than the one that is named so.
        return looks_like not in (roles if role else picks)
    return looks_like not in roles and ColumnRole.EPSILON in roles


def _sample(body: Sequence[Row], at: int) -> list[str]:
    filled = (folded(row[at]) for row in body if not is_blank(row[at]))
    return list(islice(filled, _SAMPLE_CELLS))


def _role_of_cells(title: str, named: ColumnRole | None, cells: list[str]) -> ColumnRole | None:
    def mostly(test: Callable[[str], object]) -> bool:  # So that one stray word hides nothing.
        return 2 * sum(bool(test(cell)) for cell in cells) >= len(cells)

    if not cells:
        return None
    if named is ColumnRole.UNUSED:  # "Month" may hold 2027-03.
        return ColumnRole.DATE if mostly(partial_readings) else None
    if not named and mostly(lambda cell: readings(cell) or partial_readings(cell)):
        return ColumnRole.DATE
    if _ASKS_STATE.search(folded(title)) or mostly(_looks_like_a_state):
        return ColumnRole.STATE
    if named:
        return None
    if mostly(_WHOLE_NUMBER.fullmatch):
        return None if _numbers_the_rows(title, cells) else ColumnRole.COUNT
    return None if mostly(is_number) else ColumnRole.LABEL


def _looks_like_a_state(cell: str) -> bool:
    return key(cell) in STATE_BY_WORD or bool(_MARK.fullmatch(cell))


def _numbers_the_rows(title: str, cells: list[str]) -> bool:
    serials = [int(cell) for cell in cells if cell.isdecimal()]
    if key(title) not in ("", "no") or serials != sorted(set(serials)):
        return False
    first = 1 if title else 0  # A data frame's index has no title.
    return len(serials) > 2 or serials[:1] == [first]
