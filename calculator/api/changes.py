"""What a POST asks for: one or more items, which are recorded together or not at all."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from calculator.api.forms import NewEntryReader, ReleaseByIdReader, check_length, read_object
from calculator.domain import limits
from calculator.domain.entries import Entry, State
from calculator.domain.notation import exact_text
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.series import Series
from calculator.domain.totals import Overspend
from calculator.ledgers.forms.entry_fields import entry_from, series_from
from calculator.models import Ledger, ReleaseWriter, keys
from calculator.models.writers.releases import Release
from calculator.models.writers.series import fitting_occurrences, record_series

FLAGS = "confirmOverspend", "confirmFuture", "confirmPast", "dryRun"  # Beside `entries`, they hold for each.
CONFIRMED_BY = {Cause.FUTURE_DATE: "confirmFuture", Cause.PAST_DATE: "confirmPast"}


class AtFault(Exception):
    """Why the item with this index is refused."""

    def __init__(self, index: int, cause: Refusal | Overspend | ValidationError, **advice: Any) -> None:
        super().__init__(index, cause)
        self.index, self.cause, self.advice = index, cause, advice


@dataclass(frozen=True, slots=True)
class Item:
    """A new entry or series; or a release from a plan, by its id or else by label and ε."""

    values: Mapping[str, Any]  # The cleaned fields.
    entry: Entry | None = None
    series: Series | None = None
    plan_id: int = 0

    @property
    def may_overspend(self) -> bool:
        """Only a release that has already happened may."""
        if self.entry and self.entry.state is State.PLANNED:
            return False
        return bool(self.values["confirmOverspend"])

    @property
    def confirmed_dates(self) -> list[Cause]:
        return [cause for cause, flag in CONFIRMED_BY.items() if self.values[flag]]

    def can_be_written_with(self, other: "Item") -> bool:
        """One step of a writer has one state, and one set of confirmations."""
        if not self.entry or not other.entry or self.series or other.series:
            return False
        return (
            self.entry.state is other.entry.state
            and self.may_overspend == other.may_overspend
            and self.confirmed_dates == other.confirmed_dates
        )


@dataclass(frozen=True)
class Request:
    items: list[Item]
    is_batch: bool = False

    @property
    def is_dry_run(self) -> bool:
        return bool(self.items[0].values["dryRun"])

    def fingerprint(self, path: str) -> str:
        """Tells a retry from another request. Empty fields are left out, so a new optional one changes none."""
        given = [{name: str(value) for name, value in item.values.items() if value} for item in self.items]
        return keys.digest(path, json.dumps(given if self.is_batch else given[0], sort_keys=True))


def new_entries(body: bytes, ledger: Ledger) -> Request:
    """The caller learns of any fault from `AtFault`, or from a `ValidationError` if it is in no one entry."""
    sent = read_object(body, limits.BATCH_BODY_BYTES)
    reader = NewEntryReader(ledger)
    if "entries" not in sent:
        check_length(body, limits.API_BODY_BYTES)
        return Request([_new_entry(reader, sent)])

    entries = sent.pop("entries")
    if not isinstance(entries, list) or not 1 <= len(entries) <= limits.BATCH_ENTRIES:
        message = _("Send a list of 1 to %s entries.") % limits.BATCH_ENTRIES
        raise ValidationError({"entries": ValidationError(message, "invalid")})
    for name in sent:
        if name not in FLAGS:
            raise ValidationError({name: ValidationError(_("There is no such field."), "unknown")})

    items = []
    for index, entry in enumerate(entries):
        try:
            if not isinstance(entry, dict) or "dryRun" in entry:
                raise ValidationError(
                    _("Each entry must be a JSON object. Put dryRun beside entries, not inside one."),
                    "invalid",
                )
            items.append(_new_entry(reader, sent | entry))
        except ValidationError as error:
            raise AtFault(index, error) from error
    return Request(items, is_batch=True)


def release_by_id(body: bytes, ledger: Ledger, number: int) -> Request:
    values = ReleaseByIdReader(ledger).read(read_object(body, limits.API_BODY_BYTES))
    return Request([Item(values, plan_id=number)])


def _new_entry(reader: NewEntryReader, sent: Mapping[str, object]) -> Item:
    values = reader.read(sent)
    return Item(values, entry_from(values), series_from(values))


def record(writer: ReleaseWriter, items: list[Item]) -> list[int]:
    """In order. Gives each item's number. The caller's transaction undoes them all if one is `AtFault`."""
    _check_room(writer.ledger, items)
    numbers: list[int] = []
    alike = [items[0]]
    for item in items[1:]:
        if not item.can_be_written_with(alike[0]):
            _record_alike(writer, alike, numbers)
            alike = []
        alike.append(item)
    _record_alike(writer, alike, numbers)
    return numbers


def _check_room(ledger: Ledger, items: list[Item]) -> None:
    """Series multiply a batch, so they are counted before the first is written."""
    entries = ledger.entry_count
    for index, item in enumerate(items):
        if item.series:
            entries += item.series.times
        if entries > limits.ENTRIES:
            raise AtFault(index, Refusal(Cause.TOO_MANY_ENTRIES, limit=limits.ENTRIES))


def _record_alike(writer: ReleaseWriter, items: list[Item], numbers: list[int]) -> None:
    writer.confirmed_dates = items[0].confirmed_dates
    try:
        numbers += _write(writer, items)
    except (Refusal, Overspend) as cause:
        if len(items) == 1:
            raise AtFault(len(numbers), cause, **_advice(writer, items[0], cause)) from cause
        # A writer refuses before it writes, so halving finds the first entry at fault.
        middle = len(items) // 2
        _record_alike(writer, items[:middle], numbers)
        _record_alike(writer, items[middle:], numbers)


def _write(writer: ReleaseWriter, items: list[Item]) -> Sequence[int]:
    item, confirmed = items[0], items[0].may_overspend
    if not item.entry:
        return writer.release([_release_by_id(writer, item)], confirmed=confirmed)
    if item.series:
        return [record_series(writer, item.entry, item.series)]
    if any(each.values["fromPlan"] for each in items):
        return writer.release(_releases(writer, items), confirmed=confirmed)
    first = writer.record([each.entry for each in items if each.entry], confirmed=confirmed)
    return range(first, first + len(items))


def _releases(writer: ReleaseWriter, items: list[Item]) -> list[Release]:
    plans = iter(writer.plans_for([item.entry for item in items if item.entry and item.values["fromPlan"]]))
    releases = []
    for item in items:
        entry = item.entry
        assert entry
        if not item.values["fromPlan"]:
            releases.append(Release(entry))
            continue
        plan = next(plans)
        if not plan:
            raise Refusal(Cause.NO_SUCH_PLAN)
        releases.append(writer.release_of(plan, entry.count, entry.date, entry.note, entry.category))
    return releases


def _release_by_id(writer: ReleaseWriter, item: Item) -> Release:
    plan = writer.ledger.entries.plans().filter(number=item.plan_id).first()
    if not plan:
        raise Refusal(Cause.NOT_PLANNED)
    if item.values["epsilon"] not in (None, plan.epsilon):
        raise Refusal(Cause.EPSILON_DIFFERS, epsilon=exact_text(plan.epsilon))
    return writer.release_of(plan, item.values["count"], item.values["date"], item.values["note"])


def _advice(writer: ReleaseWriter, item: Item, cause: Refusal | Overspend) -> dict[str, Any]:
    """What an overspend's answer adds: how much of a series fits, or the plan that a release could come from."""
    if not isinstance(cause, Overspend):
        return {}
    advice: dict[str, Any] = {"day": cause.scope.start if cause.scope else item.values["date"]}
    if item.entry and item.series:
        advice["timesThatFit"] = str(len(fitting_occurrences(writer, item.entry, item.series)))
    elif item.entry and item.entry.state is State.RELEASED and not item.values["fromPlan"]:
        [plan] = writer.plans_for([item.entry])
        if plan:
            advice["plannedEntry"] = plan.number
    return advice
