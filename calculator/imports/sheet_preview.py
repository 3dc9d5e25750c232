"""One sheet in an import's preview: its rows as a table, with a control for every choice."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _

from calculator.domain.entries import State
from calculator.imports.check import TakenSheet
from calculator.imports.controls import Control
from calculator.imports.formats.delimited import ENCODINGS
from calculator.imports.formats.sheets import FROM_DIGITS, Row
from calculator.imports.reading.choices import (
    DECIDED_UNASKED,
    DECISIONS,
    DOUBTS_ABOUT_STATE,
    Decision,
    RowKind,
)
from calculator.imports.reading.groups import Group
from calculator.imports.reading.layout import HEAD_ROWS, correction_key
from calculator.imports.reading.parsing import ReadRow
from calculator.imports.reading.words import ColumnRole
from calculator.imports.wording import ANSWERS, KINDS, QUESTIONS, ROLES, explain_flaw, options_for
from calculator.web.wording import STATE_NAMES, located

ROWS_PER_PAGE, LISTED, SPANS = 25, 20, 10

_FOR_A_ROW = Decision.RELEASED, Decision.PLANNED, Decision.LEAVE
_FOR_A_KIND = Decision.TAKE, Decision.PLANNED, Decision.LEAVE
_FOR_A_STATE = Decision.RELEASED, Decision.PLANNED, Decision.VOIDED, Decision.LEAVE
_FOR_A_GROUP = Decision.TAKE, *_FOR_A_STATE


class SheetPreview:
    def __init__(self, sheet: TakenSheet, asked: Mapping[str, str], is_one_of_several: bool) -> None:
        self.selection, self.prefix, self.answers, self.asked = (
            sheet.selection,
            sheet.prefix,
            sheet.answers,
            asked,
        )
        self.layout = self.selection.parsed.layout
        self.title = self.layout.sheet.title if is_one_of_several else ""
        lines = self.selection.lines
        totals = [line for line in lines if line.total and line.total.stated and line.total.is_below_rows]
        self.total = max(totals, key=lambda line: (line.total and line.total.stated) or 0, default=None)
        self.undecided = [line for line in lines if self.selection.taken[line.row.number] is None]

        subsets = {"all": lines, "undecided": self.undecided} | dict(self.selection.kinds)
        names = {"all": _("All rows"), "undecided": _("Undecided rows")} | KINDS
        show = asked.get(f"{self.prefix}show", "")
        if not subsets.get(show):
            show = "undecided" if self.undecided and len(lines) > ROWS_PER_PAGE else "all"
        self.show = self._control(
            "show", _("Show"), {name: names[name] for name in subsets if subsets[name]}, show
        )
        self._turn_to_page(subsets[show], asked.get("from", ""))

    def _turn_to_page(self, lines: Sequence[ReadRow], place: str) -> None:
        """A page starts at a row's number, so that none is skipped when decided rows leave the list."""
        number = place.removeprefix(self.prefix)[:9]
        start = 0
        if place.startswith(self.prefix) and number.isdecimal():
            start = bisect_left(lines, int(number), key=lambda line: line.row.number)
        if start == len(lines):
            start = 0
        self.earlier = lines[max(start - ROWS_PER_PAGE, 0) : start]
        self.page = lines[start : start + ROWS_PER_PAGE]
        self.later = lines[start + ROWS_PER_PAGE :]

    @property
    def sources(self) -> Iterator[Control]:
        sheet, header = self.layout.sheet, self.layout.header
        if used := sheet.encoding:
            names = {name: name.upper().replace("CP932", "Shift_JIS") for name in (*ENCODINGS, used)}
            fits = self.asked.get("encoding", used) == used
            hint = _("Change it if the text is garbled.") if fits else _("The one you chose does not fit.")
            yield Control("encoding", _("Text encoding"), names, used, hint)
        rows = {str(row.number): f"{row.number}: {_excerpt(row)}" for row in sheet.rows[:HEAD_ROWS]}
        current = str(header.number) if header else "none"
        yield self._control("header", _("Header row"), {**rows, "none": _("No header")}, current)

    @property
    def grouping(self) -> Control:
        options = {"none": _("No column")} | {
            str(at): self._name(at) for at in range(len(self.layout.columns))
        }
        current = self.answers["group"] if self.answers.get("group") in options else "none"
        return self._control("group", _("Decide rows by their value in a column"), options, current)

    @property
    def columns(self) -> Iterator[Control]:
        for at, column in enumerate(self.layout.columns):
            hint = _("Is this “%s”?") % ROLES[column.may_be] if column.may_be else ""
            yield self._control(f"column-{at}", self._name(at), ROLES, None if hint else column.role, hint)

    @property
    def questions(self) -> Iterator[Control]:
        for each in sorted(self.selection.questions, key=lambda question: bool(question.answer))[:LISTED]:
            label = QUESTIONS[each.topic] % {"text": each.text[:60]}
            yield self._control(each.key, label, {name: ANSWERS[name] for name in each.options}, each.answer)

    @property
    def kinds(self) -> Iterator[Control]:
        for kind, lines in self.selection.kinds.items():
            offered: Sequence[Decision] = _FOR_A_STATE if kind in DOUBTS_ABOUT_STATE else _FOR_A_KIND
            if not any(line.entry for line in lines):
                offered = [Decision.LEAVE]
            current: str | None = DECISIONS.get(
                self.answers.get(f"all-{kind}", ""), DECIDED_UNASKED.get(kind)
            )
            if kind is not RowKind.RELEASE and self._is_held_up_by(lines, current):
                current = None
            elif not current:
                current = "decided_otherwise"
            label = located(_numbers(lines), KINDS[kind])
            yield self._control(f"all-{kind}", label, options_for(offered), current, _excerpt(lines[0].row))

    def _is_held_up_by(self, lines: Sequence[ReadRow], decision: str | None) -> bool:
        waiting = [line for line in lines if self.selection.taken[line.row.number] is None]
        if decision:
            return any(not line.entry for line in waiting)
        return bool(waiting)

    @property
    def groups(self) -> Iterator[Control]:
        """The first few, and those of the rows in view, so that every value can be reached."""
        in_view = {line.row.number for line in self.page}
        for at, group in enumerate(self.selection.groups):
            current: str | None = DECISIONS.get(self.answers.get(group.key, ""))
            if not (at < LISTED or current or any(line.row.number in in_view for line in group.lines)):
                continue
            if not current and not group.needs_answer:
                current = Decision.TAKE
            elif not current and not self._is_held_up_by(group.lines, None):
                current = "decided_otherwise"
            hint = _numbers(group.lines)
            if group.needs_answer:
                hint = located(
                    hint, _("The sheet names several datasets. Does this one belong in this ledger?")
                )
            yield self._control(group.key, self._group_name(group), options_for(_FOR_A_GROUP), current, hint)

    @property
    def rows(self) -> Iterator[dict[str, object]]:
        for line in self.page:
            number = line.row.number
            entry = self.selection.by_row.get(number, line.entry)
            doubts = [KINDS[kind] for kind in line.kinds if kind is not RowKind.RELEASE]
            yield {
                "control": self._row_control(line),
                "outcome": {True: "take", False: "leave", None: "undecided"}[self.selection.taken[number]],
                "entry": entry,
                "state": entry and STATE_NAMES[entry.state],
                "notes": [*self._faults(line)] or doubts,
                "corrections": list(self._corrections(line)),
                "is_from_digits": line.row[self.layout.at.get(ColumnRole.EPSILON)].startswith(FROM_DIGITS),
                "cells": [f"{line.row[at]:.100}" for at in range(len(self.layout.columns))],
            }

    @property
    def errors(self) -> Iterator[tuple[str, str]]:
        """What stands in the way, each with the id of its control."""
        for control in self.columns:
            if not control.current:
                yield control.name, located(control.label, control.hint)
        if ColumnRole.EPSILON not in self.layout.at:
            yield f"{self.prefix}column-0", _("Choose which column holds ε.")
        for control in *self.questions, *self.kinds:
            if not control.current:
                yield control.name, str(control.label)
        for control in self.groups:
            if not control.current:
                yield control.name, located(control.label, control.hint)
        for line in islice((line for line in self.undecided if line.faults), LISTED):
            for text in self._faults(line):
                yield f"{self.prefix}all-unreadable", located(_numbers([line]), text)

    def _row_control(self, line: ReadRow) -> Control:
        number = line.row.number
        offered: Sequence[Decision] = _FOR_A_ROW if line.entry else [Decision.LEAVE]
        current: str | None = Decision.LEAVE if self.selection.taken[number] is False else None
        if entry := self.selection.by_row.get(number):
            current = entry.state
        if any(each and each.state is State.VOIDED for each in (entry, line.entry)):
            offered = _FOR_A_STATE
        return self._control(
            f"row-{number}", _numbers([line]), options_for(offered), current, _excerpt(line.row)
        )

    def _corrections(self, line: ReadRow) -> Iterator[Control]:
        """A box for each cell that keeps the row from being taken, or has been corrected."""
        wanting: set[int | None] = set(line.columns_in_doubt)
        if RowKind.NEEDS_DATE in line.kinds:
            wanting.add(self.layout.at.get(ColumnRole.DATE))
        for at in range(len(self.layout.columns)):
            name = correction_key(line.row, at)
            if at in wanting or name in self.answers:
                label = _("Correct “%s”") % self._name(at)
                yield self._control(name, label, {}, self.answers.get(name, ""))

    def _control(
        self, name: str, label: object, options: Mapping[Any, object], current: str | None, hint: str = ""
    ) -> Control:
        return Control(self.prefix + name, label, options, current, hint)

    def _name(self, at: int) -> str:
        return self.layout.columns[at].title[:60] or _("Column %s") % (at + 1)

    def _group_name(self, group: Group) -> str:
        if group.column is None:
            return _("Rows under “%s”") % group.text[:60]
        if not group.text:
            return _("Rows where “%s” is blank") % self._name(group.column)
        words = {"column": self._name(group.column), "value": group.text[:60]}
        return _("Rows where “%(column)s” is “%(value)s”") % words

    def _faults(self, line: ReadRow) -> Iterator[str]:
        for at, fault in (line.faults or {}).items():
            place = _("Column “%(column)s”, “%(cell)s”") if line.row[at] else _("Column “%(column)s”")
            yield located(place % {"cell": line.row[at][:40], "column": self._name(at)}, explain_flaw(fault))


def _excerpt(row: Row) -> str:
    return f"{' | '.join(row.values):.50}"


def _numbers(lines: Sequence[ReadRow]) -> str:
    """As in "Rows 2–4, 7"."""
    runs: list[list[int]] = []
    for line in lines:
        if runs and runs[-1][-1] == line.row.number - 1:
            runs[-1].append(line.row.number)
        else:
            runs.append([line.row.number])
    texts = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:SPANS]]
    if len(runs) > SPANS:
        texts.append("…")
    return (_("Rows %(number)s") if len(lines) > 1 else _("Row %(number)s")) % {"number": ", ".join(texts)}
