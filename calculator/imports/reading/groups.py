"""Rows that are decided together: those under one heading, or with one value in a column."""

import re
from dataclasses import dataclass
from functools import cache

from calculator.domain.text import plain
from calculator.imports.reading.choices import RowKind, digest
from calculator.imports.reading.parsing import ParsedSheet, ReadRow
from calculator.imports.reading.words import ColumnRole, folded

_DATASET = re.compile(r"data ?set|データセット|データ名|対象データ")
_SURVEY = re.compile(r"survey( name)?|調査名?|統計調査名?")
_NOT_RELEASES = RowKind.HEADING, RowKind.EMPTY, RowKind.TOTAL


@dataclass(frozen=True)
class Group:
    key: str  # Of its answer.
    text: str  # The heading, or the value.
    lines: list[ReadRow]
    column: int | None = None  # None for a section.
    needs_answer: bool = False


def sections(parsed: ParsedSheet) -> list[Group]:
    """Where rows have no state of their own, only the user knows what their heading says about it."""
    lines_by_key: dict[str, list[ReadRow]] = {}
    digest_of = cache(digest)
    for line in parsed.lines:
        heading = parsed.headings.get(line.row.number)
        if heading and _may_be_a_release(line):
            lines_by_key.setdefault(f"section-{digest_of(heading.values[0])}", []).append(line)

    state_at, groups = parsed.layout.at.get(ColumnRole.STATE), []
    for key, lines in lines_by_key.items():
        text = parsed.headings[lines[0].row.number].values[0]
        lacks_states = any(not line.row[state_at] and not line.total for line in lines)
        groups.append(Group(key, text, lines, needs_answer=lacks_states))
    return groups


def by_value(parsed: ParsedSheet, column: int) -> list[Group]:
    lines_by_value: dict[str, list[ReadRow]] = {}
    for line in parsed.lines[len(parsed.layout.above) :]:
        if _may_be_a_release(line):
            lines_by_value.setdefault(plain(line.row[column]), []).append(line)
    names_several = column in dataset_columns(parsed) and len(lines_by_value.keys() - {""}) > 1

    prefix, groups = column_key(parsed, column), []
    for value, lines in lines_by_value.items():
        groups.append(Group(f"{prefix}_{digest(value)}", lines[0].row[column], lines, column, names_several))
    return groups


def column_key(parsed: ParsedSheet, column: int) -> str:
    """How the keys of its values begin. Columns of one title are told apart by their order."""
    titles = [plain(each.title) for each in parsed.layout.columns]
    namesakes_before = titles[:column].count(titles[column])
    return "value-" + digest(f"{namesakes_before}:{titles[column]}")[:8]


def dataset_columns(parsed: ParsedSheet) -> list[int]:
    """A ledger is for one dataset, so the user says which of several belongs in it."""
    found = []
    for at, column in enumerate(parsed.layout.columns):
        title = folded(column.title)
        is_unread = column.role is ColumnRole.UNUSED
        if _DATASET.search(title) or (is_unread and _SURVEY.fullmatch(title)):
            found.append(at)
    return found


def _may_be_a_release(line: ReadRow) -> bool:
    return bool(line.kinds) and line.kinds[0] not in (*_NOT_RELEASES, RowKind.TEXT_ONLY)
