"""What a ledger's limits count. Voided entries count too, as they stay in the record."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

from calculator.domain import limits
from calculator.domain.ledger import Entry
from calculator.domain.refusals import Cause, Refusal


@dataclass(frozen=True, slots=True)
class Size:
    entries: int = 0
    text_bytes: int = 0
    history_lines: int = 0

    def after(self, added: Sequence[Entry], removed: Sequence[Entry] = ()) -> "Size":
        text_bytes = sum(entry.text_bytes for entry in added) - sum(entry.text_bytes for entry in removed)
        return Size(
            self.entries + len(added) - len(removed), self.text_bytes + text_bytes, self.history_lines
        )

    def check_growth_to(self, new: "Size") -> None:
        if new.entries > limits.ENTRIES:
            raise Refusal(Cause.TOO_MANY_ENTRIES, limit=limits.ENTRIES)
        if new.text_bytes > max(self.text_bytes, limits.LEDGER_TEXT_BYTES):
            raise Refusal(Cause.TOO_MUCH_TEXT, limit=limits.LEDGER_TEXT_BYTES // limits.MEGABYTE)

    @property
    def percent_full(self) -> int:
        return max(
            100 * self.entries // limits.ENTRIES,
            100 * self.text_bytes // limits.LEDGER_TEXT_BYTES,
            100 * self.history_lines // limits.HISTORY_LINES,
        )

    @property
    def is_nearly_full(self) -> bool:
        return self.percent_full >= limits.NEARLY_FULL_PERCENT


def common_denominator(epsilons: Iterable[Fraction], denominator: int = 1) -> int:
    for other in {epsilon.denominator for epsilon in epsilons}:
        denominator = lcm(denominator, other)
        if denominator >= 10**limits.DENOMINATOR_DIGITS:
            raise Refusal(Cause.DENOMINATOR_TOO_LONG, limit=limits.DENOMINATOR_DIGITS)
    return denominator
