"""The ledger rule: what entries do to each limit, and whether they fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from functools import cache
from itertools import takewhile
from operator import attrgetter

from calculator.domain import limits
from calculator.domain.entries import NO_SPENDING, Entry, Spending, State, regroup, spending_by
from calculator.domain.periods import Period
from calculator.domain.plan import Balance
from calculator.domain.policy import BudgetPolicy

Scope = Period | None  # What a limit covers: one period, or the whole ledger.
FLOAT_NOISE = Fraction(1, 10**12)  # Of the budget.


class Overspend(Exception):
    def __init__(
        self, policy: BudgetPolicy, scope: Scope, before: Balance, left: Fraction, asked: Fraction
    ) -> None:
        super().__init__(scope, left, asked)
        self.scope, self.before, self.left, self.asked = scope, before, left, asked
        self.policy = policy
        self.shortfall = asked - left
        # With a lifetime budget there are two limits. The other one, and what it would leave: negative if it lacks.
        self.other: tuple[Scope, Fraction] | None = None

    @property
    def looks_like_float_noise(self) -> bool:
        return self.shortfall < self.before.budget * FLOAT_NOISE


@dataclass(frozen=True, slots=True)
class PeriodBalance:
    """Where a ledger stands in one period, or as a whole if its budget does not renew."""

    period: Period | None
    balance: Balance
    lifetime: Spending
    lifetime_budget: Fraction | None = None

    @property
    def lifetime_balance(self) -> Balance | None:
        return self.lifetime.against(self.lifetime_budget) if self.lifetime_budget else None

    @property
    def binding(self) -> Balance:
        """The limit that leaves less."""
        return min(self._limits, key=attrgetter("remaining"))

    @property
    def is_low(self) -> bool:
        """By either limit."""
        return any(limit.percent >= limits.BUDGET_LOW_PERCENT for limit in self._limits)

    @property
    def lifetime_binds(self) -> bool:
        return self.binding is not self.balance

    @property
    def _limits(self) -> list[Balance]:
        lifetime = self.lifetime_balance
        return [self.balance, lifetime] if lifetime else [self.balance]


@dataclass(frozen=True, slots=True)
class LedgerTotals:
    """A ledger's policy, its sums, and the sums of the periods in question."""

    policy: BudgetPolicy
    lifetime: Spending
    periods: Mapping[Period, Spending]

    def balance_on(self, day: date) -> PeriodBalance:
        period = self.policy.period_of(day)
        return PeriodBalance(period, self.balance_of(period), self.lifetime, self.policy.lifetime_budget)

    def after(self, days: Mapping[date | None, Spending]) -> "LedgerTotals":
        """With these changes to the sums of each date."""
        lifetime, periods = self.lifetime, dict(self.periods)
        for period, change in regroup(days, self.policy.period_of).items():
            lifetime += change
            if period:
                periods[period] = periods.get(period, NO_SPENDING) + change
        return LedgerTotals(self.policy, lifetime, periods)

    def exceeded(self) -> list[tuple[Scope, Balance]]:
        """The periods in question that are over their budget, and then the whole ledger if it is."""
        scopes: list[Scope] = sorted(self.periods, key=attrgetter("start"))
        if self.policy.overall_budget:
            scopes.append(None)
        balances = [(scope, self.balance_of(scope)) for scope in scopes]
        return [(scope, balance) for scope, balance in balances if balance.remaining < 0]

    def overspend(self, after: "LedgerTotals") -> Overspend | None:
        """The worst that a change does to any limit."""
        found = [self._overspend(scope, balance) for scope, balance in after.exceeded()]
        worst = max(filter(None, found), key=attrgetter("shortfall"), default=None)
        if worst and self.policy.lifetime_budget:
            other = None if worst.scope else self._tightest_period(after)
            worst.other = other, after.balance_of(other).remaining
        return worst

    def with_overspends_flagged(self, added: Sequence[Entry], removed: Sequence[Entry] = ()) -> list[Entry]:
        """Releases take the room first, so that none is flagged for the sake of a plan that comes with it."""
        rooms, flagged = _Rooms(self, removed), []
        for entry in added:
            if entry.state is State.RELEASED and not rooms.take(entry):
                entry = replace(entry, overspent=True)
            flagged.append(entry)
        return flagged

    def fitting(self, entries: Sequence[Entry]) -> list[Entry]:
        """Those before the first that would overspend."""
        return list(takewhile(_Rooms(self).take, entries))

    def _tightest_period(self, after: "LedgerTotals") -> Period:
        """Of those that a change adds to, the one that it leaves least."""

        def tightness(period: Period) -> tuple[bool, Fraction]:
            old, new = self.balance_of(period), after.balance_of(period)
            return new.total > old.total or new.spent > old.spent, -new.remaining

        return max(after.periods, key=tightness)

    def balance_of(self, scope: Scope) -> Balance:
        if scope:
            return self.periods.get(scope, NO_SPENDING).against(self.policy.budget_of(scope))
        return self.lifetime.against(self.policy.overall_budget or self.policy.budget)

    def _overspend(self, scope: Scope, after: Balance) -> Overspend | None:
        before = self.balance_of(scope)
        total, released = after.total - before.total, after.spent - before.spent
        room = _Room(before)
        if room.take(total, released):
            return None
        if total > 0:
            return Overspend(self.policy, scope, before, before.remaining, total)
        return Overspend(self.policy, scope, before, before.budget - before.spent, released)


class _Room:
    """What one limit still takes. One that is exceeded already only must not be exceeded further."""

    def __init__(self, balance: Balance) -> None:
        self.for_any = max(balance.remaining, Fraction(0))
        # Releasing a plan leaves the total alone, but an overspend or a budget cut may have taken its room.
        self.for_releases = max(balance.budget - balance.spent, Fraction(0))

    def take(self, total: Fraction, released: Fraction | None) -> bool:
        """Whether all that has been taken so far fits."""
        self.for_any -= total
        if released:
            self.for_releases -= released
        return self.for_any >= 0 and self.for_releases >= 0


class _Rooms:
    """The room of every limit, as entries come one by one."""

    def __init__(self, totals: LedgerTotals, removed: Sequence[Entry] = ()) -> None:
        self.totals = totals
        self.room_of = cache(self._room_of)
        self.rooms_on = cache(self._rooms_on)
        for day, freed in spending_by(attrgetter("date"), removed).items():
            for room in self.rooms_on(day):
                room.take(-freed.total, -freed.released)

    def take(self, entry: Entry) -> bool:
        """Whether it fits."""
        cost, fits = entry.cost, True
        released = cost if entry.state is State.RELEASED else None
        for room in self.rooms_on(entry.date):
            if not room.take(cost, released):
                fits = False
        return fits

    def _room_of(self, scope: Scope) -> _Room:
        return _Room(self.totals.balance_of(scope))

    def _rooms_on(self, day: date | None) -> list[_Room]:
        policy = self.totals.policy
        rooms = []
        if policy.cycle:
            rooms.append(self.room_of(policy.period_of(day)))
        if policy.overall_budget:
            rooms.append(self.room_of(None))
        return rooms


class Projection:
    """What a change would do to a ledger's sums, before anything is written."""

    def __init__(self, before: LedgerTotals, days: Mapping[date | None, Spending]) -> None:
        self.before, self.days = before, days
        self.after = before.after(days)
        self.overspend = before.overspend(self.after)

    def check(self) -> None:
        if self.overspend:
            raise self.overspend
