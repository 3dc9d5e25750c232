"""Rows that are decided together: those under one heading, or with one value in a column."""

import re
from collections import defaultdict
from dataclasses import dataclass
from hashlib import blake2s

from calculator.imports.reading.choices import Kind
from calculator.imports.reading.parsing import Line, ParsedSheet
from calculator.imports.reading.words import ColumnRole, folded

_DATASET = re.compile(r"data ?set|データセット|データ名|対象データ")
_SURVEY = re.compile(r"survey( name)?|調査名?|統計調査名?")
_NOT_RELEASES = Kind.HEADING, Kind.EMPTY, Kind.TOTAL


@dataclass(frozen=True)
class Group:
    key: str  # Of its answer.
    text: str  # The heading, or the value.
    lines: list[Line]
    column: int | None = None  # None for a section.
    needs_answer: bool = False


def sections(parsed: ParsedSheet) -> list[Group]:
    groups: dict[int, Group] = {}
    for line in parsed.lines if parsed.headings else ():
        heading = parsed.headings.get(line.row.number)
        if not heading or not _may_be_a_release(line):
            continue
        if heading.number not in groups:
            groups[heading.number] = Group(f"section-{heading.number}", heading.values[0], [])
        groups[heading.number].lines.append(line)
    return list(groups.values())


def by_value(parsed: ParsedSheet, column: int) -> list[Group]:
    lines_by_value = defaultdict(list)
    for line in parsed.lines[len(parsed.layout.above) :]:
        if _may_be_a_release(line):
            lines_by_value[line.row[column]].append(line)
    names_several = column in dataset_columns(parsed) and len(lines_by_value.keys() - {""}) > 1

    groups = []
    for value, lines in lines_by_value.items():
        digest = blake2s(value.encode(), digest_size=6).hexdigest()
        groups.append(Group(f"value-{column}_{digest}", value, lines, column, names_several))
    return groups


def dataset_columns(parsed: ParsedSheet) -> list[int]:
    """A ledger is for one dataset, so the user says which of several belongs in it."""
    found = []
    for at, column in enumerate(parsed.layout.columns):
        title = folded(column.title)
        is_unread = column.role is ColumnRole.UNUSED
        if _DATASET.search(title) or (is_unread and _SURVEY.fullmatch(title)):
            found.append(at)
    return found


def _may_be_a_release(line: Line) -> bool:
    return bool(line.kinds) and line.kinds[0] not in (*_NOT_RELEASES, Kind.TEXT_ONLY)
