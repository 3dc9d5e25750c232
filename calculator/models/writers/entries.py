"""Every change to a ledger's entries, each checked against the ledger rule before it is written."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from operator import attrgetter
from typing import Any

from django.utils import timezone

from calculator.domain import limits
from calculator.domain.entries import ENTRY_FIELDS, Entry, State, common_denominator, spending_by, total_of
from calculator.domain.notation import field_text
from calculator.domain.periods import Cycle
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.series import Series, revised_alike
from calculator.domain.text import parse_text, plain
from calculator.models.entry import LedgerEntry, sort_date
from calculator.models.grant import Grant
from calculator.models.history import Change
from calculator.models.running_total import RunningTotal
from calculator.models.storage import erase_deleted_text
from calculator.models.writers.base import LedgerWriter, excerpts


class EntryWriter(LedgerWriter):
    """An overspend raises `Overspend`, unless it is `confirmed`. A missing date is filled in here."""

    def __init__(self, by: Grant, *, allows_future: bool = False) -> None:
        """A release dated later than tomorrow is refused, unless the writer `allows_future`."""
        super().__init__(by)
        self.allows_future = allows_future
        self.now = timezone.now()
        self.stored: dict[int, Entry] = {}  # What it has added or released, by number.
        self.day: date | None = None  # The date that its last change counts on.

    def dated(self, entry: Entry) -> Entry:
        if entry.date:
            return entry
        return replace(entry, date=self.ledger.policy.date_of_new(entry, self.ledger.today))

    def occurrences(self, plan: Entry, series: Series) -> list[Entry]:
        return [replace(plan, date=day) for day in series.dates(plan.date or self.ledger.today)]

    def record(
        self, entries: Sequence[Entry], *, confirmed: bool = False, repeats: Cycle | None = None
    ) -> int:
        """Adds entries of one state, as a series if they repeat. Gives the first one's number."""
        posted = self._post([self.dated(entry) for entry in entries], confirmed=confirmed)
        number = self._append(posted, repeats)
        details: dict[str, Any] = {"repeats": repeats}
        if len(posted) > 1 and not repeats:
            details["rows"] = [
                [entry.label, field_text(entry.epsilon), entry.count] for entry in posted[: limits.SPLIT_ROWS]
            ]
        self._log_entries(Change(entries[0].state), number, posted, **details)
        return number

    def revisions(self, rows: Sequence[LedgerEntry], entry: Entry) -> dict[LedgerEntry, Entry]:
        """What an edit of the first of these plans makes of each that it changes. The others follow in its series."""
        old, *later = [row.require_state(State.PLANNED) for row in rows]
        new = [self.dated(entry)]
        if later:
            new += revised_alike(old, new[0], later, Cycle(str(rows[0].repeats)))
        return {row: revised for row, revised in zip(rows, new, strict=True) if revised != row.entry}

    def revise(self, revisions: Mapping[LedgerEntry, Entry]) -> None:
        old = [row.require_state(State.PLANNED) for row in revisions]
        posted = self._post(list(revisions.values()), old)
        numbers = [row.number for row in revisions]
        LedgerEntry.overwrite_all(
            dict(zip(numbers, posted, strict=True)), ledger_id=self.ledger.pk, **self._signature()
        )
        self._log_entries(
            Change.EDITED,
            numbers[0],
            posted,
            old,
            was=_describe(old[0]),
            changed=_changed_texts(old[0], posted[0]),
        )

    def remove(self, rows: Sequence[LedgerEntry]) -> None:
        old = [row.require_state(State.PLANNED) for row in rows]
        self._post([], old, any_size=True)
        LedgerEntry.objects.filter(pk__in=[row.pk for row in rows]).delete()
        self._log_entries(Change.REMOVED, rows[0].number, old)
        erase_deleted_text()

    def release(
        self,
        row: LedgerEntry,
        count: int,
        day: date | None = None,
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
        day = day or self.ledger.policy.date_of_release(plan, self.ledger.today)
        note = parse_text("\n".join(dict.fromkeys([plan.note, note])), limits.NOTE_CHARACTERS)
        release = replace(plan, count=count, state=State.RELEASED, date=day, note=note, **details)
        remarks: dict[str, object] = {}
        if plan.date and plan.date != day:
            remarks["due"] = plan.date.isoformat()

        if count == plan.count:
            [release] = self._post([release], [plan], confirmed=confirmed)
            self.stored[row.number] = release
            row.overwrite(release, planned_for=sort_date(plan), **self._signature())
            number = row.number
        else:
            rest = replace(plan, count=plan.count - count)
            rest, release = self._post([rest, release], [plan], confirmed=confirmed)
            row.overwrite(rest)
            number = self._append([release], planned_for=sort_date(plan))
            remarks["plan"] = row.number
        self._log_entries(Change.RELEASED, number, [release], [plan], **remarks)
        return number

    def void(self, row: LedgerEntry, reason: str, *, plan_again: bool = False) -> None:
        release = row.require_state(State.RELEASED)
        voided = replace(release, state=State.VOIDED, void_reason=reason)
        plans = []
        if plan_again:
            day = None if row.planned_for == date.max else row.planned_for
            plans.append(self.dated(replace(release, state=State.PLANNED, date=day, overspent=False)))
        # Together, so that a plan which takes the release's place fits wherever the release did.
        self._post([voided, *plans], [release], any_size=not plans)
        row.overwrite(voided, voided_at=timezone.now())
        self._log_entries(Change.VOIDED, row.number, [voided], reason=reason)
        if plans:
            self._log_entries(Change.PLANNED, self._append(plans), plans)

    def fitting(self, entries: list[Entry]) -> list[Entry]:
        """Those before the first that would overspend."""
        return self.ledger.project(entries).before.fitting(entries)

    def plan_for(self, release: Entry) -> LedgerEntry | None:
        """Of the plans with the same label and ε, the one of the release's date, else the earliest.

        Where the budget renews, only those of the same period count.
        """
        day = release.date or self.ledger.today
        plans = self.ledger.entries.plans().filter(folded_label=plain(release.label), epsilon=release.epsilon)
        period = self.ledger.policy.period_of(day)
        if period:
            plans = plans.between(period.start, period.end)
        return plans.filter(sort_date=day).first() or plans.first()

    def _post(
        self,
        added: Sequence[Entry],
        removed: Sequence[Entry] = (),
        *,
        confirmed: bool = False,
        any_size: bool = False,
    ) -> Sequence[Entry]:
        """The one gate: checks a change and brings every sum up to date. Gives the entries as they are to be stored.

        Whatever it refuses, it refuses before it writes, so the caller may try something else.
        """
        ledger = self.ledger
        if not self.allows_future:
            self._refuse_future_releases(added)
        size = ledger.size.after(added, removed)
        if not any_size:
            ledger.size.check_growth_to(size)
            self._check_room_in_history()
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

    def _refuse_future_releases(self, entries: Sequence[Entry]) -> None:
        today = self.ledger.today
        for entry in entries:
            if entry.is_future_release(today):
                raise Refusal(Cause.FUTURE_DATE, date=entry.date)

    def _denominator_with(self, added: Sequence[Entry]) -> Fraction:
        epsilons = [entry.epsilon for entry in added]
        try:
            return Fraction(common_denominator(epsilons, self.ledger.denominator.numerator))
        except Refusal:
            # The stored multiple still includes plans that have gone. Only at the limit is that worth a scan.
            held = self.ledger.entries.order_by().values_list("epsilon", flat=True).distinct()
            return Fraction(common_denominator([*held, *epsilons]))

    def _append(self, entries: Sequence[Entry], repeats: Cycle | None = None, **columns: Any) -> int:
        first = self.ledger.last_number + 1
        series = {"series": first, "repeats": str(repeats)} if repeats else {}
        LedgerEntry.append(entries, first, ledger_id=self.ledger.pk, **series, **columns, **self._signature())
        self.ledger.last_number += len(entries)
        self.stored.update(enumerate(entries, first))
        return first

    def _signature(self) -> dict[str, Any]:
        return {"recorded_at": self.now, "recorded_by_id": self.by.pk}

    def _log_entries(
        self, change: Change, number: int, entries: Sequence[Entry], old: Sequence[Entry] = (), **details: Any
    ) -> None:
        first, *others = entries
        self.day = first.date
        if others:
            details |= {"entries": len(entries), "total": str(total_of(entries))}
        self._log(
            change,
            [entry.date for entry in (*entries, *old)],
            number=number,
            overspent=change is Change.RELEASED and any(entry.overspent for entry in entries),
            **_describe(first),
            **details,
        )


def _describe(entry: Entry) -> dict[str, Any]:
    day = entry.date and entry.date.isoformat()
    return {"label": entry.label, "epsilon": field_text(entry.epsilon), "count": entry.count, "date": day}


def _changed_texts(old: Entry, new: Entry) -> dict[str, list[str]]:
    """Each with its old and new text, for those that `_describe` leaves out."""
    changed = {}
    for name in ENTRY_FIELDS:
        before, after = getattr(old, name), getattr(new, name)
        if before != after and name not in _describe(new):
            changed[name] = excerpts(str(before), str(after))
    return changed
