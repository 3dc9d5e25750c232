"""A budget against what is spent and planned, and the calculator's four inputs to every figure of its result."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from fractions import Fraction

from calculator.domain import limits


class Status(StrEnum):
    WITHIN = auto()
    EXHAUSTED = auto()
    OVER = auto()


@dataclass(frozen=True, slots=True)
class Balance:
    budget: Fraction
    spent: Fraction = Fraction(0)
    planned: Fraction = Fraction(0)
    total: Fraction = field(init=False)
    remaining: Fraction = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "total", self.spent + self.planned)
        object.__setattr__(self, "remaining", self.budget - self.total)
        # One float among the three makes the result a float.
        if not isinstance(self.remaining, Fraction):
            raise TypeError("ε must be a Fraction")

    @property
    def status(self) -> Status:
        if not self.remaining:
            return Status.EXHAUSTED
        return Status.WITHIN if self.remaining.numerator > 0 else Status.OVER

    @property
    def percent(self) -> Fraction:
        return 100 * self.total / self.budget


@dataclass(frozen=True, slots=True)
class Plan:
    budget: Fraction
    spent: Fraction
    per_release: Fraction
    count: int

    @property
    def balance(self) -> Balance:
        return Balance(self.budget, self.spent, self.per_release * self.count)


@dataclass(frozen=True, slots=True)
class Outcome:
    balance: Balance
    additional_releases: int
    max_releases: int
    max_per_release: Fraction | None

    @property
    def suggested_count(self) -> int | None:
        """The largest count that fits, if it is worth offering and the form would accept it."""
        return self.max_releases if 0 < self.max_releases <= limits.MAX_COUNT else None

    @property
    def suggested_epsilon(self) -> Fraction | None:
        """The largest ε that fits, if the form would accept it."""
        largest = self.max_per_release
        return largest if largest and largest >= limits.MIN_EPSILON else None


EXAMPLE = Plan(budget=Fraction(5), spent=Fraction("2.4"), per_release=Fraction("0.35"), count=4)


def assess(plan: Plan) -> Outcome:
    unspent = plan.budget - plan.spent
    max_releases = max(0, unspent // plan.per_release)
    return Outcome(
        balance=plan.balance,
        additional_releases=max(0, max_releases - plan.count),
        max_releases=max_releases,
        max_per_release=unspent / plan.count if plan.count and unspent > 0 else None,
    )
