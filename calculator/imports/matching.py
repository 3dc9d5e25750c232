"""Which of a sheet's rows are entries that the ledger already holds.

Rows and entries pair one to one, among those of the same ε and label: equal dates first, then the nearest.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache, partial
from heapq import heapify, heappop, heappush
from operator import attrgetter, itemgetter

from calculator.domain.entries import Entry, State
from calculator.domain.text import plain

NEAR = timedelta(days=14)  # A release is not the same as one further from it: next month's row is a new one.
NO_KEY = object()  # Equal to no row's.


@dataclass(frozen=True, slots=True, eq=False)
class Held:
    """An entry of the ledger."""

    number: int
    entry: Entry
    planned_for: date | None = None  # The date of the plan that a release came from.
    can_void: bool = True


Rows = dict[str, Entry]  # By their place in the file.
Pairs = dict[str, Held]


def identity(entry: Entry) -> tuple[str, tuple[int, int]]:
    return _plain_label(entry.label), entry.epsilon.as_integer_ratio()


_plain_label = lru_cache(1_000)(plain)  # Most sheets repeat a few.


def pair(rows: Mapping[str, Entry], held: Iterable[Held]) -> Pairs:
    groups: defaultdict[object, _Group] = defaultdict(_Group)
    for each in held:
        groups[identity(each.entry)].held[each] = None
    pairs: Pairs = {}
    if not groups:
        return pairs

    for place, row in rows.items():
        group = groups.get(identity(row))
        if group:
            group.rows[place] = row
    for group in groups.values():
        pairs |= group.pair()
    return {place: pairs[place] for place in rows if place in pairs}


class _Group:
    """Rows and entries of one ε and label. Each step pairs some, and leaves the rest to the next."""

    def __init__(self) -> None:
        self.rows: Rows = {}
        self.held: dict[Held, None] = {}  # A set that keeps its order.
        self.pairs: Pairs = {}

    def pair(self) -> Pairs:
        self._pair_equal(substance, lambda held: substance(held.entry))
        if self.rows and self.held:
            self._pair_equal(_day_and_count, _planned_day_and_count)
            self._pair_equal(attrgetter("date"), partial(_day_if, State.PLANNED))
            self._pair_equal(attrgetter("date"), partial(_day_if, State.RELEASED))
            self._pair_equal(attrgetter("date"), _planned_day)
            self._pair_nearest({State.RELEASED}, State.RELEASED, NEAR)
            self._pair_nearest(set(State), State.PLANNED, timedelta.max)
            self._pair_nearest(set(State), State.RELEASED, NEAR)
            self._pair_nearest(set(State), State.VOIDED, NEAR)
        return self.pairs

    def _pair_equal(self, of_row: Callable[[Entry], object], of_held: Callable[[Held], object]) -> None:
        waiting: defaultdict[object, deque[Held]] = defaultdict(deque)
        for held in self.held:
            waiting[of_held(held)].append(held)
        for place, row in list(self.rows.items()):
            equal = waiting.get(of_row(row))
            if equal:
                self._join(place, equal.popleft())

    def _pair_nearest(self, row_states: set[State], held_state: State, within: timedelta) -> None:
        rows = {place: row.date for place, row in self.rows.items() if row.state in row_states}
        held = {each: each.entry.date for each in self.held if each.entry.state is held_state}
        for place, each in nearest_pairs(rows, held, within):
            self._join(place, each)

    def _join(self, place: str, held: Held) -> None:
        self.pairs[place] = held
        del self.rows[place], self.held[held]


def nearest_pairs(
    left: Mapping[str, date | None], right: Mapping[Held, date | None], within: timedelta
) -> list[tuple[str, Held]]:
    """The nearest two first. What has no date is near to whatever is left over."""
    line: list[tuple[date, str | Held]] = [(day, place) for place, day in left.items() if day]
    line += [(day, held) for held, day in right.items() if day]
    line.sort(key=itemgetter(0))
    # The nearest two are always neighbours on the line. When they go, their own neighbours meet.
    before, after = list(range(-1, len(line) - 1)), list(range(1, len(line) + 1))
    gaps = [(line[at + 1][0] - line[at][0], at, at + 1) for at in range(len(line) - 1)]
    heapify(gaps)
    pairs, free_left, free_right = [], dict(left), dict(right)
    while gaps:
        gap, first, second = heappop(gaps)
        one, other = line[first][1], line[second][1]
        if isinstance(one, Held):
            one, other = other, one
        if gap > within or not isinstance(one, str) or not isinstance(other, Held):
            continue
        if one in free_left and other in free_right:
            pairs.append((one, other))
            del free_left[one], free_right[other]
            first, second = before[first], after[second]
            if first >= 0:
                after[first] = second
            if second < len(line):
                before[second] = first
            if first >= 0 and second < len(line):
                heappush(gaps, (line[second][0] - line[first][0], first, second))
    return pairs + _undated_pairs(free_left, free_right)


def _undated_pairs(left: dict[str, date | None], right: dict[Held, date | None]) -> list[tuple[str, Held]]:
    undated = [place for place, day in left.items() if not day]
    pairs = list(zip(undated, right, strict=False))
    dated = [place for place, day in left.items() if day]
    rest = [held for held in list(right)[len(pairs) :] if not right[held]]
    return pairs + list(zip(dated, rest, strict=False))


def substance(entry: Entry) -> object:
    """What a row must share with an entry of its ε and label to be the same."""
    return entry.date, entry.count, entry.state


def _day_and_count(row: Entry) -> object:
    return row.date, row.count


def _planned_day_and_count(held: Held) -> object:
    return _planned_day(held), held.entry.count


def _planned_day(held: Held) -> object:
    if held.entry.state is not State.RELEASED or not held.planned_for:
        return NO_KEY
    return None if held.planned_for == date.max else held.planned_for


def _day_if(state: State, held: Held) -> object:
    return held.entry.date if held.entry.state is state else NO_KEY
