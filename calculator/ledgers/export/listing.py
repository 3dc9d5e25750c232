"""The list of ledgers as sheets. There is no row of totals, as ε does not add up across ledgers."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from calculator.ledgers.context.listing import ChangeLine, LedgerList, LedgerRow
from calculator.ledgers.export.writing import Cell, Heading
from calculator.web import figures
from calculator.web.dates import period_name, timestamp
from calculator.web.wording import listed


def ledgers(listing: LedgerList) -> Iterator[list[Cell]]:
    yield [
        Heading(_("Ledger"), 32),
        Heading(_("Needs attention"), 32),
        Heading(_("Period"), 18),
        Heading(_("Total ε budget"), 16),
        Heading(_("Released"), 14),
        Heading(_("Planned"), 14),
        Heading(_("Left"), 14),
        Heading(_("Percent used"), 14),
        Heading(_("Lifetime budget"), 16),
        Heading(_("Sum over all periods"), 20),
        Heading(_("Due next"), 28),
        Heading(_("Due on"), 14),
        Heading(_("Last change"), 24),
        Heading(_("What"), 64),
        Heading(_("Who"), 20),
        Heading(_("Result"), 22),
        Heading(_("Closed"), 22),
        Heading(_("Overdue plans"), 14),
        Heading(_("First overdue plan"), 28),
    ]
    for row in listing.rows:
        yield _ledger_cells(row)


def changes(listing: LedgerList) -> Iterator[list[Cell]]:
    yield [Heading(_("Ledger"), 32), Heading(_("When"), 24), Heading(_("What"), 64), Heading(_("Who"), 20)]
    for line in listing.changes:
        yield [line.row.label, *_change_cells(line)]
    if listing.has_more_changes:
        yield [_("Not every change is listed here. Each ledger’s history has them all.")]


def _ledger_cells(row: LedgerRow) -> list[Cell]:
    balance = row.standing.balance
    cells: list[Cell] = [
        row.label,
        listed(tag.text for tag in row.warnings),
        period_name(row.period) if row.period else None,
        balance.budget,
        balance.spent,
        balance.planned,
        balance.remaining,
        figures.round_to(balance.percent, figures.PERCENT_PLACES, up=True),
        row.standing.lifetime_budget,
        row.standing.lifetime.total if row.period else None,
    ]
    if row.next_plan:
        cells += [row.next_plan.label, row.next_plan.day]
    else:
        cells += [None, None]
    if row.last_change:
        cells += _change_cells(row.last_change)
    else:
        cells += [None, None, None]
    cells += [row.result.verdict, row.closed, row.overdue_plans]
    return [*cells, row.first_overdue.label if row.first_overdue else None]


def _change_cells(line: ChangeLine) -> list[Cell]:
    return [timestamp(line.event.at, line.row.ledger.zone), line.what, line.by]
