"""Which plan a release comes from, where nothing names one."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain

from calculator.domain.entries import Entry
from calculator.domain.policy import BudgetPolicy
from calculator.domain.text import plain

EARLY = timedelta(
    days=14
)  # A release that comes longer than this before its plan may have taken the wrong one.


class PlanFinder:
    """Plans are named by their numbers."""

    def __init__(self, policy: BudgetPolicy) -> None:
        self.policy = policy
        self._alike: defaultdict[object, list[tuple[date, int]]] = defaultdict(list)

    def add(self, number: int, plan: Entry) -> None:
        insort(self._alike[self._key(plan, plan.date)], (plan.date or date.max, number))

    def discard(self, number: int, plan: Entry) -> None:
        plans = self._alike[self._key(plan, plan.date)]
        del plans[bisect_left(plans, (plan.date or date.max, number))]

    def candidates(self, release: Entry, day: date) -> Iterator[int]:
        """Those with its label and ε, in its period: first the ones of that day, then the earliest."""
        plans = self._alike[self._key(release, day)]
        of_that_day = range(bisect_left(plans, (day, 0)), bisect_left(plans, (day + timedelta(1), 0)))
        for index in chain(of_that_day, range(len(plans))):
            yield plans[index][1]

    def _key(self, entry: Entry, day: date | None) -> object:
        return plain(entry.label), entry.epsilon, self.policy.period_of(day)
