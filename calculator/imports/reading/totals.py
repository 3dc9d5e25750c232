"""A sheet's own sums and balances: telling them from releases, by their words and their figures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, product

from calculator.domain.entries import Entry, State
from calculator.imports.formats.sheets import Row
from calculator.imports.reading.choices import Kind
from calculator.imports.reading.layout import Layout
from calculator.imports.reading.words import STATE_BY_WORD, ColumnRole, folded, key, names_a_cost, number_in

_TOTAL = re.compile(  # 計 also ends ordinary words: 家計, 統計, 集計.
    r"total|\bsum\b|summe|gesamt|cumulative|ytd|to date|so far|(^|/ )(spent|使用済み?)$|[合小総累] ?計|総[額量和]|トータル|(?<![家統集推設会生時])計(?![^\W\d])"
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
    labels, states, counts = map(layout.cells, (ColumnRole.LABEL, ColumnRole.STATE, ColumnRole.COUNT))
    dated = {at for at, entry in enumerate(entries) if entry and entry.date}
    # These have a mark of a release, which a total would lack.
    signed = dated | {
        at for at in range(len(entries)) if key(states[at]) in STATE_BY_WORD or counts[at] == "1"
    }
    stop = (
        layout.at.get(ColumnRole.LABEL, 0) + 1
    )  # A total's caption may stand left of the labels, or anywhere.
    captions = [
        row.values if not (entries[at] and labels[at]) else [labels[at]] if at in signed else row.cells[:stop]
        for at, row in enumerate(layout.body)
    ]
    texts = [folded(" / ".join(cells)) for cells in captions]
    found = {at: Total(Kind.BALANCE) for at, text in enumerate(texts) if _BALANCE.search(text)}
    mentions = {at for at, text in enumerate(texts) if at not in found and _TOTAL.search(text)}
    named = {at for at in mentions if not _DESCRIBES.search(texts[at])}
    if len(signed) == len(entries) and not mentions:
        return found
    sums = _Sums([None if at in found or at in named else entry for at, entry in enumerate(entries)])

    starts, size = [0], len(entries)
    for at, entry in enumerate(entries):
        if at in named:
            # Since any of the last few totals (a quarter's covers its months'), or down to the next.
            end = next((later for later in range(at + 1, size) if later in named), size)
            blocks = [*(range(start, at) for start in (0, *starts[-12:])), range(at, end), range(at, size)]
            figures = _figures(layout, layout.body[at])
            exact = sums.match(figures, blocks, NOISE)
            match = exact or sums.match(figures[-1:], blocks, NOISE, with_counts=False)
            stated, block = match or (figures[-1] if figures else None, range(at, at))
            is_bare = any(_BARE_TOTAL.fullmatch(key(cell)) for cell in captions[at])
            signs = (
                is_bare,
                sums.rows_in(block) > 1,
                bool(dated),
                ColumnRole.COUNT in layout.at and not counts[at],
            )
            kind = Kind.TOTAL if sum(signs) > 1 and at not in signed else Kind.MAYBE_TOTAL
            is_below, is_part = block.stop == at > 0, bool(re.search(_PART, texts[at]))
            found[at] = Total(kind if match else Kind.WRONG_TOTAL, stated, match != exact, is_below, is_part)
        elif entry and at not in found and (at in mentions or at not in signed):
            blocks = [range(at), range(starts[-1], at)] if at or named else [range(1, size)]
            if sums.match([entry.epsilon], [block for block in blocks if sums.rows_in(block) > 1], ROUGHLY):
                found[at] = Total(Kind.MAYBE_TOTAL, entry.epsilon)
            elif at in mentions and at not in signed and not entry.category:
                found[at] = Total(Kind.WRONG_TOTAL, entry.epsilon)
        if at in found:
            starts.append(at + 1)
    return found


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
