"""Which entry a new or changed row stands for. update.py decides what follows, and asks about any release."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice

from calculator.domain.entries import Entry, State
from calculator.domain.plan_finder import EARLY, PlanFinder
from calculator.domain.policy import BudgetPolicy
from calculator.domain.text import plain
from calculator.imports.held import NEARBY, Held, Origin
from calculator.models.entry import sort_date

FAR_AHEAD = timedelta(days=180)  # No release is that of a plan which lies further after it.
NEIGHBOURS_TRIED = 20

Rows = Mapping[str, Entry]  # By their place in the file.
Key = Callable[[Entry], object]

# What a row may have in common with its entry, the most telling first. Among several, the nearest date wins.
LIKENESSES: list[Key] = [
    lambda entry: (plain(entry.label), entry.epsilon, entry.date),
    lambda entry: (plain(entry.label), entry.epsilon),
    lambda entry: (plain(entry.label), entry.date),
    lambda entry: (entry.epsilon, entry.date),
    lambda entry: plain(entry.label),
    lambda entry: entry.date,
]


def substance(entry: Entry) -> object:
    return plain(entry.label), entry.epsilon, entry.date, entry.count, entry.state


def categories_agree(one: Entry, other: Entry) -> bool:
    return not one.category or not other.category or plain(one.category) == plain(other.category)


@dataclass(frozen=True)
class Versions:
    """What is known of the sheet beyond its new rows."""

    shares_rows: bool  # With its last version.
    first_day: date  # Of this version.
    last_day_before: date  # Of the last version.
    recurring_labels: set[str]  # On several dates.

    def has_moved_on(self, row: Entry, held: Held) -> bool:
        """As an export of the last few days does: old rows drop off its start, and later ones join its end."""
        day = held.entry.date
        if not day or not row.date or day >= self.first_day or row.date <= self.last_day_before:
            return False
        return plain(row.label) in self.recurring_labels or not (self.shares_rows or row.date - day <= EARLY)


class Matching:
    """`pairs` has each row's entry. Only a plan that is released in parts can have several rows."""

    def __init__(self, rows: Rows, held: Iterable[Held], versions: Versions, policy: BudgetPolicy) -> None:
        self.rows, self.versions, self.policy = dict(rows), versions, policy
        self.free = {each.number: each for each in held}
        self.pairs: dict[str, Held] = {}

        self._pair(lambda entry: (substance(entry), plain(entry.category)), lambda _row, _held: True)
        self._pair(lambda entry: (plain(entry.label), entry.epsilon, entry.count), self._is_recorded_already)
        for key in LIKENESSES:
            self._pair(key, self._continues)
        self._pair_with_plans()
        for key in LIKENESSES:
            self._pair(key, self._resembles)
        self._pair(LIKENESSES[0], lambda _row, held: held.entry.state is State.VOIDED)

    def _is_recorded_already(self, row: Entry, held: Held) -> bool:
        """Looked for before any plan, so that no plan is released a second time."""
        if not row.state is held.entry.state is State.RELEASED or not categories_agree(row, held.entry):
            return False
        if row.date == held.entry.date:
            return True
        if held.origin is Origin.GONE_ROW or (held.origin is Origin.OTHER_ROW and not held.planned_for):
            return False
        return _gap(row.date, held.entry.date) <= EARLY or sort_date(row) == held.planned_for

    def _continues(self, row: Entry, held: Held) -> bool:
        """The row is an edit of the one that has gone."""
        entry = held.entry
        if held.origin is not Origin.GONE_ROW or entry.state is State.VOIDED:
            return False
        if entry.state is State.RELEASED:
            return not self.versions.has_moved_on(row, held)
        period_of = self.policy.period_of
        if not self.versions.shares_rows and period_of(row.date) != period_of(entry.date):
            return False
        return not _is_far_ahead(row, entry)

    def _resembles(self, row: Entry, held: Held) -> bool:
        """As it would after one correction, to an entry that this sheet did not make."""
        entry = held.entry
        if entry.state is State.VOIDED or held.origin is Origin.GONE_ROW or not categories_agree(row, entry):
            return False
        has_label, has_epsilon = plain(row.label) == plain(entry.label), row.epsilon == entry.epsilon
        has_date = row.date is not None and row.date in (entry.date, held.planned_for)
        if has_label and has_date:
            return True
        if has_label and row.date == entry.date and (has_epsilon or held.origin is Origin.NO_ROW):
            return True  # Neither has a date.
        if held.origin is Origin.OTHER_ROW or not row.state is entry.state is State.RELEASED:
            return False
        if has_label and has_epsilon:
            return not row.date or not entry.date or _gap(row.date, entry.date) <= NEARBY
        return has_epsilon and has_date and row.count == entry.count

    def _pair(self, key: Key, fits: Callable[[Entry, Held], bool]) -> None:
        if not self.rows or not self.free:
            return
        alike: defaultdict[object, list[Held]] = defaultdict(list)
        for held in sorted(self.free.values(), key=_day_of):
            alike[key(held.entry)].append(held)
        for place, row in list(self.rows.items()):
            candidates = alike.get(key(row), [])
            for index in _nearest_first(candidates, sort_date(row)):
                if fits(row, candidates[index]):
                    self._join(place, candidates.pop(index))
                    break

    def _pair_with_plans(self) -> None:
        """Plans from elsewhere are found as `fromPlan` finds them, and can be released in parts."""
        finder, unreleased = PlanFinder(self.policy), {}
        for held in self.free.values():
            if held.entry.state is State.PLANNED and held.origin is not Origin.GONE_ROW:
                finder.add(held.number, held.entry)
                unreleased[held.number] = held.entry.count
        if not unreleased:
            return

        plans = dict(self.free)
        for place, row in sorted(self.rows.items(), key=lambda item: sort_date(item[1])):
            candidates = islice(finder.candidates(row, row.date or date.min), NEIGHBOURS_TRIED)
            plan = next((plans[number] for number in candidates if _may_take(row, plans[number])), None)
            if not plan:
                continue
            self._join(place, plan)
            unreleased[plan.number] -= row.count
            if row.state is not State.RELEASED or unreleased[plan.number] <= 0:
                finder.discard(plan.number, plan.entry)

    def _join(self, place: str, held: Held) -> None:
        self.pairs[place] = held
        del self.rows[place]
        self.free.pop(held.number, None)


def _may_take(row: Entry, plan: Held) -> bool:
    if not categories_agree(row, plan.entry) or _is_far_ahead(row, plan.entry):
        return False
    if row.state is State.RELEASED or row.date == plan.entry.date:
        return True
    return row.state is State.PLANNED and plan.origin is Origin.NO_ROW


def _is_far_ahead(row: Entry, plan: Entry) -> bool:
    if row.state is State.PLANNED or not row.date or not plan.date:
        return False
    return plan.date - row.date > FAR_AHEAD


def _day_of(held: Held) -> date:
    return sort_date(held.entry)


def _gap(one: date | None, other: date | None) -> timedelta:
    return abs(one - other) if one and other else timedelta.max


def _nearest_first(by_date: list[Held], day: date) -> list[int]:
    """The positions of a few."""
    if len(by_date) < 2:
        return list(range(len(by_date)))
    middle = bisect_left(by_date, day, key=_day_of)
    around = range(max(middle - NEIGHBOURS_TRIED, 0), min(middle + NEIGHBOURS_TRIED, len(by_date)))
    return sorted(around, key=lambda index: abs(_day_of(by_date[index]) - day))
