"""The entries on a ledger's page: plans soonest first, then releases latest first. Its cost is bounded."""

from datetime import date
from math import ceil
from typing import NotRequired, TypedDict

from django.http import HttpRequest
from django.utils.safestring import SafeString

from calculator.domain import limits
from calculator.domain.entries import State
from calculator.ledgers.context.entries import EntryRow, entry_rows
from calculator.ledgers.context.entry_links import EntryLinks
from calculator.ledgers.forms.search import SearchForm
from calculator.models import Grant
from calculator.models.entry import EntryQuerySet
from calculator.web import cookies
from calculator.web.pages import PLACE, query, query_params
from calculator.web.templatetags import data
from calculator.web.wording import names_in

PLAN_LINES = 25
RELEASE_LINES = 25
PLANS_READ = 2 * limits.SERIES_ENTRIES
OCCURRENCES_SHOWN = 12
LONGEST_POSITION = 9  # Digits. More would overflow the database's OFFSET.


class EntryLine(TypedDict):
    """An entry. For a series it is the soonest plan, and opens to show those that follow.

    It is a flat dictionary, since a template looks up a key much faster than an attribute.
    """

    row: EntryRow
    number: SafeString
    date: str
    label: str
    state: str
    product: str
    cost: SafeString
    links: SafeString
    recorded_by: str
    has_remarks: bool
    later: NotRequired[list["EntryLine"]]
    more: NotRequired[int]  # How many plans follow, of which `later` are the first.


class EntryList:
    """Plans and releases are paged apart, by `skip` and `page`, so that neither buries the other."""

    def __init__(self, request: HttpRequest, grant: Grant, grants: list[Grant], search: SearchForm) -> None:
        """`grants` are all that are active."""
        params = request.GET.dict()
        self.search, self.ledger, self.places = search, search.ledger, cookies.places(request)
        self.names = names_in(self.ledger, grants)
        self.links = EntryLinks(grant, query(query_params(request, *PLACE)))
        # Someone who works alone is not told that their entries are theirs.
        self.unnamed = grant.pk if len(grants) == 1 else None
        self.skip = _position(params.get("skip", ""))
        self.next_skip = 0
        self.plans = self._plan_lines()

        self.page = self._page_number(params.get("page", ""))
        start = (self.page - 1) * RELEASE_LINES
        rows = self._read(self._releases()[start : start + RELEASE_LINES + 1])
        self.releases = rows[:RELEASE_LINES]
        self.has_next_page = len(rows) > RELEASE_LINES

    @property
    def found(self) -> int:
        return self.search.rows.count()

    def _read(self, stored: EntryQuerySet) -> list[EntryLine]:
        return [self._line(row) for row in entry_rows(self.ledger, stored, self.places, self.names)]

    def _line(self, row: EntryRow) -> EntryLine:
        entry = row.entry
        recorded_by = "" if row.recorder == self.unnamed else row.recorded_by
        flags = row.is_overspend, row.is_overdue, row.voided_at, row.repeats
        return EntryLine(
            row=row,
            number=SafeString(row.number),
            date=row.date,
            label=entry["label"],
            state=entry["state"],
            product=row.product,
            cost=data(row.cost),
            links=self.links.of(row),
            recorded_by=recorded_by,
            has_remarks=any([*flags, recorded_by, entry["category"], entry["note"], entry["series"]]),
        )

    def _plan_lines(self) -> list[EntryLine]:
        groups = self._plan_numbers()
        shown = [number for group in groups for number in group[:OCCURRENCES_SHOWN]]
        if not shown:
            return []
        stored = self.ledger.entries.filter(number__in=shown)
        rows = {int(line["number"]): line for line in self._read(stored)}
        lines = []
        for group in groups:
            first, *later = (rows[number] for number in group[:OCCURRENCES_SHOWN])
            first["later"], first["more"] = later, len(group) - 1
            lines.append(first)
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
        last = max(1, ceil(self._releases().count() / RELEASE_LINES))
        return min(_position(text) or last, last)


def _position(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) <= LONGEST_POSITION else 0
