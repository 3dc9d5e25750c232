"""Adding a series, and changing its plans together. An `EntryWriter` checks and writes the entries."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from itertools import islice, pairwise

from calculator.domain.entries import Entry, State
from calculator.domain.periods import Period
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.series import Rule, Series, largest_epsilon, revised_alike
from calculator.domain.totals import Projection
from calculator.models.entry import LedgerEntry
from calculator.models.writers.entries import EntryWriter


def record_series(writer: EntryWriter, plan: Entry, series: Series) -> int:
    """Gives the first occurrence's number."""
    first = plan.date or writer.today
    return writer.record(_occurrences(plan, series, first), rule=series.rule(first))


def fitting_occurrences(writer: EntryWriter, plan: Entry, series: Series) -> list[Entry]:
    """Those before the first that would overspend."""
    plans = _occurrences(plan, series, plan.date or writer.today)
    return writer.ledger.project(plans).before.fitting(plans)


def _occurrences(plan: Entry, series: Series, first: date) -> list[Entry]:
    return [replace(plan, date=day) for day in series.dates(first)]


class Revision:
    """An edit of the first of these plans, and what it makes of the others, which follow it in its series."""

    def __init__(self, writer: EntryWriter, rows: Sequence[LedgerEntry], entry: Entry) -> None:
        self.writer, self.ledger, self.rows = writer, writer.ledger, rows
        self.old = [row.require_state(State.PLANNED) for row in rows]
        self.new_rule: Rule | None = None  # Only if the series starts again from a new date.

        first = writer.dated(entry)
        later = revised_alike(self.old[0], first, self.old[1:])
        if later and first.date != self.old[0].date:
            later = self._moved(later, first.date)
        self.new = [first, *later]

        self.changes: dict[LedgerEntry, Entry] = {}
        for row, old, new in zip(rows, self.old, self.new, strict=True):
            if new != old:
                self.changes[row] = new

    def project(self) -> Projection:
        return self.ledger.project(self.new, self.old)

    def largest_epsilon(self) -> Fraction:
        totals = self.ledger.totals_for(plan.date for plan in self.new)
        return largest_epsilon(totals, self.old, self.new)

    def write(self) -> Sequence[Entry]:
        """Gives the plans that have changed, as they are now stored."""
        stored = self.writer.revise(self.changes)
        if self.new_rule:
            moved = LedgerEntry.objects.filter(pk__in=[row.pk for row in self.rows])
            moved.update(repeats_on=self.new_rule.day)
        return stored

    def _moved(self, later: list[Entry], first: date | None) -> list[Entry]:
        """A removed occurrence leaves its gap, and one that stays keeps its cycle to itself."""
        if not first:
            return [replace(plan, date=None) for plan in later]
        self.new_rule = self.rows[0].rule.moved_to(first)
        series = self.rows[0].occurrences()
        stored = {row.number for row in series}
        staying = set(series) - set(self.rows)
        taken = [row.planned_for or row.sort_date for row in staying]
        taken = [day for day in taken if date.min < day < date.max]  # The others stand for no date.

        month = self.ledger.year_start_month
        own_cycle = Period.around(first, self.new_rule.cycle, month)
        clash = min((day for day in taken if own_cycle.start <= day <= own_cycle.end), default=None)
        if clash and not own_cycle.start <= self.rows[0].sort_date <= own_cycle.end:
            raise Refusal(Cause.CYCLE_IS_TAKEN, date=clash)

        free_dates = self.new_rule.free_dates_after(first, taken, month)
        moved = []
        for (before, row), plan in zip(pairwise(self.rows), later, strict=True):
            removed = set(range(before.number + 1, row.number)) - stored
            moved.append(replace(plan, date=next(islice(free_dates, len(removed), None))))
        return moved
