"""Where a row that reads as an entry has not the shape of a release, or may be read wrongly."""

import re
from collections.abc import Container, Iterator, Sequence
from datetime import date
from fractions import Fraction

from calculator.domain.entries import Entry, State
from calculator.imports.formats.sheets import Row
from calculator.imports.reading.choices import Kind
from calculator.imports.reading.layout import Layout, known_names, names_epsilon
from calculator.imports.reading.totals import ROUGHLY, Totals, agree
from calculator.imports.reading.words import MENTIONS_DELTA, ColumnRole, names_a_cost, names_plans, number_in

_STATE_WORD = re.compile(
    "予定|見込|未定|中止|取り?消|未公[開表]|Planned|planned(?<!nplanned)|Cancel|cancel|Voided|Withdrawn|TB[ACD]"
)


class Doubts:
    """`at` is a position in the body. `under_plan_headings` holds rows' numbers."""

    def __init__(
        self,
        layout: Layout,
        entries: Sequence[Entry | None],
        totals: Totals,
        under_plan_headings: Container[int],
        today: date | None,
    ) -> None:
        self.layout, self.totals, self.under_plan_headings = layout, totals, under_plan_headings
        self.today = today
        plain = {at: entry for at, entry in enumerate(entries) if entry and at not in totals}
        self.has_dates = any(entry.date for entry in plain.values())
        self.has_labels = any(entry.label for entry in plain.values())
        self.last_total = max(
            (at for at, total in totals.items() if total.is_below_rows), default=len(entries)
        )
        self.next_table = _start_of_another_table(layout, entries, totals)
        self.differing_costs = set(_costs_that_differ(layout, plain))
        self.awaits_state_column = any(column.may_be is ColumnRole.STATE for column in layout.columns)

        # What a title says, such as "Planned ε", holds for every row.
        self.titles = layout.title(ColumnRole.EPSILON), layout.title(ColumnRole.DATE), layout.sheet.title
        self.is_titled_as_plans = any(map(names_plans, self.titles))
        self.state_at = layout.at.get(ColumnRole.STATE)
        self.count_at = layout.at.get(ColumnRole.COUNT)
        self.date_at = layout.at.get(ColumnRole.DATE)
        self.epsilon_at = layout.at[ColumnRole.EPSILON]
        self.width = len(layout.columns)
        if layout.header and layout.sheet.delimiter.strip():  # There a stray comma shifts the cells.
            self.width = max(at + 1 for at, column in enumerate(layout.columns) if column.title)

    def about(self, at: int, row: Row, entry: Entry) -> list[Kind]:
        text = "\t".join((*row.cells, *self.titles))
        kinds = []
        if self._stands_below_the_total(at, entry):
            kinds.append(Kind.BELOW_TOTAL)
        elif self._lacks_what_others_have(row, entry):
            kinds.append(Kind.INCOMPLETE)
        if MENTIONS_DELTA.search(text):
            kinds.append(Kind.DELTA)
        if self.is_released_in_the_future(entry):
            kinds.append(Kind.FUTURE)
        elif self._may_not_be_released(row, entry, text):
            kinds.append(Kind.STATE_WORD)
        if self.count_at is not None and not row[self.count_at]:
            kinds.append(Kind.BLANK_COUNT)
        if at in self.differing_costs:
            kinds.append(Kind.COST_DIFFERS)
        if self.epsilon_at in row.merged:
            kinds.append(Kind.SHARED_EPSILON)
        if self._is_misaligned(at, row):
            kinds.append(Kind.MISALIGNED)
        return kinds

    def is_released_in_the_future(self, entry: Entry) -> bool:
        return self.today is not None and entry.is_future_release(self.today)

    def _stands_below_the_total(self, at: int, entry: Entry) -> bool:
        if at <= self.last_total:
            return False
        return not (entry.date and self.totals[self.last_total].is_subtotal)

    def _lacks_what_others_have(self, row: Row, entry: Entry) -> bool:
        if entry.date:
            return False
        if self.has_dates and not row[self.date_at]:  # Which is all that some formats keep of a merged date.
            return True
        return self.has_labels and not entry.label and not row[self.state_at]

    def _may_not_be_released(self, row: Row, entry: Entry, text: str) -> bool:
        if entry.state is not State.RELEASED or row[self.state_at] or self.awaits_state_column:
            return False
        if self.is_titled_as_plans or row.number in self.under_plan_headings:
            return True
        return bool(_STATE_WORD.search(text))

    def _is_misaligned(self, at: int, row: Row) -> bool:
        return len(row.cells) > self.width or at > self.next_table or row.number in self.layout.sheet.joined


def _start_of_another_table(layout: Layout, entries: Sequence[Entry | None], totals: Totals) -> int:
    for at, row in enumerate(layout.body):
        if entries[at] or at in totals or layout.repeats_header(row):
            continue
        if known_names(row) > 1 and names_epsilon(row):
            return at
    return len(entries)


def _costs_that_differ(layout: Layout, entries: dict[int, Entry]) -> Iterator[int]:
    """A row's own total shows a factor that the import does not see, or one that it sees twice."""
    for index, column in enumerate(layout.columns):
        if column.role is not ColumnRole.UNUSED or not names_a_cost(column.title):
            continue
        previous = Fraction(0)
        for at, entry in entries.items():
            stated = number_in(layout.body[at][index])
            if not stated:
                continue
            increase = stated - previous  # The column may be a running total.
            if not agree(stated, entry.cost, ROUGHLY) and not agree(increase, entry.cost, ROUGHLY):
                yield at
            previous = stated
