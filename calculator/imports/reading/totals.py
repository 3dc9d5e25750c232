"""A sheet's own sums and balances: telling them from releases, by their words and their figures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, product

from calculator.domain.entries import Entry, State
from calculator.imports.formats.sheets import Row
from calculator.imports.reading.choices import Kind
from calculator.imports.reading.layout import Layout
from calculator.imports.reading.words import STATE_BY_WORD, ColumnRole, folded, key, names_a_cost, number_in

_TOTAL = re.compile(  # 計 also ends ordinary words: 家計, 統計, 集計.
    r"total|\bsum\b|summe|gesamt|cumulative|ytd|to date|so far|(^|/ )(spent|使用済み?)$|[合小総累] ?計|(^|/ )(all|everything|全体)$|総[額量和]|トータル|(?<![家統集推設会生時])計(?![^\W\d])"
)
_BALANCE = re.compile(
    r"budget|remain|balance|available|\b(left|un(used|spent)|limit|cap|allowance)\b|予 ?算|残(?![業存留])|上限|余[りち裕]|未使用|差引|繰越"
    r"|allocation|配分|割当|(^|/ )(うち|内訳)|of which|記[入載]例|(^|\W)例\W|\bexample"
)
_PART = r"sub|小 ?計|[上下前後]?半?期|月|\b([qh]\d|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_BARE_TOTAL = re.compile(
    rf"({_PART}|\d|令和|年度?|第|四|fy|grand|の|ε)*(totals?|[合小総累]*計)(ε|epsilon|spent|used|額)*"
)
_DESCRIBES = re.compile(  # As in "Total population", but not in "Total for May" or "Total spent".
    r"(total |[合総累]計)(?!(of|for|to|a[st]|in|so|all|this|year)\b|fy|q\d|us[ea]|spen|cost|consum|releas|plan|priv|eps|amount|[εの額値量使消])[^\W\d]"
)
_UNIT = 10**45  # Sums are compared in whole units, far finer than any ε.
NOISE, ROUGHLY = 10**12, 20  # One part in so many. A spreadsheet's own sum has noise in its last digits.


@dataclass(frozen=True, slots=True)
class Total:
    kind: Kind
    stated: Fraction | None = None
    ignores_counts: bool = False
    is_below_rows: bool = False
    is_subtotal: bool = False


Totals = dict[int, Total]  # By position in the body.


def agree(stated: Fraction | int, actual: Fraction | int, parts: int) -> bool:
    return actual > 0 and max(stated - actual, actual - stated) * parts <= actual


def find_totals(layout: Layout, entries: Sequence[Entry | None]) -> Totals:
    return _TotalFinder(layout, entries).find()


class _TotalFinder:
    """`at` is a position in the body."""

    def __init__(self, layout: Layout, entries: Sequence[Entry | None]) -> None:
        self.layout, self.entries, self.size = layout, entries, len(entries)
        self.labels = layout.cells(ColumnRole.LABEL)
        self.states = layout.cells(ColumnRole.STATE)
        self.counts = layout.cells(ColumnRole.COUNT)
        self.has_dates = any(entry.date for entry in entries if entry)
        self.marked = {at for at in range(self.size) if self._has_mark_of_a_release(at)}
        self.captions = [self._caption(at) for at in range(self.size)]
        self.texts = [folded(" / ".join(cells)) for cells in self.captions]
        self.balances = {at for at, text in enumerate(self.texts) if _BALANCE.search(text)}
        self.mentions = {at for at, text in enumerate(self.texts) if _TOTAL.search(text)} - self.balances
        self.named = {at for at in self.mentions if not _DESCRIBES.search(self.texts[at])}
        self.starts = [0]  # Of the blocks of rows between totals.

    @cached_property
    def sums(self) -> "_Sums":
        not_summed = self.balances | self.named
        return _Sums([None if at in not_summed else entry for at, entry in enumerate(self.entries)])

    def find(self) -> Totals:
        found = {}
        for at, entry in enumerate(self.entries):
            if at in self.balances:
                found[at] = Total(Kind.BALANCE)
            elif at in self.named:
                found[at] = self._named_total(at)
            elif entry and self._could_be_an_unnamed_total(at) and self._equals_rows_above(at, entry):
                found[at] = Total(Kind.MAYBE_TOTAL, entry.epsilon)
            else:
                continue
            self.starts.append(at + 1)
        return found

    def _has_mark_of_a_release(self, at: int) -> bool:
        entry = self.entries[at]
        return bool(entry and entry.date) or self.counts[at] == "1" or key(self.states[at]) in STATE_BY_WORD

    def _caption(self, at: int) -> Sequence[str]:
        """A total's caption may stand left of the labels or, in a row that has no label, anywhere."""
        row = self.layout.body[at]
        if not self.entries[at] or not self.labels[at]:
            return row.values
        if at in self.marked:
            return [self.labels[at]]
        return row.cells[: self.layout.at[ColumnRole.LABEL] + 1]

    def _could_be_an_unnamed_total(self, at: int) -> bool:
        """Any other row that equals a sum does so by chance."""
        if at in self.mentions:
            return True
        if at in self.marked:
            return False
        lacks_its_label = ColumnRole.LABEL in self.layout.at and not self.labels[at]
        return lacks_its_label or at == self.size - 1

    def _equals_rows_above(self, at: int, entry: Entry) -> bool:
        blocks = [block for block in (range(at), range(self.starts[-1], at)) if self.sums.rows_in(block) > 1]
        return bool(self.sums.match([entry.epsilon], blocks, NOISE))

    def _named_total(self, at: int) -> Total:
        figures, blocks = _figures(self.layout, self.layout.body[at]), self._blocks_it_may_sum(at)
        is_subtotal = bool(re.search(_PART, self.texts[at]))
        with_counts = self.sums.match(figures, blocks, NOISE)
        match = with_counts or self.sums.match(figures[-1:], blocks, NOISE, with_counts=False)
        if not match:
            stated = figures[-1] if figures else None
            return Total(Kind.WRONG_TOTAL, stated, is_below_rows=at > 0, is_subtotal=is_subtotal)
        stated, block = match
        return Total(
            Kind.TOTAL if self._is_plainly_a_total(at, block) else Kind.MAYBE_TOTAL,
            stated,
            ignores_counts=not with_counts,
            is_below_rows=at > 0 and block.stop == at,
            is_subtotal=is_subtotal,
        )

    def _blocks_it_may_sum(self, at: int) -> list[range]:
        """Since any of the last few totals (a quarter's covers its months'), or down to the next."""
        above = [range(start, at) for start in (0, *self.starts[-12:])]
        next_total = next((later for later in range(at + 1, self.size) if later in self.named), self.size)
        return [*above, range(at, next_total), range(at, self.size)]

    def _is_plainly_a_total(self, at: int, block: range) -> bool:
        if at in self.marked:
            return False
        says_only_total = any(_BARE_TOTAL.fullmatch(key(cell)) for cell in self.captions[at])
        sums_several_rows = self.sums.rows_in(block) > 1
        lacks_a_count = ColumnRole.COUNT in self.layout.at and not self.counts[at]
        return sum([says_only_total, sums_several_rows, self.has_dates, lacks_a_count]) >= 2


def _figures(layout: Layout, row: Row) -> list[Fraction]:
    """The ε cell and then those of columns of costs, or else whichever cells hold numbers."""
    costs = [at for at, column in enumerate(layout.columns) if names_a_cost(column.title)]
    cells = [row[at] for at in (layout.at[ColumnRole.EPSILON], *costs) if row[at]]
    others = [cell for at, cell in enumerate(row.cells) if at != layout.at.get(ColumnRole.COUNT)]
    return [number for number in map(number_in, cells or others) if number]


class _Sums:
    """The sums that people put under a table: with or without the counts, of all rows or of one state."""

    def __init__(self, entries: Sequence[Entry | None]) -> None:
        self.counted = [0, *accumulate(entry is not None for entry in entries)]
        self.running: dict[bool, list[list[int]]] = {True: [], False: []}
        for states in {State.RELEASED, State.PLANNED}, {State.RELEASED}, {State.PLANNED}:
            kept = [entry if entry and entry.state in states else None for entry in entries]
            pairs = [(_units(entry.epsilon), entry.count) if entry else (0, 0) for entry in kept]
            self.running[True].append([0, *accumulate(units * count for units, count in pairs)])
            self.running[False].append([0, *accumulate(units for units, _ in pairs)])

    def rows_in(self, block: range) -> int:
        return self.counted[block.stop] - self.counted[block.start]

    def match(
        self, figures: list[Fraction], blocks: list[range], parts: int, with_counts: bool = True
    ) -> tuple[Fraction, range] | None:
        for figure, block, running in product(figures, blocks, self.running[with_counts]):
            if agree(_units(figure), running[block.stop] - running[block.start], parts):
                return figure, block
        return None


def _units(value: Fraction) -> int:
    return value.numerator * _UNIT // value.denominator
