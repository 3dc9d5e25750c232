"""What a ledger may spend: one budget, or one for each period with an optional lifetime budget over their sum."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from operator import itemgetter

from calculator.domain.entries import Entry, State
from calculator.domain.periods import ONE_DAY, Cycle, Period
from calculator.domain.refusals import Cause, Refusal


@dataclass(frozen=True, slots=True)
class BudgetPolicy:
    budget: Fraction
    cycle: Cycle | None = None
    year_start_month: int = 1
    lifetime_budget: Fraction | None = None
    # Each budget that has been changed, after the first day on which it no longer held. Oldest first.
    earlier: tuple[tuple[date, Fraction], ...] = ()

    @property
    def overall_budget(self) -> Fraction | None:
        """The limit on the sum of all entries."""
        return self.lifetime_budget if self.cycle else self.budget

    def period_of(self, day: date | None) -> Period | None:
        if not self.cycle:
            return None
        if not day:
            raise Refusal(Cause.NEEDS_DATE)
        return Period.around(day, self.cycle, self.year_start_month)

    def budget_of(self, period: Period | None) -> Fraction:
        if period:
            index = bisect_right(self.earlier, period.start, key=itemgetter(0))
            if index < len(self.earlier):
                return self.earlier[index][1]
        return self.budget

    def date_of_new(self, entry: Entry, today: date) -> date | None:
        """A new entry without a date is today's; but a plan needs none, unless the budget renews."""
        if entry.date or (entry.state is State.PLANNED and not self.cycle):
            return entry.date
        return today

    def date_of_release(self, plan: Entry, today: date) -> date:
        """For a release without a date. Dated today, a late one would hand its period's budget out again."""
        current = self.period_of(today)
        if current and plan.date and plan.date < current.start:
            return plan.date
        return today

    def with_budget(self, budget: Fraction, first: Period | None) -> "BudgetPolicy":
        """With this budget from the `first` period on, or else from the start."""
        earlier = []
        if first:
            earlier = [span for span in self.earlier if span[0] < first.start]
            earlier.append((first.start, self.budget_of(first + -1)))
        while earlier and earlier[-1][1] == budget:
            earlier.pop()
        return replace(self, budget=budget, earlier=tuple(earlier))

    def allows_more_than(self, other: "BudgetPolicy") -> bool:
        """In any period, or in all of them together."""
        if other.overall_budget and (not self.overall_budget or self.overall_budget > other.overall_budget):
            return True
        for until, _budget in (*self.earlier, *other.earlier):
            last_period = self.period_of(until - ONE_DAY)
            if self.budget_of(last_period) > other.budget_of(last_period):
                return True
        return self.budget > other.budget

    def renews_as(self, other: "BudgetPolicy") -> bool:
        return (self.cycle, self.year_start_month) == (other.cycle, other.year_start_month)
