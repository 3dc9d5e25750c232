"""Every change to a ledger's entries, each checked against the ledger rule before it is written."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from operator import attrgetter
from typing import Any

from django.utils import timezone

from calculator.domain import limits
from calculator.domain.entries import ENTRY_FIELDS, Entry, State, common_denominator, spending_by
from calculator.domain.notation import field_text
from calculator.domain.periods import Cycle, series_date
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.text import parse_text
from calculator.models.entry import LedgerEntry
from calculator.models.history import Change
from calculator.models.running_total import RunningTotal
from calculator.models.storage import erase_deleted_text
from calculator.models.writers.base import LedgerWriter


class EntryWriter(LedgerWriter):
    """An overspend raises `Overspend`, unless it is `confirmed`."""

    written = ""  # The numbers of the entries that it last added or released, as in "4-15".

    def record(
        self, entries: Sequence[Entry], *, confirmed: bool = False, repeats: Cycle | None = None
    ) -> int:
        """Adds entries of one state, as a series if they repeat. Gives the first one's number."""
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
        """Edits a plan, or occurrences of a series. Those take only what changes in the first."""
        first = rows[0]
        old = [row.require_state(State.PLANNED) for row in rows]
        changes = {}
        for name in ENTRY_FIELDS:
            if getattr(entry, name) != getattr(first, name):
                changes[name] = getattr(entry, name)

        new = []
        for row in rows:
            revised = replace(row.entry, **changes)
            if "date" in changes and entry.date and row.repeats:
                day = series_date(entry.date, Cycle(row.repeats), row.number - first.number)
                revised = replace(revised, date=day)
            new.append(revised)

        posted = self._post(new, old)
        for row, revised in zip(rows, posted, strict=True):
            row.overwrite(revised, **self._signature())
        self._log_entries(Change.EDITED, first.number, posted, old, was=_describe(old[0]))

    def remove(self, rows: Sequence[LedgerEntry]) -> None:
        old = [row.require_state(State.PLANNED) for row in rows]
        self._post([], old)
        LedgerEntry.objects.filter(pk__in=[row.pk for row in rows]).delete()
        self._log_entries(Change.REMOVED, rows[0].number, old)
        erase_deleted_text()

    def release(
        self,
        row: LedgerEntry,
        count: int,
        day: date,
        *,
        note: str = "",
        confirmed: bool = False,
        **details: Any,
    ) -> int:
        """The whole plan changes state in place; a part of it becomes a new entry. Gives the release's number.

        The note is added to the plan's. Any other `details`, such as a category, replace the plan's.
        """
        plan = row.require_state(State.PLANNED)
        if count > plan.count:
            raise Refusal(Cause.MORE_THAN_PLANNED, limit=plan.count)
        note = parse_text("\n".join(dict.fromkeys([plan.note, note])), limits.NOTE_CHARACTERS)
        release = replace(plan, count=count, state=State.RELEASED, date=day, note=note, **details)
        remarks: dict[str, object] = {}
        if plan.date and plan.date != day:
            remarks["due"] = plan.date.isoformat()

        if count == plan.count:
            [release] = self._post([release], [plan], confirmed=confirmed)
            row.overwrite(release, **self._signature())
            number, self.written = row.number, f"{row.number}-{row.number}"
        else:
            rest = replace(plan, count=plan.count - count)
            rest, release = self._post([rest, release], [plan], confirmed=confirmed)
            row.overwrite(rest)
            number = self._append([release])
            remarks["plan"] = row.number
        self._log_entries(Change.RELEASED, number, [release], [plan], **remarks)
        return number

    def void(self, row: LedgerEntry, reason: str) -> None:
        release = row.require_state(State.RELEASED)
        voided = replace(release, state=State.VOIDED, void_reason=reason)
        self._post([voided], [release], any_size=True)
        row.overwrite(voided, voided_at=timezone.now())
        self._log_entries(Change.VOIDED, row.number, [voided], reason=reason)

    def fitting(self, entries: list[Entry]) -> list[Entry]:
        """Those before the first that would overspend."""
        return self.ledger.project(entries).before.fitting(entries)

    def plan_for(self, release: Entry) -> LedgerEntry | None:
        """The earliest plan with the same label and ε, in the same period where the budget renews."""
        plans = self.ledger.entries.plans()
        period = self.ledger.policy.period_of(release.date)
        if period:
            plans = plans.between(period.start, period.end)
        return plans.filter(label=release.label, epsilon=release.epsilon).first()

    def _post(
        self,
        added: Sequence[Entry],
        removed: Sequence[Entry] = (),
        *,
        confirmed: bool = False,
        any_size: bool = False,
    ) -> Sequence[Entry]:
        """The one gate: checks a change and brings every sum up to date. Gives the entries as they are to be stored."""
        ledger = self.ledger
        size = ledger.size.after(added, removed)
        if not any_size:
            ledger.size.check_growth_to(size)
        denominator = self._denominator_with(added)
        projection = ledger.project(added, removed)
        if not confirmed:
            projection.check()
        if projection.overspend:
            added = projection.before.with_overspends_flagged(added, removed)

        ledger.entry_count, ledger.text_bytes, ledger.denominator = size.entries, size.text_bytes, denominator
        ledger.released = projection.after.lifetime.released - ledger.spent_in_other_periods
        ledger.planned = projection.after.lifetime.planned
        RunningTotal.add(ledger, projection.days, spending_by(attrgetter("category"), added, removed))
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
        self.written = f"{first}-{self.ledger.last_number}"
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
