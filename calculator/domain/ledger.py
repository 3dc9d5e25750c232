"""The ledger rule: what an entry does to the balance, and whether it fits."""

import datetime
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from fractions import Fraction
from math import lcm

from . import limits
from .balance import Balance
from .refusals import Cause, Refusal


class State(StrEnum):
    PLANNED = auto()
    RELEASED = auto()
    VOIDED = auto()


@dataclass(frozen=True, slots=True)
class Entry:
    label: str
    epsilon: Fraction
    count: int
    state: State
    date: datetime.date | None = None
    category: str = ""
    note: str = ""
    void_reason: str = ""
    overspent: bool = False

    @property
    def cost(self) -> Fraction:
        return self.epsilon * self.count

    @property
    def text_bytes(self) -> int:
        text = self.label + self.category + self.note + self.void_reason
        return len(text.encode()) + text.count('"')  # CSV doubles each quote.


class Overspend(Exception):
    def __init__(self, left: Fraction, asked: Fraction) -> None:
        super().__init__(left, asked)
        self.left, self.asked, self.shortfall = left, asked, asked - left


def shift(balance: Balance, entry: Entry, sign: int) -> Balance:
    """The balance with an entry added (1) or taken out (-1)."""
    cost = entry.epsilon * (entry.count * sign)
    if entry.state is State.RELEASED:
        return Balance(balance.budget, balance.spent + cost, balance.planned)
    if entry.state is State.PLANNED:
        return Balance(balance.budget, balance.spent, balance.planned + cost)
    return balance


def overspend(before: Balance, after: Balance) -> Overspend | None:
    if after.remaining >= 0:
        return None
    if after.total > before.total:
        return Overspend(before.remaining, after.total - before.total)
    # Releasing a plan leaves the total alone, but an overspend or a budget cut may have taken its room.
    if after.spent > max(before.spent, after.budget):
        return Overspend(before.budget - before.spent, after.spent - before.spent)
    return None


def post(
    balance: Balance,
    entries: Sequence[Entry],
    replacing: Entry | None = None,
    confirmed: Collection[State] = (),
) -> tuple[Balance, list[Entry]]:
    """Add entries, all or none. One that overspends passes only if its state is among the `confirmed`."""
    before, after = balance, shift(balance, replacing, -1) if replacing else balance
    posted, refused = [], False
    for entry in entries:
        after = shift(after, entry, 1)
        if overspend(before, after):
            refused |= entry.state not in confirmed
            if entry.state is State.RELEASED:
                entry = replace(entry, overspent=True)
        posted.append(entry)
        before = after
    if refused and (whole := overspend(balance, after)):
        raise whole
    return after, posted


@dataclass(frozen=True, slots=True)
class Size:
    """What a ledger's limits count. Voided entries count too, as they are exported with the rest."""

    entries: int = 0
    text_bytes: int = 0
    denominator: int = 1

    def plus(self, added: Sequence[Entry]) -> "Size":
        entries = self.entries + len(added)
        if entries > limits.ENTRIES:
            raise Refusal(Cause.TOO_MANY_ENTRIES, limit=limits.ENTRIES)
        denominator = common_denominator((entry.epsilon for entry in added), self.denominator)
        text_bytes = self.text_bytes + sum(entry.text_bytes for entry in added)
        if text_bytes > limits.LEDGER_TEXT_BYTES:
            raise Refusal(Cause.TOO_MUCH_TEXT, limit=limits.LEDGER_TEXT_BYTES // limits.MEGABYTE)
        return Size(entries, text_bytes, denominator)


def common_denominator(epsilons: Iterable[Fraction], denominator: int = 1) -> int:
    for other in {epsilon.denominator for epsilon in epsilons}:
        denominator = lcm(denominator, other)
        if denominator >= 10**limits.DENOMINATOR_DIGITS:
            raise Refusal(Cause.DENOMINATOR_TOO_LONG, limit=limits.DENOMINATOR_DIGITS)
    return denominator
