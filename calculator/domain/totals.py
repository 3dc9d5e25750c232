"""The ledger rule: what entries do to each limit, and whether they fit."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from operator import attrgetter

from calculator.domain.entries import NOTHING, Entry, Spending, State, regroup, spending_by
from calculator.domain.periods import Period
from calculator.domain.plan import Balance
from calculator.domain.policy import Terms

Scope = Period | None  # What a limit covers: one period, or the whole ledger.
FLOAT_NOISE = Fraction(1, 10**12)  # Of the budget.


class Overspend(Exception):
    def __init__(self, terms: Terms, scope: Scope, before: Balance, left: Fraction, asked: Fraction) -> None:
        super().__init__(scope, left, asked)
        self.scope, self.before, self.left, self.asked = scope, before, left, asked
        self.is_of_lifetime = bool(terms.cycle and not scope)
        self.shortfall = asked - left

    @property
    def looks_like_float_noise(self) -> bool:
        return self.shortfall < self.before.budget * FLOAT_NOISE


@dataclass(frozen=True, slots=True)
class Standing:
    """Where a ledger stands in one period, or as a whole if its budget does not renew."""

    period: Period | None
    balance: Balance
    lifetime: Spending
    lifetime_budget: Fraction | None = None

    @property
    def binding(self) -> Balance:
        """The limit that leaves less."""
        if self.lifetime_budget is None:
            return self.balance
        return min(self.balance, self.lifetime.against(self.lifetime_budget), key=attrgetter("remaining"))

    @property
    def lifetime_binds(self) -> bool:
        return self.binding is not self.balance


@dataclass(frozen=True, slots=True)
class Account:
    """A ledger's terms, its sums, and the sums of the periods in question."""

    terms: Terms
    lifetime: Spending
    periods: Mapping[Period, Spending]

    def standing(self, day: date) -> Standing:
        period = self.terms.period_of(day)
        return Standing(period, self._balance(period), self.lifetime, self.terms.lifetime_budget)

    def after(self, days: Mapping[date | None, Spending]) -> "Account":
        """With these changes to the sums of each date."""
        changes = regroup(days, self.terms.period_of)
        periods = {
            period: self.periods.get(period, NOTHING) + change for period, change in changes.items() if period
        }
        return Account(self.terms, sum(changes.values(), self.lifetime), {**self.periods, **periods})

    def overspend(self, after: "Account") -> Overspend | None:
        """The worst that a change does to any limit."""
        scopes = [*after.periods, *([None] if self.terms.cap else [])]
        found = (self._overspend(scope, after._balance(scope)) for scope in scopes)
        return max(filter(None, found), key=attrgetter("shortfall"), default=None)

    def marked(self, added: Sequence[Entry], removed: Sequence[Entry] = ()) -> list[Entry]:
        """The entries, with each release that overspends marked so."""
        return [
            replace(entry, overspent=True) if overspends and entry.state is State.RELEASED else entry
            for entry, overspends in zip(added, self._each_overspends(added, removed), strict=True)
        ]

    def fitting(self, entries: Sequence[Entry]) -> int:
        """How many fit, up to the first that does not."""
        overspending = (
            index for index, overspends in enumerate(self._each_overspends(entries)) if overspends
        )
        return next(overspending, len(entries))

    def _balance(self, scope: Scope) -> Balance:
        if scope:
            return self.periods.get(scope, NOTHING).against(self.terms.budget_of(scope))
        return self.lifetime.against(self.terms.cap or self.terms.budget)

    def _each_overspends(self, added: Sequence[Entry], removed: Sequence[Entry] = ()) -> Iterator[bool]:
        periods, lifetime = dict(self.periods), self.lifetime
        for entry in added:
            days = spending_by(attrgetter("date"), [entry], removed)
            touched = filter(None, map(self.terms.period_of, days))
            before = Account(
                self.terms, lifetime, {period: periods.get(period, NOTHING) for period in touched}
            )
            after = before.after(days)
            yield before.overspend(after) is not None
            periods.update(after.periods)
            lifetime, removed = after.lifetime, ()

    def _overspend(self, scope: Scope, after: Balance) -> Overspend | None:
        if after.remaining >= 0:
            return None
        before = self._balance(scope)
        if after.total > before.total:
            return Overspend(self.terms, scope, before, before.remaining, after.total - before.total)
        # Releasing a plan leaves the total alone, but an overspend or a budget cut may have taken its room.
        if after.spent > max(before.spent, after.budget):
            return Overspend(
                self.terms, scope, before, before.budget - before.spent, after.spent - before.spent
            )
        return None
