"""Every row of a sheet, with its entry and what is doubtful about it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from fractions import Fraction
from itertools import pairwise

from calculator.domain.entries import Entry, State
from calculator.imports.formats.sheets import UNCALCULATED, Row, Sheet
from calculator.imports.reading.choices import Answers, Kind, Question, Topic, ask
from calculator.imports.reading.entries import Entries, Faults, read_entries
from calculator.imports.reading.layout import Column, Layout, known_names, lay_out, names_epsilon
from calculator.imports.reading.totals import ROUGHLY, Total, Totals, agree, find_totals
from calculator.imports.reading.words import (
    BUDGET,
    RUNNING,
    SPENT,
    ColumnRole,
    folded,
    is_blank,
    is_number,
    names_a_cost,
    number_in,
)

_IS_ZERO = r"\s*[=＝:：は]?\s*[0０](?![.,．]?[0０]*[1-9１-９])"
_DELTA = re.compile(rf"(?:δ|delta|Delta|デルタ)(?:(?<=δ)|(?=\s*[=＝:：≈<≤\d]))(?!{_IS_ZERO})")
_STATE_WORD = re.compile(
    "予定|中止|取り?消|未公[開表]|Planned|planned(?<!nplanned)|Cancel|cancel|Voided|Withdrawn"
)
_PER_RELEASE = re.compile(r"\bper\b|each|あたり|当た?り|[1/]回")
_FOOTNOTE = re.compile(r"[※*＊]|[(（]?注[)）:：\d\s]")
_BEFORE_DECIMAL = re.compile(r"(?<=[^\d.,\s:=])[\s:=]*(?=\d+\.\d+$)")
_CAPTION_AND_AMOUNT = Column("", ColumnRole.LABEL), Column("", ColumnRole.EPSILON)


@dataclass(frozen=True, slots=True)
class Line:
    row: Row
    kinds: Sequence[Kind]
    entry: Entry | None = None  # Without one, the row can only be left.
    faults: Faults | None = None
    total: Total | None = None


@dataclass(frozen=True)
class ParsedSheet:
    layout: Layout
    lines: Sequence[Line]
    questions: Sequence[Question] = ()


def parse_sheet(
    sheet: Sheet, answers: Answers, zone: tzinfo | None = None, needs_dates: bool = False
) -> ParsedSheet:
    layout = lay_out(sheet, answers)
    if ColumnRole.EPSILON not in layout.at:
        return ParsedSheet(layout, [Line(row, ()) for row in (*layout.above, *layout.body)])
    read = read_entries(layout, answers, zone)
    entries = [result if isinstance(result, Entry) else None for result in read.results]
    # An export holds entries alone, whatever their labels say.
    is_export = ColumnRole.VOID_REASON in layout.at and all(layout.cells(ColumnRole.STATE))
    totals = {} if is_export else find_totals(layout, entries)
    doubts = {} if is_export else _doubts(layout, entries, totals)

    lines = [_above_header(row, layout) for row in layout.above]
    for at, (row, result) in enumerate(zip(layout.body, read.results, strict=True)):
        total = totals.get(at)
        if isinstance(result, Entry):
            kinds = [total.kind] if total else doubts.get(at) or [Kind.RELEASE]
            lines.append(Line(row, kinds, result, None, total))
        else:
            kind = _without_entry(row, layout, total)
            lines.append(Line(row, [kind], None, result if kind is Kind.UNREADABLE else None, total))
    for at, line in enumerate(lines if needs_dates else ()):
        if line.entry and not line.entry.date:
            lines[at] = replace(line, kinds=line.kinds if line.total else [Kind.NEEDS_DATE], entry=None)
    return ParsedSheet(layout, lines, list(_questions(layout, lines, read, answers)))


def _questions(layout: Layout, lines: list[Line], read: Entries, answers: Answers) -> Iterator[Question]:
    """Those about the cells of releases, and not about what a total has in their columns."""
    state = layout.at.get(ColumnRole.STATE)
    releases = [(line.row[state], line.entry) for line in lines if line.entry and not line.total]
    states = {cell for cell, _ in releases}
    yield from (each for each in read.questions if each.topic is not Topic.STATE or each.text in states)
    # Text files and .ods keep no trace of a merged cell but the blanks below it.
    for (top, entry), (below, _) in pairwise(releases):
        if not below and entry.state is not State.RELEASED:
            yield ask(answers, Topic.BLANK_STATE, top)
            break
    per_row, title = ask(answers, Topic.PER_ROW, ""), folded(layout.title(ColumnRole.EPSILON))
    may_be_cost = (names_a_cost(title) or SPENT.search(title)) and not _PER_RELEASE.search(title)
    ignores_counts = any(line.total and line.total.ignores_counts for line in lines)
    if per_row.answer or ignores_counts or (may_be_cost and any(entry.count > 1 for _, entry in releases)):
        yield per_row


def _above_header(row: Row, layout: Layout) -> Line:
    """A number up there may be spending carried forward, unless it is a year or the budget."""
    if any(map(_DELTA.search, row.cells)):
        return Line(row, [Kind.DELTA])
    cells = [part for cell in row.values for part in _BEFORE_DECIMAL.split(cell[:200])]
    amounts = [
        Row(row.number, (caption, cell))
        for caption, cell in zip(["", *cells], cells, strict=False)
        if number_in(cell) and not re.fullmatch(r"20\d\d", cell)
        if SPENT.search(name := folded(caption)) or not (BUDGET.search(name) or RUNNING.search(name))
    ]
    if not amounts:
        return Line(row, [Kind.HEADING])
    in_columns = replace(layout, body=[row])
    if len(amounts) == 1 and amounts[0][1] != row[layout.at[ColumnRole.EPSILON]]:
        in_columns = replace(layout, columns=_CAPTION_AND_AMOUNT, body=amounts)
    (result,) = read_entries(in_columns, {}, None).results
    return Line(row, [Kind.ABOVE_HEADER], result if isinstance(result, Entry) else None)


def _without_entry(row: Row, layout: Layout, total: Total | None) -> Kind:
    def is_filler(column: Column, cell: str) -> bool:  # Such as a serial number, or a balance carried down.
        is_aside = column.role is ColumnRole.UNUSED and not names_a_cost(column.title)
        is_carried = cell.isdigit() or bool(RUNNING.search(folded(column.title)))
        return is_blank(cell) or number_in(cell) == 0 or (is_aside and is_carried)

    if layout.repeats_header(row):
        return Kind.HEADING
    if all(map(is_filler, layout.columns, row.cells)):
        return Kind.EMPTY
    text, *others = row.values
    if not others and _FOOTNOTE.match(text):
        return Kind.DELTA if _DELTA.search(text) else Kind.HEADING
    if not (others or is_number(text) or text == UNCALCULATED or row[layout.at[ColumnRole.EPSILON]]):
        return Kind.TEXT_ONLY  # A heading, unless it is a release that lacks its ε.
    return total.kind if total and (total.stated or total.kind is Kind.BALANCE) else Kind.UNREADABLE


def _doubts(layout: Layout, entries: Sequence[Entry | None], totals: Totals) -> dict[int, list[Kind]]:
    """Where a row that reads as an entry has not the shape of a release, or may be read wrongly."""
    plain = {at: entry for at, entry in enumerate(entries) if entry and at not in totals}
    has_dates = any(entry.date for entry in plain.values())
    has_labels = any(entry.label for entry in plain.values())
    last = max((at for at, total in totals.items() if total.is_below_rows), default=len(entries))
    # What a title says, such as "Planned ε", holds for every row.
    titles = layout.title(ColumnRole.EPSILON), layout.title(ColumnRole.DATE), layout.sheet.title
    unread = (at for at, entry in enumerate(entries) if not entry and at not in totals)
    headers = (at for at in unread if known_names(layout.body[at]) > 1 and names_epsilon(layout.body[at]))
    next_table = next((at for at in headers if not layout.repeats_header(layout.body[at])), len(entries))
    awaits_state = any(column.may_be is ColumnRole.STATE for column in layout.columns)
    differing = set(_costs_that_differ(layout, plain))
    count, state = layout.at.get(ColumnRole.COUNT), layout.at.get(ColumnRole.STATE)
    width = len(layout.header.cells if layout.header and layout.sheet.delimiter.strip() else layout.columns)

    def doubts(at: int, row: Row, entry: Entry) -> list[Kind]:
        text, is_bare = "\t".join((*row.cells, *titles)), not (entry.date or row[state])
        signs = {
            Kind.BELOW_TOTAL: at > last and not (entry.date and totals[last].is_subtotal),
            Kind.INCOMPLETE: at < last and is_bare and (has_dates or (has_labels and not entry.label)),
            Kind.DELTA: _DELTA.search(text),
            Kind.STATE_WORD: not (row[state] or awaits_state) and _STATE_WORD.search(text),
            Kind.BLANK_COUNT: count is not None and not row[count],
            Kind.COST_DIFFERS: at in differing,
            Kind.SHARED_EPSILON: layout.at[ColumnRole.EPSILON] in row.merged,
            Kind.MISALIGNED: len(row.cells) > width or at > next_table or row.number in layout.sheet.joined,
        }
        return [kind for kind, sign in signs.items() if sign]

    return {at: doubts(at, layout.body[at], entry) for at, entry in plain.items()}


def _costs_that_differ(layout: Layout, entries: dict[int, Entry]) -> Iterator[int]:
    """A row's own total shows a factor that the import does not see, or one that it sees twice."""
    for index, column in enumerate(layout.columns):
        previous = Fraction(0)
        for at, entry in (
            entries.items() if column.role is ColumnRole.UNUSED and names_a_cost(column.title) else ()
        ):
            if stated := number_in(layout.body[at][index]):
                if not any(agree(figure, entry.cost, ROUGHLY) for figure in (stated, stated - previous)):
                    yield at
                previous = stated  # The column may be a running total.
