"""What a sheet does to a ledger that holds some of its rows already."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum, auto
from typing import Any

from calculator.domain.entries import Entry, EntryChanges, State
from calculator.domain.policy import BudgetPolicy
from calculator.imports.matching import Held, Pairs, Rows, identity, pair, substance
from calculator.imports.reading.choices import Answers
from calculator.models.entry import sort_date


class Difference(StrEnum):
    """How a row differs from its entry."""

    NONE = auto()
    PLAN_RELEASED = auto()
    PLAN_CHANGED = auto()
    PLAN_CALLED_OFF = auto()
    RELEASE_DIFFERS = auto()
    ENTRY_VOIDED = auto()


class Action(StrEnum):
    UPDATE = auto()  # Makes the entry as the row is.
    KEEP = auto()  # Leaves the row out.
    ADD = auto()  # Takes the row as another entry.


HELD, MISSING = "held", "missing"  # The names of two answers.
UPDATE, ADD, REMOVE = "update", "add", "remove"
# A release is permanent, so nothing is done about one unasked.
UNASKED = {
    Difference.NONE: Action.KEEP,
    Difference.PLAN_RELEASED: Action.UPDATE,
    Difference.PLAN_CHANGED: Action.UPDATE,
    Difference.PLAN_CALLED_OFF: Action.UPDATE,
}
_TEXTS = [
    field.name
    for field in dataclasses.fields(Entry)
    if field.type is str and field.name not in ("label", "void_reason")
]


@dataclass(slots=True)
class Match:
    place: str
    row: Entry
    held: Held
    wanted: Entry  # The entry as the row would have it.
    difference: Difference
    action: Action | None = None  # None while it awaits the user.

    @property
    def options(self) -> list[Action]:
        if self.difference in (Difference.NONE, Difference.ENTRY_VOIDED):
            return [Action.KEEP, Action.ADD]
        if self.difference is Difference.RELEASE_DIFFERS and not self.held.can_void:
            return [Action.KEEP, Action.ADD]
        return list(Action)


class Update:
    """`changes` is what confirming does, once it `is_settled`."""

    def __init__(
        self, rows: Rows, held: Sequence[Held], answers: Answers, policy: BudgetPolicy, today: date
    ) -> None:
        self.policy, self.today = policy, today
        self.has_dates = any(row.date for row in rows.values())
        self.matches: list[Match] = []
        self.missing: list[Held] = []
        self.changes = EntryChanges()
        pairs = pair(rows, held)
        self.matched = len(pairs)
        self.mode = answers.get(HELD) if answers.get(HELD) in (UPDATE, ADD) else None
        self.removes_missing = answers.get(MISSING) == REMOVE
        if not pairs or self.mode == ADD:
            self.changes.added = list(rows.values())
        elif self.mode == UPDATE:
            self._update(rows, held, pairs, answers)

    @property
    def is_settled(self) -> bool:
        if self.matched and not self.mode:
            return False
        return all(match.action for match in self.matches)

    def _update(self, rows: Rows, held: Sequence[Held], pairs: Pairs, answers: Answers) -> None:
        paired = set(pairs.values())
        unpaired = [each for each in held if each not in paired and each.entry.state is not State.VOIDED]
        released = _released_parts(unpaired)
        for place, row in rows.items():
            if place in pairs:
                match = self._match(place, row, pairs[place], released)
                match.action = _chosen(match, answers)
                self.matches.append(match)
                self._carry_out(match)
            elif row.state is not State.VOIDED:  # A called-off plan has left the ledger already.
                self.changes.added.append(row)

        self.missing = self._in_the_sheets_periods(unpaired, rows)
        if self.removes_missing:
            self.changes.removed |= {
                each.number: each.entry for each in self.missing if each.entry.state is State.PLANNED
            }

    def _match(self, place: str, row: Entry, held: Held, released: Counter[object]) -> Match:
        entry = held.entry
        if entry.state is State.PLANNED:
            wanted = self._plan_as_in(row, entry, released.pop((identity(entry), sort_date(entry)), 0))
            return Match(place, row, held, wanted, _of_plan(entry, wanted))
        wanted = row if row.date else replace(row, date=entry.date)
        if entry.state is row.state is State.VOIDED or substance(wanted) == substance(entry):
            return Match(place, row, held, entry, Difference.NONE)
        is_voided = entry.state is State.VOIDED
        return Match(
            place, row, held, wanted, Difference.ENTRY_VOIDED if is_voided else Difference.RELEASE_DIFFERS
        )

    def _plan_as_in(self, row: Entry, plan: Entry, already_released: int) -> Entry:
        """A row may still count the part of its plan that was released on the page. An empty cell erases nothing."""
        values: dict[str, Any] = {name: getattr(row, name) for name in _TEXTS if getattr(row, name)}
        values |= {"state": row.state, "count": row.count}
        if row.count > max(plan.count, already_released):
            values["count"] -= already_released
        if row.state is State.RELEASED:
            values["date"] = row.date or self.policy.date_of_release(plan, self.today)
        elif self.has_dates:
            values["date"] = row.date
        return replace(plan, **values)

    def _carry_out(self, match: Match) -> None:
        changes, number, entry, wanted = self.changes, match.held.number, match.held.entry, match.wanted
        if match.action is Action.ADD:
            changes.added.append(match.row)
        elif match.action is not Action.UPDATE:
            return
        elif match.difference is Difference.PLAN_CALLED_OFF:
            changes.removed[number] = entry
        elif match.difference is Difference.RELEASE_DIFFERS:
            changes.replaced[number] = (
                entry,
                replace(entry, state=State.VOIDED, void_reason=wanted.void_reason),
            )
            if wanted.state is not State.VOIDED:
                changes.added.append(wanted)
        else:
            changes.replaced[number] = entry, wanted
            if wanted.state is State.RELEASED and wanted.count < entry.count:
                changes.added.append(replace(entry, count=entry.count - wanted.count))

    def _in_the_sheets_periods(self, held: list[Held], rows: Rows) -> list[Held]:
        """Where the budget renews, one year's sheet does not lack the entries of other years."""
        if not self.policy.cycle:
            return held
        days = [row.date for row in rows.values() if row.date]
        first, last = self.policy.period_of(min(days)), self.policy.period_of(max(days))
        assert first and last
        start, end = first.start, last.end
        return [each for each in held if start <= sort_date(each.entry) <= end]


def _released_parts(unpaired: list[Held]) -> Counter[object]:
    """How many were released from each plan and have no row of their own."""
    counts: Counter[object] = Counter()
    for each in unpaired:
        if each.planned_for and each.entry.state is State.RELEASED:
            counts[identity(each.entry), each.planned_for] += each.entry.count
    return counts


def _of_plan(plan: Entry, wanted: Entry) -> Difference:
    if wanted.state is State.RELEASED:
        return Difference.PLAN_RELEASED
    if wanted.state is State.VOIDED:
        return Difference.PLAN_CALLED_OFF
    return Difference.NONE if wanted == plan else Difference.PLAN_CHANGED


def _chosen(match: Match, answers: Answers) -> Action | None:
    """A choice about one row outlasts a choice about all that differ in its way."""
    for name in f"match-{match.place}", f"matches-{match.difference}":
        if name in answers and answers[name] in match.options:
            return Action(answers[name])
    return UNASKED.get(match.difference)
