"""Every change to a ledger's entries, each checked against the ledger rule before it is written."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from operator import attrgetter
from typing import Any

from django.utils import timezone

from calculator.domain import limits
from calculator.domain.entries import Entry, State, common_denominator, spending_by
from calculator.domain.notation import field_text
from calculator.domain.periods import Cycle, step
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.text import parse_text
from calculator.models.entry import ENTRY_FIELDS, LedgerEntry
from calculator.models.history import Change
from calculator.models.running_total import RunningTotal
from calculator.models.storage import erase_deleted_text
from calculator.models.writers.base import LedgerWriter


class EntryWriter(LedgerWriter):
    """An overspend raises `Overspend`, unless it is `confirmed`."""

    def record(
        self, entries: Sequence[Entry], *, confirmed: bool = False, repeats: Cycle | None = None
    ) -> int:
        """Adds entries of one state, as a schedule if they repeat. Gives the first one's number."""
        posted = self._post(entries, confirmed=confirmed)
        number = self._append(posted, repeats)
        self._log_entries(Change(entries[0].state), number, posted, repeats=repeats)
        return number

    def import_entries(self, entries: Sequence[Entry], file_name: str, *, confirmed: bool = False) -> None:
        before = self.ledger.lifetime.total
        number = self._append(self._post(entries, confirmed=confirmed))
        total = str(self.ledger.lifetime.total - before)
        days = sorted(filter(None, {entry.date for entry in entries}), reverse=True)
        self._log(Change.IMPORTED, days, number=number, entries=len(entries), total=total, file=file_name)

    def revise(self, rows: Sequence[LedgerEntry], entry: Entry) -> None:
        """Edits a plan, or occurrences of a schedule. Those take only what changes in the first."""
        first, old = rows[0], [self._expect(row, State.PLANNED) for row in rows]
        fields = (name for name in ENTRY_FIELDS if name != "date")
        changed = {name: value for name in fields if (value := getattr(entry, name)) != getattr(first, name)}

        def date_of(row: LedgerEntry) -> date | None:
            if entry.date == first.date:
                return row.date
            if not entry.date or not row.repeats:
                return entry.date
            day = step(entry.date, Cycle(row.repeats), row.number - first.number)
            if day.year > limits.LAST_YEAR:
                raise Refusal(Cause.SERIES_ENDS_TOO_LATE, last=str(limits.LAST_YEAR))
            return day

        posted = self._post([replace(row.entry, **changed, date=date_of(row)) for row in rows], old)
        for row, new in zip(rows, posted, strict=True):
            row.overwrite(new, **self._signature())
        self._log_entries(Change.EDITED, first.number, posted, old, was=_describe(old[0]))

    def remove(self, rows: Sequence[LedgerEntry]) -> None:
        old = [self._expect(row, State.PLANNED) for row in rows]
        self._post([], old)
        LedgerEntry.objects.filter(pk__in=[row.pk for row in rows]).delete()
        self._log_entries(Change.REMOVED, rows[0].number, old)
        erase_deleted_text()

    def release(
        self,
        row: LedgerEntry,
        count: int,
        day: date,
        note: str = "",
        category: str = "",
        *,
        confirmed: bool = False,
    ) -> int:
        """The whole plan changes state in place; a part of it becomes a new entry. Gives the release's number."""
        plan = self._expect(row, State.PLANNED)
        if count > plan.count:
            raise Refusal(Cause.MORE_THAN_PLANNED, limit=plan.count)
        note = parse_text("\n".join(dict.fromkeys([plan.note, note])), limits.NOTE_CHARACTERS)
        release = replace(
            plan, count=count, state=State.RELEASED, date=day, note=note, category=category or plan.category
        )
        rest = [replace(plan, count=plan.count - count)] if count < plan.count else []
        *_, release = self._post([*rest, release], [plan], confirmed=confirmed)
        if rest:
            row.overwrite(rest[0])
            number = self._append([release])
        else:
            row.overwrite(release, **self._signature())
            number = row.number
        due = plan.date and plan.date != day and plan.date.isoformat()
        self._log_entries(Change.RELEASED, number, [release], [plan], plan=rest and row.number, due=due)
        return number

    def void(self, row: LedgerEntry, reason: str) -> None:
        release = self._expect(row, State.RELEASED)
        voided = replace(release, state=State.VOIDED, void_reason=reason)
        self._post([voided], [release], any_size=True)
        row.overwrite(voided, voided_at=timezone.now())
        self._log_entries(Change.VOIDED, row.number, [voided], reason=reason)

    def check(self, entries: Sequence[Entry]) -> None:
        """Raises the overspend that adding them would, and changes nothing."""
        days = spending_by(attrgetter("date"), entries)
        totals = self.ledger.totals_for(days)
        if overspend := totals.overspend(totals.after(days)):
            raise overspend

    def fitting(self, entries: list[Entry]) -> list[Entry]:
        """Those before the first that would overspend."""
        return entries[: self.ledger.totals_for(entry.date for entry in entries).fitting(entries)]

    def plan_for(self, release: Entry) -> LedgerEntry | None:
        """The earliest plan with the same label and ε, in the same period where the budget renews."""
        plans = self.ledger.entries.plans()
        if period := self.ledger.policy.period_of(release.date):
            plans = plans.between(period.start, period.end)
        return plans.filter(label=release.label, epsilon=release.epsilon).first()

    def _expect(self, row: LedgerEntry, state: State) -> Entry:
        if row.state != state:
            raise Refusal(Cause.NOT_PLANNED if state is State.PLANNED else Cause.NOT_RELEASED)
        return row.entry

    def _post(
        self,
        added: Sequence[Entry],
        removed: Sequence[Entry] = (),
        *,
        confirmed: bool = False,
        any_size: bool = False,
    ) -> Sequence[Entry]:
        """Checks the change and brings every sum up to date. Gives the entries as they are to be stored."""
        ledger, size = self.ledger, self.ledger.size.after(added, removed)
        if not any_size:
            ledger.size.check_growth_to(size)
        denominator = self._denominator_with(added)
        days = spending_by(attrgetter("date"), added, removed)
        totals = ledger.totals_for(days)
        after = totals.after(days)
        if overspend := totals.overspend(after):
            if not confirmed:
                raise overspend
            added = totals.with_overspends_flagged(added, removed)

        ledger.entry_count, ledger.text_bytes, ledger.denominator = size.entries, size.text_bytes, denominator
        ledger.released, ledger.planned = (
            after.lifetime.released - ledger.spent_in_other_periods,
            after.lifetime.planned,
        )
        RunningTotal.add(ledger, days, spending_by(attrgetter("category"), added, removed))
        return added

    def _denominator_with(self, added: Sequence[Entry]) -> Fraction:
        epsilons = [entry.epsilon for entry in added]
        try:
            return Fraction(common_denominator(epsilons, self.ledger.denominator.numerator))
        except Refusal:
            # The stored multiple still includes plans that have gone. Only at the limit is that worth a scan.
            held = self.ledger.entries.order_by().values_list("epsilon", flat=True).distinct()
            return Fraction(common_denominator([*held, *epsilons]))

    def _append(self, entries: Sequence[Entry], repeats: Cycle | None = None) -> int:
        first = self.ledger.last_number + 1
        series = {"series": first, "repeats": str(repeats)} if repeats else {}
        LedgerEntry.append(entries, first, ledger_id=self.ledger.pk, **series, **self._signature())
        self.ledger.last_number += len(entries)
        return first

    def _signature(self) -> dict[str, Any]:
        return {"recorded_at": timezone.now(), "recorded_by_id": self.by.pk}

    def _log_entries(
        self, change: Change, number: int, entries: Sequence[Entry], old: Sequence[Entry] = (), **details: Any
    ) -> None:
        first, *others = entries
        if others:
            details |= {"entries": len(entries), "total": str(sum(entry.cost for entry in entries))}
        self._log(
            change,
            [entry.date for entry in (*entries, *old)],
            number=number,
            overspent=first.overspent and change is Change.RELEASED,
            **_describe(first),
            **details,
        )


def _describe(entry: Entry) -> dict[str, Any]:
    day = entry.date and entry.date.isoformat()
    return {"label": entry.label, "epsilon": field_text(entry.epsilon), "count": entry.count, "date": day}
