"""The entries on a ledger's page: plans soonest first, then releases latest first. Its cost is bounded."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from calculator.domain import limits
from calculator.domain.entries import State
from calculator.ledgers.context.entries import EntryRow, entry_rows
from calculator.ledgers.forms.search import SearchForm
from calculator.models.entry import EntryQuerySet

PLAN_LINES = 25
RELEASE_LINES = 50
PLANS_READ = 2 * limits.SERIES_ENTRIES
OCCURRENCES_SHOWN = 12
LONGEST_POSITION = 9  # Digits. More would overflow the database's OFFSET.


@dataclass(frozen=True, slots=True)
class Line:
    """An entry. For a series it is the soonest plan, and opens to show those that follow."""

    row: EntryRow
    later: list[EntryRow]
    size: int = 1

    @property
    def is_cut_short(self) -> bool:
        return self.size > 1 + len(self.later)


class EntryList:
    """Plans and releases are paged apart, by `skip` and `page`, so that neither buries the other."""

    def __init__(
        self, search: SearchForm, params: Mapping[str, str], names: Mapping[int | None, str], places: int
    ) -> None:
        self.search, self.ledger, self.places = search, search.ledger, places
        self.names = names
        self.skip = _position(params.get("skip", ""))
        self.next_skip = 0
        self.plans = self._plan_lines()

        self.page = self._page_number(params.get("page", ""))
        start = (self.page - 1) * RELEASE_LINES
        rows = self._read(self._releases()[start : start + RELEASE_LINES + 1])
        self.releases = [Line(row, []) for row in rows[:RELEASE_LINES]]
        self.has_next_page = len(rows) > RELEASE_LINES

    @property
    def found(self) -> int:
        return self.search.rows.count()

    def _read(self, stored: EntryQuerySet) -> list[EntryRow]:
        return list(entry_rows(self.ledger, stored, self.places, self.names))

    def _plan_lines(self) -> list[Line]:
        groups = self._plan_numbers()
        shown = [number for group in groups for number in group[:OCCURRENCES_SHOWN]]
        if not shown:
            return []
        stored = self.ledger.entries.filter(number__in=shown)
        rows = {int(row.number): row for row in self._read(stored)}
        lines = []
        for group in groups:
            first, *later = (rows[number] for number in group[:OCCURRENCES_SHOWN])
            lines.append(Line(first, later, len(group)))
        return lines

    def _plan_numbers(self) -> list[list[int]]:
        """Those of each line. Notes where the next page of plans starts, if there is one."""
        plans = self.search.rows.plans().values_list("number", "series")
        is_ungrouped = self.search.lists_each_occurrence
        groups: dict[int, list[int]] = {}
        for index, (number, series) in enumerate(plans[self.skip : self.skip + PLANS_READ + 1]):
            key = number if is_ungrouped or not series else series
            if index == PLANS_READ or (key not in groups and len(groups) == PLAN_LINES):
                self.next_skip = self.skip + index
                break
            groups.setdefault(key, []).append(number)
        return list(groups.values())

    def _releases(self) -> EntryQuerySet:
        """With the voided ones."""
        rows = self.search.rows.exclude(state=State.PLANNED).by_date().reverse()
        if self.next_skip:  # The database would otherwise walk back through every future plan.
            return rows.filter(sort_date__lte=max(map(self._latest_date, (State.RELEASED, State.VOIDED))))
        return rows

    def _latest_date(self, state: State) -> date:
        latest = self.ledger.entries.filter(state=state).by_date().last()
        return latest.sort_date if latest else date.min

    def _page_number(self, text: str) -> int:
        """Releases are counted only beyond the first page. A page past the end gives the last."""
        if text != "last" and _position(text) <= 1:
            return 1
        last = max(1, -(-self._releases().count() // RELEASE_LINES))
        return min(_position(text) or last, last)


def _position(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) <= LONGEST_POSITION else 0
