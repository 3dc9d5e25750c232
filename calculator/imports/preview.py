"""An import's preview: the sheet as a table, with a control for every choice."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice

from django.utils.translation import gettext as _

from calculator.domain.entries import NO_SPENDING, spending_by
from calculator.domain.notation import exact_text
from calculator.imports.check import ImportCheck
from calculator.imports.controls import Control
from calculator.imports.formats.delimited import ENCODINGS
from calculator.imports.formats.sheets import FROM_DIGITS, Row
from calculator.imports.reading.choices import DECISIONS, Kind
from calculator.imports.reading.layout import HEAD_ROWS
from calculator.imports.reading.parsing import Line
from calculator.imports.reading.selection import RowSelection
from calculator.imports.reading.words import ColumnRole
from calculator.imports.update_preview import UpdatePreview
from calculator.imports.wording import ANSWERS, KINDS, QUESTIONS, ROLES, explain_flaw
from calculator.ledgers.context.summary import PeriodResult
from calculator.web import figures
from calculator.web.wording import STATE_NAMES, located

ROWS_PER_PAGE, LISTED, SPANS = 25, 20, 10


def sheet_control(check: ImportCheck) -> Control:
    titles = {str(at): sheet.title for at, sheet in enumerate(check.sheets) if sheet.rows}
    chosen = str(check.sheets.index(check.selection.parsed.layout.sheet)) if check.selection else None
    return Control("sheet", _("Which sheet is to be imported? Import any other afterwards."), titles, chosen)


class Preview:
    def __init__(
        self, check: ImportCheck, selection: RowSelection, asked: Mapping[str, str], places: int
    ) -> None:
        self.check, self.selection, self.layout, self.asked = check, selection, selection.parsed.layout, asked
        assert check.outcome
        self.outcome, self.update = check.outcome, UpdatePreview(check.outcome.update)
        self.result = self.outcome.afterwards and PeriodResult(self.outcome.afterwards, places)
        taken = spending_by(lambda _entry: None, selection.entries).get(None, NO_SPENDING)
        self.taken = figures.spent(taken.total, places)
        shortfall = self.outcome.overspend.shortfall if self.outcome.overspend else 0
        self.shown_values = {"changes": self.update.summary, "overspend": exact_text(shortfall)}
        totals = (line for line in selection.lines if line.total and line.total.is_below_rows)
        self.sheet_total = max(totals, key=lambda line: (line.total and line.total.stated) or 0, default=None)

        self.undecided = [line for line in selection.lines if selection.taken[line.row.number] is None]
        subsets = {"all": selection.lines, "undecided": self.undecided} | dict(selection.kinds)
        names = {"all": _("All rows"), "undecided": _("Undecided rows")} | KINDS
        default = "undecided" if self.undecided and len(selection.lines) > ROWS_PER_PAGE else "all"
        show = asked["show"] if subsets.get(asked.get("show", "")) else default
        self.show = Control("show", _("Show"), {name: names[name] for name in subsets if subsets[name]}, show)
        # A page starts at a row's number, so that none is skipped when decided rows leave the list.
        lines, first = subsets[show], asked.get("from", "")[:9]
        start = bisect_left(lines, int(first) if first.isdecimal() else 0, key=lambda line: line.row.number)
        start = start if start < len(lines) else 0
        self.earlier = lines[max(start - ROWS_PER_PAGE, 0) : start]
        self.page, self.later = lines[start : start + ROWS_PER_PAGE], lines[start + ROWS_PER_PAGE :]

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
        yield Control("header", _("Header row"), {**rows, "none": _("No header")}, current)

    @property
    def columns(self) -> Iterator[Control]:
        for at, column in enumerate(self.layout.columns):
            hint = _("Is this “%s”?") % ROLES[column.may_be] if column.may_be else ""
            yield Control(f"column-{at}", self._name(at), ROLES, None if hint else column.role, hint)

    @property
    def questions(self) -> Iterator[Control]:
        yield from self.update.questions
        questions = [*self.selection.parsed.questions, *self.outcome.questions]
        for each in sorted(questions, key=lambda question: bool(question.answer))[:LISTED]:
            options = {name: ANSWERS[name] for name in each.options}
            yield Control(each.key, QUESTIONS[each.topic] % {"text": each.text[:60]}, options, each.answer)

    @property
    def kinds(self) -> Iterator[Control]:
        for kind, lines in self.selection.kinds.items():
            yield self._decision(f"all-{kind}", located(_numbers(lines), KINDS[kind]), lines)

    @property
    def rows(self) -> Iterator[dict[str, object]]:
        for line in self.page:
            doubts = [KINDS[kind] for kind in line.kinds if kind is not Kind.RELEASE]
            yield {
                "control": self._decision(f"row-{line.row.number}", _numbers([line]), [line]),
                "entry": line.entry,
                "state": line.entry and STATE_NAMES[line.entry.state],
                "notes": [*self._faults(line)] or doubts,
                "is_from_digits": line.row[self.layout.at.get(ColumnRole.EPSILON)].startswith(FROM_DIGITS),
                "cells": [f"{line.row[at]:.100}" for at in range(len(self.layout.columns))],
            }

    @property
    def errors(self) -> Iterator[tuple[str, str]]:
        """What stands in the way, each with the id of its control."""
        yield from ((each.name, located(each.label, each.hint)) for each in self.columns if not each.current)
        if ColumnRole.EPSILON not in self.layout.at:
            yield "column-0", _("Choose which column holds ε.")
        yield from (
            (each.name, str(each.label)) for each in (*self.questions, *self.kinds) if not each.current
        )
        for line in islice((line for line in self.undecided if line.faults), LISTED):
            yield from (("all-unreadable", located(_numbers([line]), text)) for text in self._faults(line))
        if self.outcome.refusal:
            yield "", explain_flaw(self.outcome.refusal)
        elif self.selection.is_settled and not self.selection.entries:
            yield "", _("No row is taken, so there is nothing to import.")

    def _name(self, at: int) -> str:
        return self.layout.columns[at].title[:60] or _("Column %s") % (at + 1)

    def _faults(self, line: Line) -> Iterator[str]:
        for at, fault in (line.faults or {}).items():
            place = _("Column “%(column)s”, “%(cell)s”") if line.row[at] else _("Column “%(column)s”")
            yield located(place % {"cell": line.row[at][:40], "column": self._name(at)}, explain_flaw(fault))

    def _decision(self, name: str, label: object, lines: Sequence[Line]) -> Control:
        """Rows that were decided singly, and differently, have no option selected."""
        taken = {self.selection.taken[line.row.number] for line in lines}
        can_take = any(line.entry for line in lines)
        options = {name: ANSWERS[name] for name, takes in DECISIONS.items() if can_take or not takes}
        current = next((name for name, takes in DECISIONS.items() if taken == {takes}), "mixed")
        return Control(name, label, options, None if None in taken else current, _excerpt(lines[0].row))


def _excerpt(row: Row) -> str:
    return f"{' | '.join(row.values):.50}"


def _numbers(lines: Sequence[Line]) -> str:
    """As in "Rows 2–4, 7"."""
    runs = groupby(enumerate(line.row.number for line in lines), lambda pair: pair[1] - pair[0])
    ends = ([number for _at, number in run] for _gap, run in islice(runs, SPANS + 1))
    texts = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in ends]
    numbers = ", ".join(texts[:SPANS] + ["…"] * (len(texts) > SPANS))
    return (_("Rows %(number)s") if len(lines) > 1 else _("Row %(number)s")) % {"number": numbers}
