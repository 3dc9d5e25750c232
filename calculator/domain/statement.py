"""Totals, running balance and subtotals of a whole ledger, in one pass."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import lcm

from .balance import Balance
from .ledger import State

# ε as numerator and denominator, count, state, category.
Line = tuple[tuple[int, int], int, str, str]


class Statement:
    """Counts whole units of 1/`scale`, which is as exact as adding fractions and several times faster."""

    def __init__(self, budget: Fraction, lines: Sequence[Line]) -> None:
        self.scale = lcm(budget.denominator, *{line[0][1] for line in lines})
        self.costs: dict[str, list[int]] = {State.RELEASED: [], State.PLANNED: []}
        self._by_category: dict[str, Counter[str]] = {state: Counter() for state in self.costs}
        self._left: list[int] = []
        left = int(budget * self.scale)
        for (numerator, denominator), count, state, category in lines:
            if state in self.costs:
                cost = numerator * count * (self.scale // denominator)
                left -= cost
                self.costs[state].append(cost)
                self._by_category[state][category] += cost
            self._left.append(left)
        self.balance = Balance(budget, *(Fraction(sum(costs), self.scale) for costs in self.costs.values()))

    def left_after(self, position: int) -> Fraction:
        return Fraction(self._left[position], self.scale)

    def subtotals(self, most: int | None = None) -> list[tuple[str, Balance]]:
        """The largest categories first."""
        released, planned = self._by_category.values()
        return [
            (
                name,
                Balance(
                    self.balance.budget, *(Fraction(part[name], self.scale) for part in (released, planned))
                ),
            )
            for name, _ in (released + planned).most_common(most)
        ]
