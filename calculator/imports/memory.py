"""The choices that a ledger remembers of a sheet, and how they are found again in its next version.

In a preview, answers name rows and columns by position. Here they are named by digests of their content.
"""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import NotRequired, TypedDict

from calculator.domain.entries import Entry
from calculator.domain.text import plain
from calculator.imports.formats.sheets import Row, Sheet
from calculator.imports.reading.choices import Answers, Decision, Topic
from calculator.imports.reading.layout import (
    HEAD_ROWS,
    Layout,
    correction_key,
    find_header,
    lay_out,
    likely_sheets,
)
from calculator.imports.reading.parsing import ParsedSheet
from calculator.imports.reading.selection import SheetSelection
from calculator.imports.reading.words import ColumnRole

NO_HEADER = "none"
_BY_CONTENT = "section-", "value-", *(topic for topic in Topic if topic is not Topic.OVERSPEND)
_plain = lru_cache(1_000)(plain)  # Most sheets repeat a few labels.


class RowChoices(TypedDict):
    label: str  # A digest, by which the row is still known once it has changed.
    decision: NotRequired[str]
    is_a_sum: NotRequired[bool]
    corrections: NotRequired[dict[str, str]]  # By column.


class SheetChoices(TypedDict):
    header: str
    columns: dict[str, str]
    answers: dict[str, str]
    rows: dict[str, RowChoices]


def digest(*texts: str) -> str:
    """The same in any case, width and spacing."""
    return _short_hash("\0".join(map(_plain, texts)))


def entry_digest(entry: Entry) -> str:
    """The same for a row however its file spells dates and numbers."""
    figures = f"{entry.date} {entry.epsilon} {entry.count} {entry.state}"
    return _short_hash(f"{figures}\0{_plain(entry.label)}\0{_plain(entry.category)}\0{entry.note}")


def header_digests(sheets: Sequence[Sheet]) -> list[str]:
    """Of a file as it is read before any choice."""
    digests: set[str] = set()
    for sheet in likely_sheets(sheets):
        header = find_header(sheet.rows)
        digests.update(map(digest, header.values) if header else [NO_HEADER])
    return sorted(digests)


def choices_in(selection: SheetSelection, answers: Answers) -> SheetChoices:
    layout = selection.parsed.layout
    columns = {}
    for at, (name, column) in enumerate(zip(_column_names(layout), layout.columns, strict=True)):
        if column.role is not ColumnRole.UNUSED or f"column-{at}" in answers:
            columns[name] = column.role.value
    return SheetChoices(
        header=digest(*layout.header.cells) if layout.header else NO_HEADER,
        columns=columns,
        answers={name: text for name, text in answers.items() if name.startswith(_BY_CONTENT)},
        rows=_row_choices(selection, answers, columns),
    )


def _row_choices(
    selection: SheetSelection, answers: Answers, columns: Mapping[str, str]
) -> dict[str, RowChoices]:
    corrected = {name.partition("_")[0] for name in answers if name.startswith("cell-")}
    if not corrected and not selection.decided_by_user:
        return {}
    layout, rows = selection.parsed.layout, {}
    sums = {line.row.number for line in selection.lines if line.total}
    names, label_at = _column_names(layout), layout.at.get(ColumnRole.LABEL)
    for name, row in _named_rows(layout, columns):
        choices = RowChoices(label=_label_digest(row, label_at))
        if row.number in selection.decided_by_user:
            choices["decision"] = selection.decided_by_user[row.number].value
            choices["is_a_sum"] = row.number in sums
        if f"cell-{row.number}" in corrected and row.number in selection.by_row:  # No text of a row left out.
            typed = {
                column: answers.get(correction_key(row, at), "").strip() for at, column in enumerate(names)
            }
            choices["corrections"] = {column: text for column, text in typed.items() if text}
        if len(choices) > 1:
            rows[name] = choices
    return rows


class Recollection:
    """Remembered choices, by the positions that they have in this version of the sheet."""

    def __init__(self, sheet: Sheet, choices: SheetChoices) -> None:
        self.choices = choices
        self.answers = dict(choices["answers"])
        if choices["header"] == NO_HEADER:
            self.answers["header"] = NO_HEADER
        for row in sheet.rows[:HEAD_ROWS]:
            if digest(*row.cells) == choices["header"]:
                self.answers.setdefault("header", str(row.number))

        layout = lay_out(sheet, self.answers)
        positions = {name: at for at, name in enumerate(_column_names(layout))}
        self.label_at = None
        for name, role in choices["columns"].items():
            if name in positions:
                self.answers[f"column-{positions[name]}"] = role
                if role == ColumnRole.LABEL:
                    self.label_at = positions[name]

        self.found: dict[int, RowChoices] = {}
        self.gone = dict(choices["rows"])
        if self.gone:
            self._find_rows(layout, positions)

    def _find_rows(self, layout: Layout, positions: Mapping[str, int]) -> None:
        for name, row in _named_rows(layout, self.choices["columns"]):
            if name not in self.gone:
                continue
            self.found[row.number] = self.gone.pop(name)
            for column, text in self.found[row.number].get("corrections", {}).items():
                if column in positions:
                    self.answers[correction_key(row, positions[column])] = text

    def decisions(self, parsed: ParsedSheet, taken_before: Container[str]) -> dict[int, Decision | None]:
        """By row number. None for a new row that may be one which the user overruled, and has edited since."""
        decisions: dict[int, Decision | None] = {}
        for number, row in self.found.items():
            if "decision" in row:
                decisions[number] = Decision(row["decision"])
        overruled = {row["label"]: row for row in self.gone.values() if row.get("decision", "take") != "take"}
        if not overruled:
            return decisions

        for line in parsed.lines:
            before = overruled.get(_label_digest(line.row, self.label_at))
            if not before or line.row.number in self.found:
                continue
            if line.total and before["is_a_sum"] and before["decision"] == Decision.LEAVE:
                decisions[line.row.number] = Decision.LEAVE  # A balance changes every month.
            elif (
                line.entry
                and entry_digest(line.entry) not in taken_before
                and not _agrees(line.entry, before)
            ):
                decisions[line.row.number] = None
        return decisions


def _agrees(entry: Entry, before: RowChoices) -> bool:
    return entry.state == before["decision"]


def _column_names(layout: Layout) -> list[str]:
    seen: Counter[str] = Counter()
    return [_numbered(digest(column.title), seen) for column in layout.columns]


def _named_rows(layout: Layout, columns: Mapping[str, str]) -> Iterator[tuple[str, Row]]:
    """By their cells before any correction. A column that is not read, such as a running total, plays no part."""
    names = _column_names(layout)
    read = sorted(
        (name, at)
        for at, name in enumerate(names)
        if columns.get(name, ColumnRole.UNUSED) != ColumnRole.UNUSED
    )
    seen: Counter[str] = Counter()
    for row in layout.sheet.rows:
        cells = [row[at] for _name, at in read]
        yield _numbered(digest(*cells) if any(cells) else digest(*row.values), seen), row


def _numbered(name: str, seen: Counter[str]) -> str:
    """Tells equal ones apart."""
    seen[name] += 1
    return f"{name}-{seen[name]}"


def _label_digest(row: Row, label_at: int | None) -> str:
    return digest(row[label_at] or row.values[0])


def _short_hash(text: str) -> str:
    return blake2b(text.encode(errors="backslashreplace"), digest_size=8).hexdigest()
