"""Every row of a sheet, with its entry and what is doubtful about it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, tzinfo

from calculator.domain.entries import Entry, State
from calculator.imports.formats.sheets import UNCALCULATED, Row, Sheet
from calculator.imports.reading.above import ROLES_ABOVE, ways_to_read
from calculator.imports.reading.choices import DECIDED_UNASKED, Answers, Question, RowKind, Topic, ask
from calculator.imports.reading.columns import SheetColumn
from calculator.imports.reading.doubts import Doubts, columns_of
from calculator.imports.reading.entries import Entries, Faults, read_entries
from calculator.imports.reading.layout import Layout, lay_out
from calculator.imports.reading.totals import Total, Totals, find_totals
from calculator.imports.reading.words import (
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


@dataclass(frozen=True, slots=True)
class ReadRow:
    row: Row
    kinds: Sequence[RowKind]
    entry: Entry | None = None  # Without one, the row can only be left.
    faults: Faults | None = None
    total: Total | None = None
    columns_in_doubt: Sequence[int] = ()  # Those of the cells that can be corrected.


@dataclass(frozen=True)
class ParsedSheet:
    layout: Layout
    lines: Sequence[ReadRow]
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
        return ParsedSheet(layout, [ReadRow(row, ()) for row in (*layout.above, *layout.body)])
    this_day = today or date.today()
    read = read_entries(layout, answers, zone, this_day)
    entries = _entries_of(read)
    totals = {} if layout.is_export else find_totals(layout, entries)
    undated = _undated_below_a_date(layout, entries, totals)
    if answers.get(Topic.BLANK_DATE) == "as_above":
        for at, entry in undated.items():
            entries[at] = entry
    doubts = Doubts(layout, entries, totals, today)

    lines = [_above_header(row, layout, answers, this_day) for row in layout.above]
    for at, (row, result) in enumerate(zip(layout.body, read.results, strict=True)):
        if isinstance(result, Entry):
            lines.append(_line_with_entry(at, entries[at] or result, doubts, totals.get(at)))
        else:
            lines.append(_line_without_entry(row, layout, result, totals.get(at)))

    questions = list(_questions(layout, lines, read, answers))
    if undated:  # An offer: it is the rows themselves that await a decision.
        offer = ask(answers, Topic.BLANK_DATE, "")
        questions.append(replace(offer, answer=offer.answer or "no_date"))
    if needs_dates:
        lines = [_requiring_a_date(line, layout) for line in lines]
    return ParsedSheet(layout, lines, questions, _headings(layout, entries))


def _entries_of(read: Entries) -> list[Entry | None]:
    return [result if isinstance(result, Entry) else None for result in read.results]


def _line_with_entry(at: int, entry: Entry, doubts: Doubts, total: Total | None) -> ReadRow:
    layout = doubts.layout
    row, kinds = layout.body[at], []
    if total:
        kinds = [total.kind]
        if doubts.is_released_in_the_future(entry):
            kinds.append(RowKind.FUTURE)
    elif not layout.is_export:  # Its entries were confirmed when they were recorded.
        kinds = doubts.about(at, row, entry)
    if not kinds:
        return ReadRow(row, [RowKind.RELEASE], entry)
    return ReadRow(row, kinds, entry, total=total, columns_in_doubt=columns_of(kinds, row, layout))


def _line_without_entry(row: Row, layout: Layout, faults: Faults, total: Total | None) -> ReadRow:
    kind = _without_entry(row, layout, total)
    if kind in DECIDED_UNASKED:
        return ReadRow(row, [kind], total=total)
    # A row in doubt may be a release, whatever it is named.
    line = ReadRow(row, [kind], total=total, columns_in_doubt=tuple(faults))
    return replace(line, faults=faults) if kind is RowKind.UNREADABLE else line


def _requiring_a_date(line: ReadRow, layout: Layout) -> ReadRow:
    if not line.entry or line.entry.date or not line.entry.epsilon:
        return line
    kinds = line.kinds if line.total else [RowKind.NEEDS_DATE]
    columns = set(line.columns_in_doubt)
    if ColumnRole.DATE in layout.at and RowKind.TOTAL not in kinds:
        columns.add(layout.at[ColumnRole.DATE])
    return replace(line, kinds=kinds, entry=None, columns_in_doubt=sorted(columns))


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
    found, heading = {}, None
    before_any = []
    for row, entry in zip(layout.body, entries, strict=True):
        if not entry and _is_heading(row):
            heading = row
        elif heading:
            found[row.number] = heading
        else:
            before_any.append(row.number)

    # The last title heads the first rows if others have headings too, or if it looks like one.
    title = next(filter(_is_heading, reversed(layout.above)), None)
    if title and (found or names_plans(title.values[0]) or _SECTION_MARK.match(title.values[0])):
        found |= dict.fromkeys(before_any, title)
    return found


def _is_heading(row: Row) -> bool:
    text, *others = row.values
    return not (others or is_number(text) or text == UNCALCULATED or _FOOTNOTE.match(text))


def _questions(layout: Layout, lines: list[ReadRow], read: Entries, answers: Answers) -> Iterator[Question]:
    """Those about the cells of releases, and not about what a total has in their columns."""
    state_at = layout.at.get(ColumnRole.STATE)
    states, releases_a_blank, has_counts, total_ignores_counts = set(), False, False, False
    for line in lines[len(layout.above) :]:
        if line.total:
            total_ignores_counts |= line.total.ignores_counts
        if line.entry and not (line.total and line.total.kind is RowKind.TOTAL):
            state = line.row[state_at]
            states.add(state)
            releases_a_blank |= not state and not line.total and line.entry.state is State.RELEASED
            has_counts |= line.entry.count > 1 and not line.total

    by_key = {
        each.key: each for each in read.questions if each.topic is not Topic.STATE or each.text in states
    }
    yield from by_key.values()

    blank_state = ask(answers, Topic.BLANK_STATE, "")
    if any(states) and (releases_a_blank or blank_state.answer):
        yield blank_state

    per_row = ask(answers, Topic.PER_ROW, "")
    if per_row.answer or total_ignores_counts or (has_counts and _is_titled_as_a_cost(layout)):
        yield per_row


def _is_titled_as_a_cost(layout: Layout) -> bool:
    title = folded(layout.title(ColumnRole.EPSILON))
    return bool(names_a_cost(title) or SPENT.search(title)) and not _PER_RELEASE.search(title)


def _above_header(row: Row, layout: Layout, answers: Answers, today: date) -> ReadRow:
    if any(map(MENTIONS_DELTA.search, row.cells)):
        return ReadRow(row, [RowKind.DELTA])
    line = ReadRow(row, [RowKind.HEADING])
    for table in ways_to_read(row, layout, answers):
        columns = sorted(layout.at[role] for role in ROLES_ABOVE if role in layout.at)
        line = ReadRow(row, [RowKind.ABOVE_HEADER], columns_in_doubt=columns)
        read = read_entries(table, answers, None, today)
        (entry,) = _entries_of(read)
        if entry and all(question.answer for question in read.questions):
            kinds = [RowKind.ABOVE_HEADER]
            if entry.is_future_release(today):
                kinds.append(RowKind.FUTURE)
            return replace(line, kinds=kinds, entry=entry)
    return line


def _is_filler(column: SheetColumn, cell: str) -> bool:
    """Such as a serial number, or a balance carried down."""
    is_aside = column.role is ColumnRole.UNUSED and not names_a_cost(column.title)
    is_carried = cell.isdigit() or bool(RUNNING.search(folded(column.title)))
    return is_blank(cell) or number_in(cell) == 0 or (is_aside and is_carried)


def _without_entry(row: Row, layout: Layout, total: Total | None) -> RowKind:
    if layout.repeats_header(row):
        return RowKind.HEADING
    if all(map(_is_filler, layout.columns, row.cells)):
        return RowKind.EMPTY
    text, *others = row.values
    if not others and _FOOTNOTE.match(text):
        return RowKind.DELTA if MENTIONS_DELTA.search(text) else RowKind.HEADING
    if _is_heading(row) and not row[layout.at[ColumnRole.EPSILON]]:
        if _SECTION_MARK.match(text) and not MENTIONS_DELTA.search(text):
            return RowKind.HEADING
        return RowKind.TEXT_ONLY  # Without a heading's mark, it may be a release that lacks its ε.
    if total and (total.stated or total.kind is RowKind.BALANCE):
        return total.kind
    return RowKind.UNREADABLE
