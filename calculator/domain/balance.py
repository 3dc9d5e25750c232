"""A budget against what is spent and planned: the sum that plans and ledgers share."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from fractions import Fraction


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
