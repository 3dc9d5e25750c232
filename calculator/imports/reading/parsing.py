"""Every row of a sheet, with its entry and what is doubtful about it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, tzinfo
from functools import cache

from calculator.domain.entries import Entry, State
from calculator.imports.formats.sheets import UNCALCULATED, Row, Sheet
from calculator.imports.reading.choices import DECIDED_UNASKED, Answers, Kind, Question, Topic, ask
from calculator.imports.reading.columns import Column
from calculator.imports.reading.doubts import Doubts
from calculator.imports.reading.entries import Entries, Faults, read_entries
from calculator.imports.reading.layout import Layout, lay_out
from calculator.imports.reading.totals import Total, Totals, find_totals
from calculator.imports.reading.words import (
    BUDGET,
    MENTIONS_DELTA,
    RUNNING,
    SPENT,
    ColumnRole,
    folded,
    is_blank,
    is_number,
    names_a_cost,
    names_plans,
    number_in,
)

_SECTION_MARK = re.compile(r"[【〔［\[■□●◆◇▼＜<《]")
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
    unread_columns: Sequence[int] = ()  # With these cells corrected, it would have an entry.


@dataclass(frozen=True)
class ParsedSheet:
    layout: Layout
    lines: Sequence[Line]
    questions: Sequence[Question] = ()
    headings: Mapping[int, Row] = field(default_factory=dict)  # By the number of a row under it.


def parse_sheet(
    sheet: Sheet,
    answers: Answers,
    zone: tzinfo | None = None,
    needs_dates: bool = False,
    today: date | None = None,
) -> ParsedSheet:
    layout = lay_out(sheet, answers)
    if ColumnRole.EPSILON not in layout.at:
        return ParsedSheet(layout, [Line(row, ()) for row in (*layout.above, *layout.body)])
    read = read_entries(layout, answers, zone)
    entries = [result if isinstance(result, Entry) else None for result in read.results]
    totals = {} if layout.is_export else find_totals(layout, entries)
    undated = _undated_below_a_date(layout, entries, totals)
    if answers.get(Topic.BLANK_DATE) == "as_above":
        for at, entry in undated.items():
            entries[at] = entry
    headings = _headings(layout, entries)
    doubts = Doubts(layout, entries, totals, _under_plan_headings(headings), today)

    lines = [_above_header(row, layout) for row in layout.above]
    for at, (row, result) in enumerate(zip(layout.body, read.results, strict=True)):
        total = totals.get(at)
        if not isinstance(result, Entry):
            lines.append(_line_without_entry(row, layout, result, total))
            continue
        entry = entries[at] or result
        kinds = []
        if total:
            kinds = [total.kind]
        elif not layout.is_export:  # Its entries were confirmed when they were recorded.
            kinds = doubts.about(at, row, entry)
        if total and doubts.is_released_in_the_future(entry):
            kinds.append(Kind.FUTURE)
        lines.append(Line(row, kinds or [Kind.RELEASE], entry, None, total))

    questions = list(_questions(layout, lines, read, answers))
    if undated:  # An offer: it is the rows themselves that await a decision.
        offer = ask(answers, Topic.BLANK_DATE, "")
        questions.append(replace(offer, answer=offer.answer or "no_date"))
    if needs_dates:
        lines = [_requiring_a_date(line) for line in lines]
    return ParsedSheet(layout, lines, questions, headings)


def _line_without_entry(row: Row, layout: Layout, faults: Faults, total: Total | None) -> Line:
    kind = _without_entry(row, layout, total)
    if kind in DECIDED_UNASKED:
        return Line(row, [kind], total=total)
    # A row in doubt may be a release, whatever it is named.
    line = Line(row, [kind], total=total, unread_columns=tuple(faults))
    return replace(line, faults=faults) if kind is Kind.UNREADABLE else line


def _under_plan_headings(headings: Mapping[int, Row]) -> set[int]:
    is_about_plans = cache(names_plans)
    return {number for number, heading in headings.items() if is_about_plans(heading.values[0])}


def _requiring_a_date(line: Line) -> Line:
    if not line.entry or line.entry.date:
        return line
    return replace(line, kinds=line.kinds if line.total else [Kind.NEEDS_DATE], entry=None)


def _undated_below_a_date(
    layout: Layout, entries: Sequence[Entry | None], totals: Totals
) -> dict[int, Entry]:
    """Each as it would be with the date above."""
    found, above = {}, None
    for at, (entry, cell) in enumerate(zip(entries, layout.cells(ColumnRole.DATE), strict=True)):
        if at in totals:
            continue
        if cell or (entry and entry.date):
            above = entry.date if entry else None
        elif entry and above:
            found[at] = replace(entry, date=above)
    return found


def _headings(layout: Layout, entries: Sequence[Entry | None]) -> dict[int, Row]:
    """The line of text that each row stands under, by the row's number."""
    titles = [row for row in layout.above if _is_heading(row)]
    heading = None
    if titles and (names_plans(titles[-1].values[0]) or _SECTION_MARK.match(titles[-1].values[0])):
        heading = titles[-1]
    found = {}
    for row, entry in zip(layout.body, entries, strict=True):
        if not entry and _is_heading(row):
            heading = row
        elif heading:
            found[row.number] = heading
    return found


def _is_heading(row: Row) -> bool:
    text, *others = row.values
    return not (others or is_number(text) or text == UNCALCULATED or _FOOTNOTE.match(text))


def _questions(layout: Layout, lines: list[Line], read: Entries, answers: Answers) -> Iterator[Question]:
    """Those about the cells of releases, and not about what a total has in their columns."""
    state_at = layout.at.get(ColumnRole.STATE)
    body = lines[len(layout.above) :]
    releases = [(line.row[state_at], line.entry) for line in body if line.entry and not line.total]
    states = {cell for cell, _ in releases}
    for question in read.questions:
        if question.topic is not Topic.STATE or question.text in states:
            yield question

    blank_state = ask(answers, Topic.BLANK_STATE, "")
    releases_a_blank = any(not cell and entry.state is State.RELEASED for cell, entry in releases)
    if any(states) and (releases_a_blank or blank_state.answer):
        yield blank_state

    per_row = ask(answers, Topic.PER_ROW, "")
    has_counts = any(entry.count > 1 for _, entry in releases)
    total_ignores_counts = any(line.total and line.total.ignores_counts for line in lines)
    if per_row.answer or total_ignores_counts or (has_counts and _is_titled_as_a_cost(layout)):
        yield per_row


def _is_titled_as_a_cost(layout: Layout) -> bool:
    title = folded(layout.title(ColumnRole.EPSILON))
    return bool(names_a_cost(title) or SPENT.search(title)) and not _PER_RELEASE.search(title)


def _above_header(row: Row, layout: Layout) -> Line:
    """A number up there may be spending carried forward, unless it is a year or the budget."""
    if any(map(MENTIONS_DELTA.search, row.cells)):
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
        return Kind.DELTA if MENTIONS_DELTA.search(text) else Kind.HEADING
    if not (others or is_number(text) or text == UNCALCULATED or row[layout.at[ColumnRole.EPSILON]]):
        # Without a heading's mark, it may be a release that lacks its ε.
        return (
            Kind.HEADING if _SECTION_MARK.match(text) and not MENTIONS_DELTA.search(text) else Kind.TEXT_ONLY
        )
    return total.kind if total and (total.stated or total.kind is Kind.BALANCE) else Kind.UNREADABLE
