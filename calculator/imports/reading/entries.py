"""Each row's cells as an entry."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, tzinfo
from fractions import Fraction
from functools import partial
from typing import Any

from calculator.domain.amounts import check_epsilon, parse_count, parse_epsilon, parse_number
from calculator.domain.dates import not_a_date, partial_readings, readings
from calculator.domain.entries import Entry, State
from calculator.domain.limits import NAME_CHARACTERS, NOTE_CHARACTERS
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.text import parse_text
from calculator.imports.formats.sheets import UNCALCULATED, Flaw, Unreadable
from calculator.imports.reading.choices import Answers, Question, Topic, ask, digest
from calculator.imports.reading.days import read_days
from calculator.imports.reading.layout import Layout
from calculator.imports.reading.words import STATE_BY_WORD, ColumnRole, is_blank, key, number_in

Faults = Mapping[int, Refusal | Unreadable]  # By column.

_DITTO = "〃", "同上", "″"
_THOUSANDS_OR_DECIMAL = re.compile(r"[1-9１-９]\d{0,2}[,，、､]\d{3}")


@dataclass(frozen=True)
class Entries:
    results: Sequence[Entry | Faults]  # One for each row of the body.
    questions: Sequence[Question]


def read_entries(layout: Layout, answers: Answers, zone: tzinfo | None, today: date) -> Entries:
    cells, name = _Cells(layout), partial(parse_text, limit=NAME_CHARACTERS)
    epsilon_cells = cells.actual_or_planned(ColumnRole.EPSILON, ColumnRole.PLANNED_EPSILON)
    date_cells = cells.actual_or_planned(ColumnRole.DATE, ColumnRole.PLANNED_DATE)
    comma = ask(answers, Topic.COMMA, next(filter(_THOUSANDS_OR_DECIMAL.fullmatch, epsilon_cells), ""))
    states, about_states = _states(cells.states(answers.get(Topic.BLANK_STATE)), answers)
    days, about_days = read_days(date_cells, answers, zone, today)
    epsilons = _parsed(epsilon_cells, partial(_epsilon, comma=comma.answer))
    count_cells = cells.of(ColumnRole.COUNT)
    counts = _parsed(count_cells, _count)
    if answers.get(Topic.PER_ROW) == "whole_row":
        epsilons = _parsed(list(zip(epsilons, counts, strict=True)), _shared_out)
    for at, state in enumerate(states):
        if state is State.VOIDED and len(layout.body[at].values) > 1:  # What is called off needs no figures.
            if _is_nothing(epsilon_cells[at]):
                epsilons[at] = Fraction(0)
            if _is_nothing(count_cells[at]):
                counts[at] = 1
    fields = {  # Each role is named as an entry's field.
        ColumnRole.LABEL: _parsed(cells.of(ColumnRole.LABEL), name),
        ColumnRole.EPSILON: epsilons,
        ColumnRole.COUNT: counts,
        ColumnRole.STATE: states,
        ColumnRole.DATE: _parsed(date_cells, partial(_day, days=days)),
        ColumnRole.CATEGORY: _parsed(cells.of(ColumnRole.CATEGORY), name),
        ColumnRole.NOTE: _parsed(cells.notes(), partial(parse_text, limit=NOTE_CHARACTERS)),
        ColumnRole.VOID_REASON: _parsed(cells.of(ColumnRole.VOID_REASON), name),
        ColumnRole.OVERSPENT: _parsed(cells.of(ColumnRole.OVERSPENT), _is_ticked),
    }
    faults = _faults(layout, cells, fields)
    results: list[Entry | Faults] = []
    for at, row in enumerate(zip(*fields.values(), strict=True)):
        results.append(faults.get(at) or Entry(**dict(zip(fields, row, strict=True))))
    return Entries(results, [question for question in (comma, *about_days, *about_states) if question.text])


class _Cells:
    """The text for each field of each row, from whichever cells hold it."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.from_plan_column: dict[tuple[ColumnRole, int], int] = {}  # By role and position in the body.

    def of(self, role: ColumnRole) -> list[str]:
        cells = self.layout.cells(role)
        if role not in self.layout.at or self.layout.is_export:
            return cells
        return _repeated(cells, _DITTO)

    def actual_or_planned(self, actual: ColumnRole, planned: ColumnRole) -> list[str]:
        cells = self.of(actual)
        if planned not in self.layout.at:
            return cells
        for at, cell in enumerate(self.of(planned)):
            if cell and (is_blank(cells[at]) or cells[at] == "0"):
                cells[at] = cell
                self.from_plan_column[actual, at] = self.layout.at[planned]
        return cells

    def states(self, blank_means: str | None) -> list[str]:
        """After `actual_or_planned`, as a row that has only a planned ε or date is a plan."""
        cells = self.of(ColumnRole.STATE)
        for _role, at in self.from_plan_column:
            cells[at] = cells[at] or State.PLANNED
        if blank_means == "as_above":
            return _repeated(cells, [""])
        if blank_means == State.PLANNED:
            return [cell or State.PLANNED for cell in cells]
        return cells

    def notes(self) -> list[str]:
        columns = self.layout.columns
        titles = {at: column.title for at, column in enumerate(columns) if column.role is ColumnRole.NOTE}
        if len(titles) < 2:
            return self.of(ColumnRole.NOTE)
        notes = []
        for row in self.layout.body:
            lines = [f"{title}: {row[at]}" if title else row[at] for at, title in titles.items() if row[at]]
            notes.append("\n".join(lines))
        return notes

    def column_of(self, role: ColumnRole, at: int) -> int:
        if (role, at) in self.from_plan_column:
            return self.from_plan_column[role, at]
        return self.layout.at[role]


def _faults(layout: Layout, cells: _Cells, fields: dict[ColumnRole, list[Any]]) -> Mapping[int, Faults]:
    faults: dict[int, dict[int, Refusal | Unreadable]] = defaultdict(dict)
    for role, values in fields.items():
        for at, value in enumerate(values):
            if isinstance(value, (Refusal, Unreadable)):
                faults[at][cells.column_of(role, at)] = value
    for index, column in enumerate(layout.columns):
        if column.role is ColumnRole.DELTA:
            for at, fault in enumerate(_parsed([row[index] for row in layout.body], _refuse_delta)):
                if fault:
                    faults[at][index] = fault
    return faults


def _count(cell: str) -> int:
    return parse_count(cell.removeprefix("'")) if cell else 1


def _is_nothing(cell: str) -> bool:
    return is_blank(cell) or number_in(cell) == 0


def _is_ticked(cell: str) -> bool:
    return not is_blank(cell) and cell != "0"


def _parsed(cells: list[Any], parse: Callable[[Any], object]) -> list[Any]:
    """Each cell's value, or the refusal of it. Most columns repeat a few, so each is parsed once."""
    values: dict[object, object] = {}
    for cell in set(cells):
        try:
            values[cell] = Unreadable(Flaw.UNCALCULATED) if cell == UNCALCULATED else parse(cell)
        except (Refusal, Unreadable) as error:
            values[cell] = error.with_traceback(None)
    return [values[cell] for cell in cells]


def _day(cell: str, days: Mapping[str, date]) -> date | None:
    if cell not in days and not is_blank(cell):
        raise not_a_date()
    return days.get(cell)


def _states(cells: list[str], answers: Answers) -> tuple[list[State], list[Question]]:
    states, questions = {"": State.RELEASED}, []
    for cell in filter(None, dict.fromkeys(cells)):
        state = STATE_BY_WORD.get(key(cell))
        if not state:
            questions.append(ask(answers, Topic.STATE, cell, key=f"-{digest(cell)}"))
            state = State(questions[-1].answer or State.RELEASED)
        states[cell] = state
    return _parsed(cells, states.get), questions


def _repeated(cells: list[str], marks: Container[str]) -> list[str]:
    """With the cell above in place of each mark."""
    filled, above = [], ""
    for cell in cells:
        if cell not in marks or not above:
            above = cell
        filled.append(above)
    return filled


def _epsilon(cell: str, comma: str | None) -> Fraction:
    if _THOUSANDS_OR_DECIMAL.fullmatch(cell):
        cell = re.sub(r"\D", "" if comma == "thousands" else ".", cell)
    if cell.startswith(("#", "Err:")):
        raise Unreadable(Flaw.ERROR_CELL)
    try:
        return parse_epsilon(cell.removeprefix("'"))  # Which keeps a number as text.
    except Refusal as refusal:
        if refusal.cause is Cause.NOT_A_NUMBER and (readings(cell) or partial_readings(cell)):
            raise Unreadable(Flaw.BECAME_DATE) from None
        raise


def _shared_out(pair: tuple[object, object]) -> object:
    cost, count = pair
    return check_epsilon(cost / count) if isinstance(cost, Fraction) and isinstance(count, int) else cost


def _refuse_delta(cell: str) -> None:
    if not is_blank(cell) and parse_number(cell):
        raise Unreadable(Flaw.DELTA)
