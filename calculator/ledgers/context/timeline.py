"""A ledger's chart by date. Floats here are positions."""

from datetime import date, timedelta
from fractions import Fraction

from django.utils.translation import gettext as _

from calculator.domain.entries import NO_SPENDING, Spending
from calculator.domain.periods import Cycle, Period, counts_in_months
from calculator.domain.plan import Balance
from calculator.domain.totals import PeriodBalance
from calculator.models import Ledger, RunningTotal
from calculator.models.running_total import UNDATED
from calculator.web.charts import Chart, Point, Scale, Tick, stairs, y_text
from calculator.web.dates import day_name, period_name

MOST_DAYS = 120  # A longer ledger is drawn by month.
PERIODS_BEFORE, YEARS_BEFORE, PERIODS_AFTER = 8, 3, 3
BAR_GAP = 0.15  # Of a period's width, on each side.


def charts_of(ledger: Ledger, standing: PeriodBalance, *, with_other_periods: bool = True) -> list[Chart]:
    """By date, where a period is long enough for that; and period by period."""
    period, charts = standing.period, []
    if not period or counts_in_months(period.cycle):
        charts.append(cumulative_chart(ledger, period, standing.balance))
    if period and with_other_periods:
        charts.append(period_chart(ledger, period))
    return charts


def cumulative_chart(ledger: Ledger, period: Period | None, balance: Balance) -> Chart:
    """Undated releases are there from the start, and undated plans come at the very end."""
    sums, today = _sums_by_date(ledger, period, balance), ledger.today
    undated = sums.pop(UNDATED, NO_SPENDING)
    days = sorted((date.fromisoformat(key), spending) for key, spending in sums.items())
    if period:
        first, last = period.start, period.end
    else:
        shown = [today, *(day for day, _spending in days)]
        margin = timedelta((max(shown) - min(shown)).days // 20 + 1)
        first, last = min(shown) - margin, max(shown) + margin
    scale = Scale(max(balance.budget, balance.total))

    def x(day: date) -> float:
        return 100 * (day - first) / (last - first)

    released: list[Point] = [(0, scale.height(undated.released))]
    total = released.copy()
    for day, spending in days:
        if spending.released:
            released.append((x(day), released[-1][1] + scale.height(spending.released)))
        total.append(
            (x(day), total[-1][1] + scale.height(spending.released) + scale.height(spending.planned))
        )
    released.append((max(min(x(today), 100), released[-1][0]), released[-1][1]))
    total.append((100, scale.height(balance.total)))
    budget = scale.height(balance.budget)
    paths = [("budget", stairs([(0, budget), (100, budget)]))]
    if balance.planned:
        paths.append(("planned", stairs(total)))
    paths.append(("spent", stairs(released)))
    return Chart(
        x_title=_("Date"),
        y_title=_("Cumulative ε"),
        x_ticks=[Tick("0", day_name(first), "start"), Tick("100", day_name(last), "end")],
        y_ticks=scale.ticks,
        paths=paths,
        budget_y=y_text(budget),
        today=_today(x(today)) if first <= today <= last else None,
    )


def _sums_by_date(ledger: Ledger, period: Period | None, balance: Balance) -> dict[str, Spending]:
    if period:
        return _days_of(ledger, period)
    days = ledger.sums(RunningTotal.Grouping.DAY, MOST_DAYS + 1)
    if len(days) <= MOST_DAYS:
        return days
    sums = ledger.sums(RunningTotal.Grouping.MONTH)
    # The month that passes the budget is drawn by day, so that the line crosses on the right one.
    crossing = _month_that_passes(balance.budget, sums)
    if crossing:
        del sums[crossing]
        sums |= _days_of(ledger, Period(Cycle.MONTH, date.fromisoformat(crossing)))
    return sums


def _month_that_passes(budget: Fraction, months: dict[str, Spending]) -> str | None:
    total = months.get(UNDATED, NO_SPENDING).released
    for key, spending in months.items():
        total += spending.total
        if total > budget and key != UNDATED:
            return key
    return None


def _days_of(ledger: Ledger, period: Period) -> dict[str, Spending]:
    keys = str(period.start), str(period.end)
    return RunningTotal.read(ledger.running_totals.filter(kind=RunningTotal.Grouping.DAY, key__range=keys))


def period_chart(ledger: Ledger, in_view: Period) -> Chart:
    """A column for each period around the one in view."""
    before = YEARS_BEFORE if in_view.cycle is Cycle.YEAR else PERIODS_BEFORE
    periods = [in_view + offset for offset in range(-before, PERIODS_AFTER + 1)]
    balances = _balances_of(ledger, periods)
    scale = Scale(max(max(balance.budget, balance.total) for balance in balances))
    width = 100 / len(periods)

    released, planned, budgets, today = "", "", [], None
    for index, (period, balance) in enumerate(zip(periods, balances, strict=True)):
        left, spent = index * width, scale.height(balance.spent)
        released += _column(left, width, 0, spent)
        planned += _column(left, width, spent, scale.height(balance.total))
        budgets.append((left, scale.height(balance.budget)))
        if period.start <= ledger.today <= period.end:
            today = _today(left + width / 2)
    return Chart(
        x_title=_("Period (the one in view is shaded)"),
        y_title=_("ε per period"),
        x_ticks=[
            Tick("0", period_name(periods[0], short=True), "start"),
            Tick("100", period_name(periods[-1], short=True), "end"),
        ],
        y_ticks=scale.ticks,
        paths=[
            ("area in-view", f"M{before * width:.1f} 0h{width:.1f}V100h-{width:.1f}"),
            ("area spent", released),
            ("area planned", planned),
            ("budget", stairs([*budgets, (100, budgets[-1][1])])),
        ],
        budget_y=y_text(budgets[0][1]),
        today=today,
        today_y="0",  # Clear of the columns.
    )


def _balances_of(ledger: Ledger, periods: list[Period]) -> list[Balance]:
    starts = [period.start for period in periods]
    totals = ledger.totals_for(starts)
    return [totals.balance_on(start).balance for start in starts]


def _column(left: float, width: float, bottom: float, top: float) -> str:
    if top <= bottom:
        return ""
    gap = BAR_GAP * width
    return stairs([(left + gap, bottom), (left + width - gap, top), (left + gap, bottom)])


def _today(x: float) -> Tick:
    return Tick(f"{x:.1f}", _("Today"), "start" if x < 50 else "end")
