"""A ledger's entries as the rows of a table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from calculator.domain.entries import State
from calculator.domain.notation import field_text
from calculator.domain.periods import Cycle
from calculator.models import Ledger
from calculator.models.entry import EntryQuerySet
from calculator.web import figures
from calculator.web.dates import day_name, time_name
from calculator.web.figures import Figure
from calculator.web.wording import REPEATS, STATE_NAMES, names_in


@dataclass(frozen=True, slots=True)
class EntryRow:
    number: str
    entry: Mapping[str, Any]  # As it is stored.
    date: str
    state_name: str
    product: str
    cost: Figure
    repeats: str
    is_overspend: bool
    is_overdue: bool
    recorder: int | None
    recorded_by: str
    recorded_at: str
    voided_at: str


def entry_rows(
    ledger: Ledger, rows: EntryQuerySet, places: int, names: Mapping[int | None, str] | None = None
) -> Iterator[EntryRow]:
    """Reads plain values in batches, as a report may have 200,000 rows."""
    names, today = names or names_in(ledger), ledger.today
    states = {state.value: str(word) for state, word in STATE_NAMES.items()}
    when = lru_cache(1)(partial(time_name, zone=ledger.zone))  # The rows of an import share theirs.
    for row in rows.values().iterator():
        is_plan, epsilon, count = row["state"] == State.PLANNED, row["epsilon"], row["count"]
        yield EntryRow(
            number=str(row["number"]),
            entry=row,
            date=day_name(row["date"]) if row["date"] else "",
            state_name=states[row["state"]],
            product=f"{field_text(epsilon)} × {count}",
            cost=figures.spent(epsilon * count, places),
            repeats=str(REPEATS[Cycle(row["repeats"])]) if row["repeats"] and is_plan else "",
            is_overspend=row["overspent"],
            is_overdue=is_plan and row["sort_date"] < today,
            recorder=row["recorded_by_id"],
            recorded_by=names[row["recorded_by_id"]],
            recorded_at=when(row["recorded_at"]),
            voided_at=when(row["voided_at"]) if row["voided_at"] else "",
        )
