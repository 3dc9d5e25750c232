"""A sheet's own sums and balances: telling them from releases, by their words and their figures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from calculator.domain.entries import Entry, State
from calculator.imports.formats.sheets import Row
from calculator.imports.reading.choices import RowKind
from calculator.imports.reading.layout import Layout
from calculator.imports.reading.words import STATE_BY_WORD, ColumnRole, folded, key, names_a_cost, number_in

_PLAIN_TOTAL = re.compile(r"(sub|grand)?totals?|[合小総累]*計")
# A caption has "/ " before each of its cells. Every row is searched, and a plain mark is found faster than ^.
_TOTAL = re.compile(
    r"total|summe|gesamt|cumulative|ytd|to date|so far|[合小総累月期年度] ?計|総[額量和]|トータル"
    r"|/ (spent|使用済み?|all|everything|全体)$"
)
# These name releases as often as totals: Sum of fees, 家計.
_SUM, _ENDS_AS_A_TOTAL = re.compile(r"\bsum\b"), re.compile(r"計(?![^\W\d])")
_BALANCE = re.compile(
    r"budget|remain|balance|available|予 ?算|残|上限|余[りち裕]|未使用|差引|繰越|allocation|配分|割当"
    r"|/ (うち|内訳)|of which|記[入載]例"
)
_BALANCE_WORD = re.compile(r"\b(?:(?:left|unused|unspent|limit|cap|allowance)\b|例\W|example)")
_UNIT = 10**45  # Sums are kept in whole units, far finer than any ε.
NOISE, ROUGHLY = 10**12, 20  # One part in so many. A spreadsheet's own sum has noise in its last digits.


@dataclass(frozen=True, slots=True)
class Total:
    kind: RowKind
    stated: Fraction | None = None
    ignores_counts: bool = False
    is_below_rows: bool = False


Totals = dict[int, Total]  # By position in the body.


@dataclass(slots=True)
class _Tally:
    rows: int = 0
    planned_rows: int = 0
    cost: int = 0
    planned: int = 0
    epsilon: int = 0  # Without the counts.

    def add(self, entry: Entry | None) -> None:
        if entry and entry.state is not State.VOIDED:
            units = _units(entry.epsilon)
            self.rows += 1
            self.cost += units * entry.count
            self.epsilon += units
            if entry.state is State.PLANNED:
                self.planned_rows += 1
                self.planned += units * entry.count

    def comes_to(self, figure: Fraction, fewest_rows: int = 1) -> bool:
        """All rows together, or the released or the planned ones."""
        units = _units(figure)
        released = self.cost - self.planned, self.rows - self.planned_rows
        for total, rows in (self.cost, self.rows), released, (self.planned, self.planned_rows):
            if total and rows >= fewest_rows and abs(units - total) * NOISE <= total:
                return True
        return False


def agree(stated: Fraction | int, actual: Fraction | int, parts: int) -> bool:
    return actual > 0 and max(stated - actual, actual - stated) * parts <= actual


def find_totals(layout: Layout, entries: Sequence[Entry | None]) -> Totals:
    """A total is compared with the rows since the previous one, and with all the rows above."""
    found: Totals = {}
    above = _Tally()
    tallies = [above]  # From the first total on, the rows since the last one come first.
    for at, entry in enumerate(entries):
        total = _total_at(at, layout, entries, tallies)
        if total:
            found[at] = total
        if total and total.kind is not RowKind.WRONG_TOTAL:
            tallies = [_Tally(), above]
            continue
        for tally in tallies:
            tally.add(entry)
    if 0 in found and found[0].kind is RowKind.WRONG_TOTAL:  # In the first row, it sums those below.
        below = _Tally()
        for at, entry in enumerate(entries):
            if at not in found:
                below.add(entry)
        found[0] = _total_at(0, layout, entries, [below]) or found[0]
    return found


def _total_at(
    at: int, layout: Layout, entries: Sequence[Entry | None], tallies: list[_Tally]
) -> Total | None:
    row, entry = layout.body[at], entries[at]
    is_marked = _has_mark_of_a_release(layout, row, entry)
    caption: Sequence[str] = row.values
    if entry and entry.label:  # A total's caption may also stand left of the labels.
        caption = [entry.label] if is_marked else row.cells[: layout.at[ColumnRole.LABEL] + 1]
    text = "/ " + folded(" / ".join(caption))
    if _BALANCE.search(text) or _BALANCE_WORD.search(text):
        return Total(RowKind.BALANCE)
    if _TOTAL.search(text) or (not is_marked and _ENDS_AS_A_TOTAL.search(text)):
        is_plain = not is_marked and any(_PLAIN_TOTAL.fullmatch(key(cell)) for cell in caption)
        ends_a_table = at > 0 and not is_marked and (is_plain or bool(_TOTAL.search(text)))
        return _named_total(layout, row, tallies, is_plain, is_below_rows=ends_a_table)
    if not entry:
        return None

    lacks_its_label = ColumnRole.LABEL in layout.at and not entry.label
    is_placed_as_a_total = not is_marked and (lacks_its_label or at == len(entries) - 1)
    says_sum = "sum" in text and _SUM.search(text)
    if not (is_placed_as_a_total or says_sum or _ENDS_AS_A_TOTAL.search(text)):
        return None
    # In a run of like rows, each equals the only release or the only plan above it.
    fewest_rows = 2 if at > 0 and _continues_a_run(entry, entries[at - 1]) else 1
    for tally in tallies:
        if tally.rows > 1 and tally.comes_to(entry.epsilon, fewest_rows):
            return Total(RowKind.MAYBE_TOTAL, entry.epsilon)
    if says_sum and key(text) == "sum" and _covers_two_rows_above(entry, entries[max(at - 2, 0) : at]):
        return Total(RowKind.MAYBE_TOTAL, entry.epsilon)
    return None


def _has_mark_of_a_release(layout: Layout, row: Row, entry: Entry | None) -> bool:
    if (entry and entry.date) or row[layout.at.get(ColumnRole.COUNT)] == "1":
        return True
    state = row[layout.at.get(ColumnRole.STATE)]
    return bool(state) and key(state) in STATE_BY_WORD


def _continues_a_run(entry: Entry, above: Entry | None) -> bool:
    return bool(above and above.date and entry.date and above.epsilon == entry.epsilon)


def _covers_two_rows_above(entry: Entry, above: Sequence[Entry | None]) -> bool:
    return len(above) == 2 and entry.epsilon >= sum(each.epsilon for each in above if each)


def _named_total(
    layout: Layout, row: Row, tallies: list[_Tally], is_plain: bool, is_below_rows: bool
) -> Total:
    figures = _figures(layout, row)
    # After one row, an equal figure may be chance, unless that row has a date or count which this one lacks.
    fewest_rows = 1 if layout.at.keys() & {ColumnRole.DATE, ColumnRole.COUNT} else 2
    for tally in tallies:
        kind = RowKind.TOTAL if is_plain and tally.rows >= fewest_rows else RowKind.MAYBE_TOTAL
        for figure in figures:
            if tally.comes_to(figure):
                return Total(kind, figure, is_below_rows=is_below_rows)
        if figures and agree(_units(figures[-1]), tally.epsilon, NOISE):
            return Total(kind, figures[-1], ignores_counts=True, is_below_rows=is_below_rows)
    return Total(RowKind.WRONG_TOTAL, figures[-1] if figures else None, is_below_rows=is_below_rows)


def _figures(layout: Layout, row: Row) -> list[Fraction]:
    """The ε cell and then those of columns of costs, or else whichever cells hold numbers."""
    cells = [row[layout.at[ColumnRole.EPSILON]]]
    cells += [row[at] for at, column in enumerate(layout.columns) if names_a_cost(column.title)]
    if not any(cells):
        cells = [cell for at, cell in enumerate(row.cells) if at != layout.at.get(ColumnRole.COUNT)]
    return list(filter(None, map(number_in, cells)))


def _units(value: Fraction) -> int:
    numerator, denominator = value.as_integer_ratio()
    return numerator * _UNIT // denominator
