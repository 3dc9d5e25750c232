"""What pages say about a ledger as a whole."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from django.utils.http import urlencode
from django.utils.translation import gettext as _

from calculator.domain import limits
from calculator.domain.entries import NO_SPENDING, Spending
from calculator.domain.notation import field_text
from calculator.domain.periods import Cycle, Period
from calculator.domain.plan import Balance, Status
from calculator.domain.totals import PeriodBalance
from calculator.ledgers.context import timeline
from calculator.models import Ledger, RunningTotal
from calculator.web import figures
from calculator.web.charts import Chart
from calculator.web.dates import period_name
from calculator.web.figures import Figure
from calculator.web.in_view import PeriodInView
from calculator.web.results import BalanceResult
from calculator.web.wording import RENEWALS, STATUSES

PERIODS_POINTED_OUT = 5
OVERDUE_COUNTED = 100
PLANS_READ_AHEAD = 10  # Usually enough to count the overdue ones without another query.
CATEGORIES_SHOWN = 20
CATEGORIES_READ = 200
ROUNDED_TOTAL_PLACES = 40


@dataclass(frozen=True, slots=True)
class Subtotal:
    name: str
    released: Figure
    planned: Figure
    total: Figure

    @classmethod
    def of(cls, name: str, sums: Spending, places: int) -> "Subtotal":
        return cls(name, *(figures.spent(part, places) for part in (sums.released, sums.planned, sums.total)))


class PeriodResult(BalanceResult):
    """The period in view. Its verdict and remainder are those of the limit that leaves less."""

    def __init__(self, standing: PeriodBalance, places: int) -> None:
        super().__init__(standing.binding, places)
        self.standing, self.period = standing, standing.period
        self.in_period = BalanceResult(standing.balance, places)
        self.sums = Subtotal("", self.in_period.spent, self.in_period.planned, self.in_period.total)
        self.lifetime = figures.spent(
            standing.lifetime.total, places, standing.lifetime_budget or standing.balance.budget
        )
        self.against_lifetime_budget = lifetime_result(standing, places)

    @property
    def sentence(self) -> str:
        if self.standing.lifetime_binds and self.is_over:
            text = _("All periods together exceed the lifetime budget of %(budget)s by %(shortfall)s.")
        elif self.standing.lifetime_binds:
            text = _(
                "%(remaining)s is left for %(period)s, as the lifetime budget of %(budget)s allows no more."
            )
        elif self.period and self.is_over:
            text = _("The entries of %(period)s exceed its budget of %(budget)s by %(shortfall)s.")
        elif self.period:
            text = _("%(remaining)s is left of the budget of %(budget)s for %(period)s.")
        elif self.is_over:
            text = _("Released and planned entries exceed the budget of %(budget)s by %(shortfall)s.")
        else:
            text = _("%(remaining)s is left of the budget of %(budget)s, after all releases and plans.")
        period = self.period and period_name(self.period)
        return text % {
            "remaining": self.remaining,
            "budget": self.budget,
            "shortfall": self.shortfall,
            "period": period,
        }


class LedgerResult(PeriodResult):
    is_dated = False  # Unlike a report on some dates, its outlook covers every plan.

    def __init__(self, ledger: Ledger, day: date | None, places: int) -> None:
        super().__init__(ledger.balance_on(day), places)
        self.ledger, self.day = ledger, day or ledger.today

    @property
    def renewal(self) -> str:
        return str(RENEWALS[Cycle(self.ledger.renews)]) if self.ledger.renews else ""

    @property
    def neighbours(self) -> list[Period]:
        if not self.period:
            return []
        around = [self.period + -1, self.period + 1]
        return [each for each in around if limits.FIRST_YEAR <= each.start.year <= limits.LAST_YEAR]

    @cached_property
    def _first_plans(self) -> list[Mapping[str, Any]]:
        dated = self.ledger.entries.plans().filter(sort_date__lt=date.max)
        return list(dated.values("number", "label", "date")[:PLANS_READ_AHEAD])

    @property
    def next_plan(self) -> Mapping[str, Any] | None:
        """Of any period, so that one that is overdue is never out of sight."""
        return self._first_plans[0] if self._first_plans else None

    @cached_property
    def overdue(self) -> str:
        """How many plans are."""
        today = self.ledger.today
        count = sum(plan["date"] < today for plan in self._first_plans)
        if count == PLANS_READ_AHEAD:
            count = self.ledger.entries.plans().filter(sort_date__lt=today)[:OVERDUE_COUNTED].count()
        if count == OVERDUE_COUNTED:
            return f"{count}+"
        return str(count) if count else ""

    @cached_property
    def runs_out_on(self) -> date | None:
        return self.ledger.runs_out_on()

    @property
    def is_over_before_plans(self) -> bool:
        """Whether releases alone exceed a budget that the first plan which does not fit counts against."""
        standing = self.ledger.balance_on(self.runs_out_on)
        balances = [standing.balance]
        if standing.lifetime_balance and not self.is_dated:
            balances.append(standing.lifetime_balance)
        return any(balance.spent > balance.budget for balance in balances)

    @cached_property
    def other_periods_over(self) -> list[Period]:
        if not self.period:
            return []
        latest = self.ledger.periods_over().reverse()[: PERIODS_POINTED_OUT + 1]
        periods = [self.ledger.period_starting(total.key) for total in latest]
        return [period for period in periods if period != self.period][:PERIODS_POINTED_OUT]

    @property
    def charts(self) -> list[Chart]:
        return timeline.charts_of(self.ledger, self.standing)

    @property
    def plan_query(self) -> str:
        """Opens the calculator on the binding limit. `start` asks for the other two inputs."""
        spent, rounded = typed_total(self.balance)
        start = "rounded" if rounded else "exact"
        query = {
            "epsilonBudget": self.budget,
            "epsilonSpent": spent,
            "start": start,
            "from": self.ledger.fingerprint,
        }
        if self.period:
            query["date"] = str(self.day)
            query["renews"] = self.period.cycle
            query["yearStartMonth"] = str(self.period.year_start_month)
        return urlencode(query)

    @property
    def successor_query(self) -> str:
        """Fills in a new ledger that opens with this one's total."""
        ledger, current = self.ledger, self.ledger.balance_on()
        query = {
            "epsilonBudget": field_text(ledger.budget),
            "epsilonSpent": typed_total(current.balance)[0],
            "timeZone": ledger.time_zone,
        }
        if ledger.renews:
            others = Spending(current.lifetime.total - current.balance.total)
            query |= {
                "renews": ledger.renews,
                "yearStartMonth": str(ledger.year_start_month),
                "lifetimeBudget": field_text(ledger.lifetime_budget) if ledger.lifetime_budget else "",
                "otherPeriods": typed_total(others.against(ledger.budget))[0],
            }
        return urlencode(query)

    @cached_property
    def categories(self) -> list[Subtotal]:
        """None where there are so many that finding the largest would slow the page."""
        sums = self.ledger.sums(RunningTotal.Grouping.CATEGORY, CATEGORIES_READ + 1)
        return subtotals(sums, self.places, CATEGORIES_SHOWN) if len(sums) <= CATEGORIES_READ else []


class AllPeriodsResult(LedgerResult):
    """Over if any limit is. What is planned from here goes to the current period."""

    def __init__(self, ledger: Ledger, places: int) -> None:
        super().__init__(ledger, None, places)
        self.sums = Subtotal.of("", ledger.lifetime, places)
        status = Status.WITHIN
        if ledger.periods_over().exists():
            status = Status.OVER
        elif self.against_lifetime_budget:
            status = self.against_lifetime_budget.balance.status
        self.status, self.verdict = status.value, str(STATUSES[status])

    @property
    def sentence(self) -> str:
        return _("Released and planned entries of all periods add up to %s.") % self.lifetime

    @property
    def charts(self) -> list[Chart]:
        return [timeline.period_chart(self.ledger, self.period)] if self.period else []


def lifetime_result(standing: PeriodBalance, places: int) -> BalanceResult | None:
    balance = standing.lifetime_balance
    return BalanceResult(balance, places) if balance else None


def result_for(in_view: PeriodInView, places: int) -> LedgerResult:
    if in_view.shows_all:
        return AllPeriodsResult(in_view.ledger, places)
    return LedgerResult(in_view.ledger, in_view.day, places)


def subtotals(sums: dict[str, Spending], places: int, most: int) -> list[Subtotal]:
    """The largest first, then the rest together. None where no entry has a category."""
    if not any(sums):
        return []
    names = sorted(sums, key=lambda name: sums[name].total, reverse=True)
    rows = [Subtotal.of(name or _("No category"), sums[name], places) for name in names[:most]]
    if len(names) > most:
        rest = sum((sums[name] for name in names[most:]), NO_SPENDING)
        rows.append(Subtotal.of(_("All others"), rest, places))
    return rows


def typed_total(balance: Balance) -> tuple[str, bool]:
    """A total as a form field takes it, and whether it had to be rounded up to fit."""
    text = field_text(balance.total)
    if len(text) <= limits.NUMBER_CHARACTERS:
        return text, False
    return field_text(figures.round_to(balance.total, ROUNDED_TOTAL_PLACES, up=True)), True
