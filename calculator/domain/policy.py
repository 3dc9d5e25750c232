"""What a ledger may spend: one budget, or one for each period with an optional lifetime budget over their sum."""

from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction

from calculator.domain.periods import Cycle, Period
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

    def budget_of(self, period: Period) -> Fraction:
        return next((budget for until, budget in self.earlier if period.start < until), self.budget)

    def renews_as(self, other: "BudgetPolicy") -> bool:
        return (self.cycle, self.year_start_month) == (other.cycle, other.year_start_month)

    def allows_more_than(self, other: "BudgetPolicy") -> bool:
        lifts_overall = other.overall_budget is not None and (
            self.overall_budget is None or self.overall_budget > other.overall_budget
        )
        return self.budget > other.budget or lifts_overall

    def succeeding(self, old: "BudgetPolicy", today: date) -> "BudgetPolicy":
        """This policy from the current period on, with `old` still holding for the periods before."""
        period = self.period_of(today)
        if not period or not self.renews_as(old):
            return self
        earlier: dict[date, Fraction] = {}
        for until, budget in (*old.earlier, (period.start, old.budget)):
            earlier.setdefault(min(until, period.start), budget)  # A new time zone can set today back.
        return replace(self, earlier=tuple(earlier.items()))
