"""The entries that a sheet's rows may stand for. How many are read follows the sheet, and not the ledger."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum, auto

from django.db.models import Q

from calculator.domain.entries import ENTRY_FIELDS, Entry, State
from calculator.domain.text import plain
from calculator.models import Ledger
from calculator.models.entry import EntryQuerySet, sort_date
from calculator.models.storage import in_batches

NEARBY = timedelta(days=45)  # Enough for a date that was a month out.
SIMILAR_FOR_A_ROW, SIMILAR_FOR_ANY_SHEET = 2, 2_000
LABELS_IN_A_QUERY = 500


class Origin(Enum):
    GONE_ROW = auto()  # The sheet's last version had a row for it, and this one has not the same row.
    OTHER_ROW = auto()  # It has, or once had, some other row.
    NO_ROW = auto()  # It came from a page or a pipeline, or from an import before rows were remembered.


@dataclass(slots=True, eq=False)
class Held:
    """An entry of the ledger."""

    number: int
    entry: Entry
    origin: Origin
    planned_for: date | None = None  # The date of the plan that a release came from.
    recorder: int | None = None


def read(rows: EntryQuerySet) -> Iterator[Held]:
    """Call it within a `consistent_read`."""
    columns = "number", "has_had_a_row", "planned_for", "recorded_by", *ENTRY_FIELDS
    for values in rows.values(*columns).iterator():
        number = values.pop("number")
        planned_for, recorder = values.pop("planned_for"), values.pop("recorded_by")
        origin = Origin.OTHER_ROW if values.pop("has_had_a_row") else Origin.NO_ROW
        values["state"] = State(values["state"])
        yield Held(number, Entry(**values), origin, planned_for, recorder)


def numbered(ledger: Ledger, numbers: Iterable[int]) -> dict[int, Held]:
    found: dict[int, Held] = {}
    for batch in in_batches(numbers):
        found |= {held.number: held for held in read(ledger.entries.filter(number__in=batch).order_by())}
    return found


def like(ledger: Ledger, rows: Collection[Entry], known: Collection[int]) -> dict[int, Held]:
    """Every entry that a row could equal, and a bounded number that it may resemble. `known` are left out."""
    if not rows or ledger.entry_count <= len(known):
        return {}
    found = _of_the_same_days(ledger, rows, known)
    most = SIMILAR_FOR_ANY_SHEET + SIMILAR_FOR_A_ROW * len(rows)
    numbers: set[int] = set()
    for similar in _similar(ledger, rows):
        numbers.update(similar.values_list("number", flat=True)[: most + len(known)])
    return found | numbered(ledger, numbers.difference(found, known))


def _of_the_same_days(ledger: Ledger, rows: Collection[Entry], known: Collection[int]) -> dict[int, Held]:
    """With a row's label and ε. Of many that are alike, only as many as there are rows."""
    wanted = {(sort_date(row), plain(row.label), row.epsilon) for row in rows}
    entries = ledger.entries.order_by()
    labels = {label for _day, label, _epsilon in wanted}
    if len(labels) <= LABELS_IN_A_QUERY:
        entries = entries.filter(folded_label__in=labels)

    numbers, alike = [], Counter[object]()
    columns = "number", "sort_date", "folded_label", "epsilon", "count", "state", "category"
    for days in in_batches({day for day, _label, _epsilon in wanted}):
        found = entries.filter(sort_date__in=days).values_list(*columns)
        for number, day, label, epsilon, *rest in found.iterator():
            if number in known or (day, label, epsilon) not in wanted:
                continue
            likeness = day, label, epsilon, *rest
            if alike[likeness] < len(rows):
                alike[likeness] += 1
                numbers.append(number)
    return numbered(ledger, numbers)


def _similar(ledger: Ledger, rows: Collection[Entry]) -> Iterator[EntryQuerySet]:
    days = {row.date for row in rows if row.date}
    entries = ledger.entries.order_by()
    near = Q()
    if days and all(row.date for row in rows):
        span = min(days) - NEARBY, max(days) + NEARBY
        near = Q(sort_date__range=span) | Q(planned_for__range=span) | Q(sort_date=date.min)
    for labels in in_batches({plain(row.label) for row in rows}):
        yield entries.plans().filter(folded_label__in=labels)
        yield entries.filter(near, folded_label__in=labels).exclude(state=State.PLANNED)
    for batch in in_batches(days):
        yield entries.filter(sort_date__in=batch).order_by("has_had_a_row")
