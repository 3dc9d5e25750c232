"""What a ledger may spend: one budget, or one for each period with an optional lifetime budget over their sum."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from itertools import pairwise
from operator import itemgetter

from calculator.domain.entries import Entry, State
from calculator.domain.periods import ONE_DAY, Cycle, Period, year_start_for
from calculator.domain.refusals import Cause, Refusal


@dataclass(frozen=True, slots=True)
class BudgetSpan:
    """Periods in a row, with their budget under an old policy and under a new one."""

    first: Period | None  # None from the start.
    last: Period | None  # None without end.
    old: Fraction
    new: Fraction

    @property
    def first_day(self) -> date:
        return self.first.start if self.first else date.min

    @property
    def last_day(self) -> date:
        return self.last.end if self.last else date.max


@dataclass(frozen=True, slots=True)
class BudgetPolicy:
    budget: Fraction
    cycle: Cycle | None = None
    year_start_month: int = 1
    lifetime_budget: Fraction | None = None
    # Each budget that has been changed, after the first day on which it no longer held. Oldest first.
    earlier: tuple[tuple[date, Fraction], ...] = ()

    def __post_init__(self) -> None:
        # Otherwise one period could have two names, and each of them the whole budget.
        object.__setattr__(self, "year_start_month", year_start_for(self.cycle, self.year_start_month))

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

    def with_budget(
        self, budget: Fraction, first: Period | None, last: Period | None = None
    ) -> "BudgetPolicy":
        """With this budget from the `first` period to the `last`. None leaves that end open."""
        budgets = []
        if first:
            budgets = [(until, amount) for until, amount in self.earlier if until < first.start]
            budgets.append((first.start, self.budget_of(first + -1)))
        if last:
            resumes = last.end + ONE_DAY
            budgets.append((resumes, budget))
            budgets += [(until, amount) for until, amount in self.earlier if until > resumes]
        final = self.budget if last else budget
        budgets.append((date.max, final))

        # Equal neighbours become one, so that policies with the same budgets are equal.
        earlier = [span for span, following in pairwise(budgets) if span[1] != following[1]]
        return replace(self, budget=final, earlier=tuple(earlier))

    def spans_beside(self, new: "BudgetPolicy") -> list[BudgetSpan]:
        """All of this policy's periods, in order, cut wherever either policy's budget changes."""
        spans, first = [], None
        for until in sorted({until for until, _budget in self.earlier + new.earlier}):
            last = self.period_of(until - ONE_DAY)
            spans.append(BudgetSpan(first, last, self.budget_of(last), new.budget_of(last)))
            first = self.period_of(until)
        spans.append(BudgetSpan(first, None, self.budget, new.budget))
        return spans

    def spans_changed_by(self, new: "BudgetPolicy") -> list[BudgetSpan]:
        """Those whose budget differs, which is all of them if it renews differently. The lifetime budget has none."""
        spans = self.spans_beside(new)
        if not self.renews_as(new):
            return spans
        return [span for span in spans if span.old != span.new]

    def allows_more_than(self, other: "BudgetPolicy") -> bool:
        """In any period, or in all of them together."""
        if other.overall_budget and (not self.overall_budget or self.overall_budget > other.overall_budget):
            return True
        return any(span.new > span.old for span in other.spans_beside(self))

    def renews_as(self, other: "BudgetPolicy") -> bool:
        return (self.cycle, self.year_start_month) == (other.cycle, other.year_start_month)
