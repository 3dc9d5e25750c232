"""What each column holds: the user's pick, else its name, else a question."""

import re

from .columns import NOTHING, Role, folded, key, may_name_epsilon, named_role
from .reading import Reading, Topic
from .table import Row

_WHOLE_NUMBER = re.compile(
    r"[x×]?\s*\d[\d, ]*(\.0+)?|\D{0,3}\d+\s*([回件x×]|(time|run|release)s?)(?!\w).{0,9}"
)


def assign_roles(titles: list[str], body: list[Row], reading: Reading) -> None:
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
    for column in holding(None) if holding(Role.EPSILON) else ():
        if not holding(Role.COUNT) and _may_hold_counts(titles[column], [row[column] for row in body]):
            name = reading.names[column]
            answer = reading.ask(f"count-{column}", Topic.MAYBE_COUNT, ["count", "not_count"], column=name)
            roles[column] = Role.COUNT if answer == "count" else Role.UNUSED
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
