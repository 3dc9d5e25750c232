"""Where a row that reads as an entry has not the shape of a release, or may be read wrongly."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from fractions import Fraction
from operator import attrgetter

from calculator.domain.entries import Entry, State
from calculator.imports.formats.sheets import Row
from calculator.imports.reading.choices import RowKind
from calculator.imports.reading.layout import Layout, known_names, names_epsilon
from calculator.imports.reading.totals import ROUGHLY, Totals, agree
from calculator.imports.reading.words import MENTIONS_DELTA, ColumnRole, names_a_cost, names_plans, number_in

_STATE_WORD = re.compile(
    "予定|見込|未定|中止|取り?消|未公[開表]|Planned|planned(?<!nplanned)|Cancel|cancel|Voided|Withdrawn|TB[ACD]"
)


# The cells that a doubt is about, beside any that hold the word which raised it.
_ROLES_IN_DOUBT = {
    RowKind.WRONG_TOTAL: (ColumnRole.LABEL, ColumnRole.EPSILON),
    RowKind.MAYBE_TOTAL: (ColumnRole.LABEL, ColumnRole.EPSILON),
    RowKind.BALANCE: (ColumnRole.LABEL,),
    RowKind.INCOMPLETE: (ColumnRole.DATE, ColumnRole.LABEL),
    RowKind.STATE_WORD: (ColumnRole.STATE,),
    RowKind.FUTURE: (ColumnRole.DATE, ColumnRole.STATE),
    RowKind.BLANK_COUNT: (ColumnRole.COUNT,),
    RowKind.COST_DIFFERS: (ColumnRole.EPSILON, ColumnRole.COUNT),
    RowKind.SHARED_EPSILON: (ColumnRole.EPSILON,),
    RowKind.MISALIGNED: (ColumnRole.DATE, ColumnRole.LABEL, ColumnRole.EPSILON, ColumnRole.COUNT),
}
_WORDS_IN_DOUBT = {RowKind.DELTA: MENTIONS_DELTA, RowKind.STATE_WORD: _STATE_WORD}


def columns_of(kinds: Sequence[RowKind], row: Row, layout: Layout) -> list[int]:
    found: set[int] = set()
    for kind in kinds:
        found.update(layout.at[role] for role in _ROLES_IN_DOUBT.get(kind, ()) if role in layout.at)
        if word := _WORDS_IN_DOUBT.get(kind):
            found.update(at for at, cell in enumerate(row.cells) if word.search(cell))
    return sorted(found)


class Doubts:
    """`at` is a position in the body."""

    def __init__(
        self, layout: Layout, entries: Sequence[Entry | None], totals: Totals, today: date | None
    ) -> None:
        self.layout, self.today = layout, today
        plain = {at: entry for at, entry in enumerate(entries) if entry and at not in totals}
        self.has_dates = any(map(attrgetter("date"), plain.values()))
        self.has_labels = any(map(attrgetter("label"), plain.values()))
        self.last_total = _last_total(totals, default=len(entries))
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
        self.width = _width(layout)

    def about(self, at: int, row: Row, entry: Entry) -> list[RowKind]:
        text = "\t".join((*row.cells, *self.titles))
        kinds = []
        if at > self.last_total:
            kinds.append(RowKind.BELOW_TOTAL)
        elif self._lacks_what_others_have(row, entry):
            kinds.append(RowKind.INCOMPLETE)
        if MENTIONS_DELTA.search(text):
            kinds.append(RowKind.DELTA)
        if self.is_released_in_the_future(entry):
            kinds.append(RowKind.FUTURE)
        elif self._may_not_be_released(row, entry, text):
            kinds.append(RowKind.STATE_WORD)
        if self.count_at is not None and not row[self.count_at]:
            kinds.append(RowKind.BLANK_COUNT)
        if at in self.differing_costs:
            kinds.append(RowKind.COST_DIFFERS)
        if self.epsilon_at in row.merged:
            kinds.append(RowKind.SHARED_EPSILON)
        if self._is_misaligned(at, row):
            kinds.append(RowKind.MISALIGNED)
        return kinds

    def is_released_in_the_future(self, entry: Entry) -> bool:
        return self.today is not None and entry.is_future_release(self.today)

    def _lacks_what_others_have(self, row: Row, entry: Entry) -> bool:
        if entry.date:
            return False
        if self.has_dates and not row[self.date_at]:  # Which is all that some formats keep of a merged date.
            return True
        return self.has_labels and not entry.label and not row[self.state_at]

    def _may_not_be_released(self, row: Row, entry: Entry, text: str) -> bool:
        if entry.state is not State.RELEASED or row[self.state_at] or self.awaits_state_column:
            return False
        return self.is_titled_as_plans or bool(_STATE_WORD.search(text))

    def _is_misaligned(self, at: int, row: Row) -> bool:
        return len(row.cells) > self.width or at > self.next_table or row.number in self.layout.sheet.joined


def _last_total(totals: Totals, default: int) -> int:
    return max((at for at, total in totals.items() if total.is_below_rows), default=default)


def _width(layout: Layout) -> int:
    if layout.header and layout.sheet.delimiter.strip():  # There a stray comma shifts the cells.
        return max(at + 1 for at, column in enumerate(layout.columns) if column.title)
    return len(layout.columns)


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
            if not stated or not entry.epsilon:
                continue
            increase = stated - previous  # The column may be a running total.
            if not agree(stated, entry.cost, ROUGHLY) and not agree(increase, entry.cost, ROUGHLY):
                yield at
            previous = stated
