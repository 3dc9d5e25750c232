"""The sheets of an export. An import knows their headers in both languages."""

from collections.abc import Iterator
from datetime import date

from django.utils import timezone
from django.utils.translation import gettext as _

from calculator.domain.periods import Cycle
from calculator.ledgers.context.history import history_lines
from calculator.ledgers.export.writing import Cell
from calculator.models import Ledger
from calculator.models.entry import EntryQuerySet
from calculator.web.dates import timestamp
from calculator.web.figures import DEFAULT_PLACES
from calculator.web.wording import DETAIL_NAMES, REPEATS, STATE_NAMES, names_in


def template_header() -> list[Cell]:
    return [_("Date"), _("Label"), _("Epsilon"), _("Count"), _("State"), _("Category"), _("Note")]


def entries(ledger: Ledger, rows: EntryQuerySet) -> Iterator[list[Cell]]:
    yield [*template_header(), _("Void reason"), _("Overspend"), _("Recorded by")]
    names, states, yes = (
        names_in(ledger),
        {state.value: str(word) for state, word in STATE_NAMES.items()},
        _("Yes"),
    )
    columns = "date label epsilon count state category note void_reason overspent recorded_by"
    for day, label, epsilon, count, state, *texts, overspent, by in rows.values_list(
        *columns.split()
    ).iterator():
        yield [day, label, epsilon, count, states[state], *texts, yes if overspent else "", names[by]]


def details(ledger: Ledger, first: date | None, last: date | None) -> Iterator[list[Cell]]:
    for name, label in DETAIL_NAMES.items():
        yield [str(label), getattr(ledger, name)]
    yield [_("Total ε budget"), ledger.budget]
    if ledger.renews:
        yield [_("The budget renews"), str(REPEATS[Cycle(ledger.renews)])]
        yield [_("The year starts in"), ledger.year_start_month]
        yield [_("Lifetime budget"), ledger.lifetime_budget]
        yield [_("Sum over all periods"), ledger.lifetime.total]
    if first or last:
        yield [_("Dates exported"), first, last]
    yield [_("Exported at"), timestamp(timezone.now(), ledger.zone)]


def history(ledger: Ledger, first: date | None, last: date | None) -> Iterator[list[Cell]]:
    yield [_("When"), _("What"), _("Left afterwards"), _("Who"), _("Period")]
    for line in history_lines(ledger, ledger.history.between(first, last).iterator(), DEFAULT_PLACES):
        yield [timestamp(line.event.at, ledger.zone), line.what, line.event.left, line.by, line.period]
