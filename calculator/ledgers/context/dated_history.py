"""The history that a report or a workbook on some dates holds."""

from collections.abc import Iterator
from datetime import date

from calculator.ledgers.context.history import HistoryLine, history_lines
from calculator.models import HistoryEvent, Ledger

LINES_AT_A_TIME = 1_000


def history_between(
    ledger: Ledger, first: date | None, last: date | None, places: int
) -> Iterator[HistoryLine]:
    """Use this for any history by dates. A line's exact figure is `line.event.left`."""
    events = HistoryEvent.between(ledger, first, last).iterator(LINES_AT_A_TIME)
    return history_lines(ledger, events, places)
