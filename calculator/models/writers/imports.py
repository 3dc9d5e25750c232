"""A sheet's changes to a ledger, made as one."""

from collections.abc import Iterable
from typing import Any

from django.db.models import F
from django.utils import timezone

from calculator.domain.entries import Entry, EntryChanges, State, total_of
from calculator.domain.notation import field_text
from calculator.domain.refusals import Cause
from calculator.models.entry import LedgerEntry
from calculator.models.grant import Grant
from calculator.models.history import Change
from calculator.models.sheet import RememberedSheet
from calculator.models.storage import erase_deleted_text, in_batches
from calculator.models.writers.entries import EntryWriter, listed_numbers


class ImportWriter(EntryWriter):
    """The preview has shown each date and any overspend, so neither is refused.

    Rows come from a record of the past, so one without a date is not taken for today's.
    """

    def __init__(self, by: Grant) -> None:
        super().__init__(by)
        self.confirmed_dates = Cause.FUTURE_DATE, Cause.PAST_DATE

    def apply(self, changes: EntryChanges, file_name: str) -> None:
        incoming, outgoing = changes.incoming, changes.outgoing
        if changes.spent_in_other_periods:
            self.ledger.spent_in_other_periods = changes.spent_in_other_periods
        posted = self._post(incoming, outgoing, confirmed=True)
        replacements = dict(zip(changes.replaced, posted, strict=False))
        added = posted[len(replacements) :]

        numbers: dict[str, list[int]] = {
            "edited": [],
            "released": [],
            "voided": [],
            "removed": list(changes.removed),
        }
        for number, entry in replacements.items():
            numbers["edited" if entry.state is State.PLANNED else entry.state].append(number)
        self._store(replacements, numbers)
        details: dict[str, Any] = {name: listed_numbers(found) for name, found in numbers.items()}
        if added:
            details |= {
                "number": self._append(added, has_had_a_row=True),
                "entries": len(added),
                "total": str(total_of(added)),
            }
        for number, day in changes.planned_for.items():
            self.ledger.entries.filter(number=number).update(planned_for=day)
        if changes.spent_in_other_periods:
            details["carried"] = field_text(changes.spent_in_other_periods)

        days = sorted(filter(None, {entry.date for entry in (*incoming, *outgoing)}), reverse=True)
        only_adds = added and not outgoing
        self._log(Change.IMPORTED if only_adds else Change.UPDATED, days, file=file_name, **details)

    def remember(self, sheet: RememberedSheet, replacing: RememberedSheet | None, met: Iterable[int]) -> None:
        """`met` are the entries that have a row for the first time."""
        sheet.ledger = self.ledger
        sheet.save()
        if replacing:
            self.ledger.sheets.filter(pk=replacing.pk).delete()
        for batch in in_batches(met):
            self.ledger.entries.filter(number__in=batch).update(has_had_a_row=True)

    def _store(self, replacements: dict[int, Entry], numbers: dict[str, list[int]]) -> None:
        rows = self.ledger.entries
        for batch in in_batches(numbers["released"]):
            rows.filter(number__in=batch).update(planned_for=F("sort_date"))
        for number in numbers["voided"]:  # They keep who recorded them.
            reason = replacements.pop(number).void_reason
            rows.filter(number=number).update(
                state=State.VOIDED, void_reason=reason, voided_at=timezone.now()
            )
        if replacements:
            LedgerEntry.overwrite_all(replacements, ledger_id=self.ledger.pk, **self._signature())
        for batch in in_batches(numbers["removed"]):
            rows.filter(number__in=batch).delete()
        if numbers["removed"]:
            erase_deleted_text()
