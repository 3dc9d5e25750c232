"""Every change to a ledger's entries, each checked against the ledger rule before it is written."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from operator import attrgetter
from typing import Any

from django.utils import timezone

from calculator.domain import limits
from calculator.domain.entries import (
    ENTRY_FIELDS,
    Entry,
    State,
    common_denominator,
    is_future,
    spending_by,
    total_of,
)
from calculator.domain.notation import field_text
from calculator.domain.periods import Period
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.series import Rule
from calculator.models.entry import LedgerEntry
from calculator.models.grant import Grant
from calculator.models.history import Change
from calculator.models.running_total import RunningTotal
from calculator.models.storage import erase_deleted_text
from calculator.models.writers.base import LedgerWriter, excerpts

NUMBERS_NAMED = 100  # Of each kind of change, in the history.


class EntryWriter(LedgerWriter):
    """An overspend raises `Overspend`, unless it is `confirmed`. A missing date is filled in here."""

    def __init__(self, by: Grant) -> None:
        super().__init__(by)
        # A release's date that may be a slip is refused, unless the user has confirmed it or has its period in view.
        self.confirmed_dates: Container[Cause] = ()
        self.period_in_view: Period | None = None
        self.now, self.today = timezone.now(), self.ledger.today
        self.stored: dict[int, Entry] = {}  # What it has added or released, by number.
        self.planned_for: dict[int, date | None] = {}  # The dates of the plans that those releases took.
        self.day: date | None = None  # The date that its last change counts on.

    def dated(self, entry: Entry) -> Entry:
        if entry.date:
            return entry
        return replace(entry, date=self.ledger.policy.date_of_new(entry, self.today))

    def record(self, entries: Sequence[Entry], *, confirmed: bool = False, rule: Rule | None = None) -> int:
        """Adds entries of one state, as a series if they follow a rule. Gives the first one's number."""
        posted = self._post([self.dated(entry) for entry in entries], confirmed=confirmed)
        number = self._append(posted, rule)
        details: dict[str, Any] = {"repeats": rule and rule.cycle}
        if len(posted) > 1 and not rule:
            details["rows"] = [
                [entry.label, field_text(entry.epsilon), entry.count] for entry in posted[: limits.SPLIT_ROWS]
            ]
        self._log_entries(Change(entries[0].state), number, posted, **details)
        return number

    def record_opening(self, label: str, spent: Fraction, *, confirmed: bool = False) -> None:
        """It comes before every other entry: undated or, where the budget renews, as the period begins."""
        period = self.ledger.policy.period_of(self.today)
        opening = Entry(label, spent, 1, State.RELEASED, date=period.start if period else None)
        posted = self._post([opening], confirmed=confirmed)
        self._log_entries(Change.RELEASED, self._append(posted), posted)

    def revise(self, revisions: Mapping[LedgerEntry, Entry]) -> Sequence[Entry]:
        """Gives the plans as they are now stored."""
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
        return posted

    def remove(self, rows: Sequence[LedgerEntry]) -> int:
        """Gives how many plans it removed."""
        old = [row.require_state(State.PLANNED) for row in rows]
        self._post([], old, any_size=True)
        LedgerEntry.objects.filter(pk__in=[row.pk for row in rows]).delete()
        self._log_entries(Change.REMOVED, rows[0].number, old)
        erase_deleted_text()
        return len(old)

    def void(self, row: LedgerEntry, reason: str, *, plan_again: bool = False) -> None:
        release = row.require_state(State.RELEASED)
        voided = replace(release, state=State.VOIDED, void_reason=reason)
        plans = []
        if plan_again:
            day = None if row.planned_for == date.max else row.planned_for
            if self.ledger.is_closed(day):
                day = release.date
            # The note is about the mistaken release, and stays with it.
            plan = replace(release, state=State.PLANNED, date=day, note="", overspent=False)
            plans.append(self.dated(plan))
        # Together, so that a plan which takes the release's place fits wherever the release did.
        self._post([voided, *plans], [release], any_size=not plans)
        row.overwrite(voided, voided_at=timezone.now())
        self._log_entries(Change.VOIDED, row.number, [voided], reason=reason)
        if plans:
            self._log_entries(Change.PLANNED, self._append(plans), plans)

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
        projection = ledger.project(added, removed)
        self._refuse_unconfirmed_dates(added, removed)
        size = ledger.size.after(added, removed)
        if not any_size:
            ledger.size.check_growth_to(size)
            self._check_room_in_history()
        denominator = self._denominator_with(added)
        if not confirmed:
            projection.check()
        if projection.overspend:
            added = projection.before.with_overspends_flagged(added, removed)

        ledger.entry_count, ledger.text_bytes, ledger.denominator = size.entries, size.text_bytes, denominator
        ledger.released = projection.after.lifetime.released - ledger.spent_in_other_periods
        ledger.planned = projection.after.lifetime.planned
        RunningTotal.add(ledger, projection.days, spending_by(attrgetter("category"), added, removed))
        self.spending.append(projection.days)
        return added

    def _refuse_unconfirmed_dates(self, added: Sequence[Entry], removed: Sequence[Entry]) -> None:
        planned_dates = {entry.date for entry in removed}
        for day in dict.fromkeys(entry.date for entry in added if entry.state is State.RELEASED):
            cause = day and self._doubt_about(day, is_as_planned=day in planned_dates)
            if cause and cause not in self.confirmed_dates:
                raise Refusal(cause, date=day)

    def _doubt_about(self, day: date, *, is_as_planned: bool) -> Cause | None:
        if is_future(day, self.today):
            return Cause.FUTURE_DATE
        if is_as_planned or (self.today - day).days <= limits.FAR_PAST_DAYS:
            return None
        period = self.ledger.policy.period_of(day)
        if period and period.end < self.today and period != self.period_in_view:
            return Cause.PAST_DATE
        return None

    def _denominator_with(self, added: Sequence[Entry]) -> Fraction:
        epsilons = [entry.epsilon for entry in added]
        try:
            return Fraction(common_denominator(epsilons, self.ledger.denominator.numerator))
        except Refusal:
            # The stored multiple still includes plans that have gone. Only at the limit is that worth a scan.
            held = self.ledger.entries.order_by().values_list("epsilon", flat=True).distinct()
            return Fraction(common_denominator([*held, *epsilons]))

    def _append(self, entries: Sequence[Entry], rule: Rule | None = None, **columns: Any) -> int:
        first = self.ledger.last_number + 1
        if rule:
            columns |= {"series": first, "repeats": str(rule.cycle), "repeats_on": rule.day}
        LedgerEntry.append(entries, first, ledger_id=self.ledger.pk, **columns, **self._signature())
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


def listed_numbers(numbers: Sequence[int]) -> str:
    text = ", ".join(map(str, sorted(numbers)[:NUMBERS_NAMED]))
    return f"{text}, … ({len(numbers)})" if len(numbers) > NUMBERS_NAMED else text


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
