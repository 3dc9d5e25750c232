"""What a page says about a balance, be it a plan's or a ledger's."""

from functools import cached_property

from calculator.domain.notation import field_text
from calculator.domain.plan import Balance, Status
from calculator.web import charts, figures
from calculator.web.figures import Figure
from calculator.web.wording import STATUSES


class BalanceResult:
    def __init__(self, balance: Balance, places: int) -> None:
        self.balance, self.places = balance, places
        self.status = balance.status.value
        self.is_over = balance.status is Status.OVER
        self.remaining = figures.left(balance.remaining, places)

    @cached_property
    def verdict(self) -> str:
        return str(STATUSES[self.balance.status])

    @cached_property
    def budget(self) -> str:
        return field_text(self.balance.budget)

    @cached_property
    def spent(self) -> Figure:
        return figures.spent(self.balance.spent, self.places, self.balance.budget)

    @cached_property
    def planned(self) -> Figure:
        return figures.spent(self.balance.planned, self.places, self.balance.budget)

    @cached_property
    def total(self) -> Figure:
        return figures.spent(self.balance.total, self.places, self.balance.budget)

    @cached_property
    def shortfall(self) -> Figure:
        return figures.spent(-self.balance.remaining, self.places)

    @cached_property
    def percent(self) -> Figure:
        return figures.percent(self.balance.percent, self.places)

    @property
    def bar(self) -> list[charts.Segment]:
        return charts.bar(self.balance)
