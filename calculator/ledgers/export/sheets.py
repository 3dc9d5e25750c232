"""The sheets of an export. An import knows their headers in both languages."""

from collections.abc import Iterator
from datetime import date

from django.utils import timezone
from django.utils.translation import gettext as _

from calculator.domain.periods import Cycle, Period
from calculator.ledgers.context.closed import last_closed_day
from calculator.ledgers.context.dated_history import history_between
from calculator.ledgers.export.writing import Cell, Heading
from calculator.models import HistoryEvent, Ledger
from calculator.models.entry import EntryQuerySet
from calculator.web.dates import period_name, timestamp
from calculator.web.figures import DEFAULT_PLACES
from calculator.web.wording import DETAIL_NAMES, REPEATS, STATE_NAMES, names_in


def template_columns() -> dict[str, Heading]:
    """The fields that a user fills in."""
    return {
        "date": Heading(_("Date"), 14),
        "label": Heading(_("Label"), 32),
        "epsilon": Heading(_("Epsilon"), 16, is_text=True),
        "count": Heading(_("Count"), 10),
        "state": Heading(_("State"), 14),
        "category": Heading(_("Category"), 18),
        "note": Heading(_("Note"), 36),
    }


def entries(ledger: Ledger, rows: EntryQuerySet, *, for_audit: bool = False) -> Iterator[list[Cell]]:
    """The CSV is not `for_audit`: programs may count on its ten columns."""
    columns = template_columns() | {
        "void_reason": Heading(_("Void reason"), 24),
        "overspent": Heading(_("Overspend"), 16),
        "recorded_by": Heading(_("Recorded by"), 20),
    }
    if for_audit:
        columns |= {
            "number": Heading(_("No."), 8),
            "recorded_at": Heading(_("Recorded at"), 24),
            "planned_for": Heading(_("Planned for"), 14),
        }
    yield list(columns.values())

    names, zone = names_in(ledger), ledger.zone
    states = {state.value: str(word) for state, word in STATE_NAMES.items()}
    overspends = {True: _("Yes"), False: ""}
    for row in rows.values(*columns).iterator():
        row["state"] = states[row["state"]]
        row["overspent"] = overspends[row["overspent"]]
        row["recorded_by"] = names[row["recorded_by"]]
        if for_audit:
            row["recorded_at"] = timestamp(row["recorded_at"], zone)
            if row["planned_for"] == date.max:  # The plan had no date.
                row["planned_for"] = None
        yield [row[name] for name in columns]

    if ledger.spent_in_other_periods:  # With no count or state, by which an import tells it from an entry.
        carried: dict[str, Cell] = {
            "label": _("ε spent in other periods"),
            "epsilon": ledger.spent_in_other_periods,
        }
        yield [carried.get(name) for name in columns]


def details(
    ledger: Ledger, first: date | None, last: date | None, period: Period | None
) -> Iterator[list[Cell]]:
    for name, label in DETAIL_NAMES.items():
        yield [str(label), getattr(ledger, name)]
    if period:
        yield [_("Period"), period_name(period)]
    yield [_("Total ε budget"), ledger.balance_on(ledger.nearest_to_today(first, last)).balance.budget]
    if ledger.renews:
        yield [_("The budget renews"), str(REPEATS[Cycle(ledger.renews)])]
        yield [_("The year starts in"), ledger.year_start_month]
        yield [_("Lifetime budget"), ledger.lifetime_budget]
        yield [_("Sum over all periods"), ledger.lifetime.total]
    if first or last:
        yield [_("Dates exported"), first, last]
    yield from _closing(ledger, first, last)
    yield [_("Exported at"), timestamp(timezone.now(), ledger.zone)]


def _closing(ledger: Ledger, first: date | None, last: date | None) -> Iterator[list[Cell]]:
    day = last_closed_day(ledger, first, last)
    if not day:
        return
    yield [_("Closed through"), day]
    line = HistoryEvent.closing_of(ledger, day)
    if line:
        yield [_("Closed by"), names_in(ledger)[line.by_id]]
        yield [_("Closed at"), timestamp(line.at, ledger.zone)]


def history(ledger: Ledger, first: date | None, last: date | None) -> Iterator[list[Cell]]:
    yield [
        Heading(_("When"), 24),
        Heading(_("What"), 64),
        Heading(_("Left afterwards"), 16),
        Heading(_("Who"), 20),
        Heading(_("Period"), 20),
    ]
    for line in history_between(ledger, first, last, DEFAULT_PLACES):
        yield [timestamp(line.event.at, ledger.zone), line.what, line.event.left, line.by, line.period]
