"""The preview of a split."""

from dataclasses import dataclass
from fractions import Fraction

from calculator.domain.ledger import Entry
from calculator.presentation import figures
from calculator.presentation.figures import Figure


@dataclass(frozen=True, slots=True)
class Share:
    entry: Entry
    each: Figure
    total: Figure
    percent: Figure


@dataclass(frozen=True, slots=True)
class SplitResult:
    shares: list[Share]
    total: Figure

    @classmethod
    def of(cls, entries: list[Entry], places: int) -> "SplitResult":
        total = sum((entry.cost for entry in entries), Fraction(0))
        shares = [
            Share(
                entry,
                each=figures.spent(entry.epsilon, places),
                total=figures.spent(entry.cost, places),
                percent=figures.percent(100 * entry.cost / total, places),
            )
            for entry in entries
        ]
        return cls(shares, figures.spent(total, places))
