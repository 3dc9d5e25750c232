"""The sheet against the ledger as it will be, as in a bank reconciliation."""

from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from calculator.domain.entries import NO_SPENDING, Entry, Spending, State, spending_of
from calculator.domain.totals import Projection
from calculator.imports import held as stored
from calculator.imports.matching import substance
from calculator.imports.update import Update
from calculator.models import Ledger, RunningTotal

LISTED = 200


@dataclass(frozen=True, slots=True)
class Discrepancy:
    """An entry that is not as its row is, or has none."""

    number: int
    entry: Entry | None  # None if it has been removed.
    row: Entry | None = None


class SheetBalance:
    """Where the budget renews, it covers the periods from the sheet's first to its last."""

    def __init__(self, update: Update, projection: Projection) -> None:
        self.update, ledger = update, update.ledger
        self.of_sheet = spending_of(list(update.rows.values()))
        self.span = self._span()
        self.of_ledger = projection.after.lifetime
        self.carried = ledger.spent_in_other_periods
        if self.span:
            self.of_ledger = _spending_between(ledger, *self.span) + self._change_in_span(projection)
            self.carried = Fraction(0)
        found = self._of_rows() + self._without_rows()
        self.discrepancies, self.has_more = found[:LISTED], len(found) > LISTED

    @property
    def difference(self) -> Spending:
        ledger, sheet = self.of_ledger, self.of_sheet
        return Spending(ledger.released - sheet.released, ledger.planned - sheet.planned)

    @property
    def is_equal(self) -> bool:
        return not self.discrepancies and self.of_ledger == self.of_sheet

    def _span(self) -> tuple[date, date] | None:
        entries = [*self.update.rows.values(), *(held.entry for held in self.update.missing)]
        days = [entry.date for entry in entries if entry.date]
        policy = self.update.ledger.policy
        if not policy.cycle or not days:
            return None
        first, last = policy.period_of(min(days)), policy.period_of(max(days))
        assert first and last
        return first.start, last.end

    def _change_in_span(self, projection: Projection) -> Spending:
        assert self.span
        first, last = self.span
        changes = [change for day, change in projection.days.items() if day and first <= day <= last]
        return sum(changes, NO_SPENDING)

    def _of_rows(self) -> list[Discrepancy]:
        """A row without a match becomes an entry just as it is."""
        found = []
        for place, match in self.update.matches.items():
            number, row = self.update.numbers[place], match.row
            if number > self.update.ledger.last_number:
                continue
            entry = self._afterwards(match.held.number, match.held.entry) if match.held else None
            counts = entry is not None and entry.state is not State.VOIDED
            if not counts and row.state is State.VOIDED:
                continue
            if not entry or substance(entry) != substance(row):
                found.append(Discrepancy(number, entry, row))
        return found

    def _without_rows(self) -> list[Discrepancy]:
        """Those whose rows have gone come first."""
        update, ledger = self.update, self.update.ledger
        passed = {*update.numbers.values(), *update.changes.removed}
        numbers = [held.number for held in update.missing if held.number not in passed]
        if ledger.entry_count:
            entries = ledger.entries.exclude(state=State.VOIDED).by_date()
            if self.span:
                entries = entries.between(*self.span)
            first_numbers = entries.values_list("number", flat=True)[: len(passed) + LISTED + 1]
            numbers += [number for number in first_numbers if number not in passed]

        listed = list(dict.fromkeys(numbers))[: LISTED + 1]
        held = stored.numbered(ledger, listed)
        found = []
        for number in listed:
            entry = self._afterwards(number, held[number].entry)
            if entry and entry.state is not State.VOIDED:
                found.append(Discrepancy(number, entry))
        return found

    def _afterwards(self, number: int, entry: Entry) -> Entry | None:
        changes = self.update.changes
        if number in changes.replaced:
            return changes.replaced[number][1]
        return None if number in changes.removed else entry


def _spending_between(ledger: Ledger, first: date, last: date) -> Spending:
    totals = ledger.running_totals.filter(
        kind=RunningTotal.Grouping.PERIOD, key__range=(str(first), str(last))
    )
    return sum(RunningTotal.read(totals).values(), NO_SPENDING)
