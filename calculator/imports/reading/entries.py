"""Each row's cells as an entry."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, tzinfo
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import Any
from zlib import crc32

from calculator.domain.amounts import check_epsilon, parse_count, parse_epsilon, parse_number
from calculator.domain.dates import Order, parse_date, readings
from calculator.domain.entries import Entry, State
from calculator.domain.limits import NAME_CHARACTERS, NOTE_CHARACTERS
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.text import parse_text
from calculator.imports.formats.sheets import UNCALCULATED, Flaw, Unreadable
from calculator.imports.reading.choices import Answers, Question, Topic, ask
from calculator.imports.reading.layout import Layout
from calculator.imports.reading.words import STATE_BY_WORD, ColumnRole, folded, is_blank, key

Faults = Mapping[int, Refusal | Unreadable]  # By column.

_DITTO = "〃", "同上", "″"
_THOUSANDS_OR_DECIMAL = re.compile(r"[1-9１-９]\d{0,2}[,，、､]\d{3}")
# What spreadsheets make of 1/3 when they leave out the year: 3-Jan, Jan-03, 03. Jan, 1月3日.
_DAY_AND_MONTH = re.compile(r"\d+[-. ]+[a-z]{3}|[a-z]{3}[-. ]+\d+|\d+月\d+日")


@dataclass(frozen=True)
class Entries:
    results: Sequence[Entry | Faults]  # One for each row of the body.
    questions: Sequence[Question]


def read_entries(layout: Layout, answers: Answers, zone: tzinfo | None) -> Entries:
    cells, name = layout.cells, partial(parse_text, limit=NAME_CHARACTERS)
    comma = ask(
        answers, Topic.COMMA, next(filter(_THOUSANDS_OR_DECIMAL.fullmatch, cells(ColumnRole.EPSILON)), "")
    )
    as_above = (*_DITTO, "") if answers.get(Topic.BLANK_STATE) == "as_above" else _DITTO
    states, about_states = _states(_repeated(cells(ColumnRole.STATE), as_above), answers)
    days, about_days = _dates(_repeated(cells(ColumnRole.DATE), _DITTO), answers, zone)
    epsilons = _parsed(cells(ColumnRole.EPSILON), partial(_epsilon, comma=comma.answer))
    counts = _parsed(cells(ColumnRole.COUNT), lambda cell: parse_count(cell.removeprefix("'")) if cell else 1)
    if answers.get(Topic.PER_ROW) == "whole_row":
        epsilons = _parsed(list(zip(epsilons, counts, strict=True)), _shared_out)
    fields = {  # In the order of an entry's own.
        ColumnRole.LABEL: _parsed(cells(ColumnRole.LABEL), name),
        ColumnRole.EPSILON: epsilons,
        ColumnRole.COUNT: counts,
        ColumnRole.STATE: states,
        ColumnRole.DATE: days,
        ColumnRole.CATEGORY: _parsed(cells(ColumnRole.CATEGORY), name),
        ColumnRole.NOTE: _parsed(cells(ColumnRole.NOTE), partial(parse_text, limit=NOTE_CHARACTERS)),
        ColumnRole.VOID_REASON: _parsed(cells(ColumnRole.VOID_REASON), name),
        ColumnRole.OVERSPENT: _parsed(
            cells(ColumnRole.OVERSPENT), lambda cell: not is_blank(cell) and cell != "0"
        ),
    }
    columns = {layout.at[role]: values for role, values in fields.items() if role in layout.at}
    for at in (at for at, column in enumerate(layout.columns) if column.role is ColumnRole.DELTA):
        columns[at] = _parsed([row[at] for row in layout.body], _refuse_delta)
    faults: dict[int, dict[int, Refusal | Unreadable]] = {}
    for at, values in columns.items():
        for index in (index for index, value in enumerate(values) if isinstance(value, Exception)):
            faults.setdefault(index, {})[at] = values[index]
    results: list[Entry | Faults] = []
    for at, row in enumerate(zip(*fields.values(), strict=True)):
        results.append(faults.get(at) or Entry(**dict(zip(fields, row, strict=True))))
    return Entries(results, [question for question in (comma, about_days, *about_states) if question.text])


def _parsed(cells: list[Any], parse: Callable[[Any], object]) -> list[Any]:
    """Each cell's value, or the refusal of it. Most columns repeat a few, so each is parsed once."""
    values: dict[object, object] = {}
    for cell in set(cells):
        try:
            values[cell] = Unreadable(Flaw.UNCALCULATED) if cell == UNCALCULATED else parse(cell)
        except (Refusal, Unreadable) as error:
            values[cell] = error.with_traceback(None)
    return [values[cell] for cell in cells]


def _dates(cells: list[str], answers: Answers, zone: tzinfo | None) -> tuple[list[date | None], Question]:
    """One order holds for the whole column: that which fits every date in it."""
    days = {cell: readings(cell, zone) for cell in dict.fromkeys(cells)}
    orders = [order for order in Order if all(order in found for found in days.values() if found)] or [*Order]
    doubtful = next((cell for cell, found in days.items() if len({*map(found.get, orders)}) > 1), "")
    question = ask(answers, Topic.DATE_ORDER, doubtful, orders)
    order = Order(question.answer or orders[0])
    read = {cell: found.get(order) for cell, found in days.items() if order in found or is_blank(cell)}
    return _parsed(cells, lambda cell: read[cell] if cell in read else parse_date(cell, order)), question


def _states(cells: list[str], answers: Answers) -> tuple[list[State], list[Question]]:
    known = {cell: STATE_BY_WORD.get(key(cell)) if cell else State.RELEASED for cell in dict.fromkeys(cells)}
    unknown = [cell for cell, state in known.items() if not state]
    asked = [ask(answers, Topic.STATE, cell, key=f"-{crc32(cell.encode()):x}") for cell in unknown]
    known |= {question.text: State(question.answer) for question in asked if question.answer}
    return _parsed(cells, lambda cell: known[cell] or State.RELEASED), asked


def _repeated(cells: list[str], decisions: Container[str]) -> list[str]:
    return [*accumulate(cells, lambda above, cell: above or cell if cell in decisions else cell, initial="")][
        1:
    ]


def _epsilon(cell: str, comma: str | None) -> Fraction:
    if _THOUSANDS_OR_DECIMAL.fullmatch(cell):
        cell = re.sub(r"\D", "" if comma == "thousands" else ".", cell)
    if cell.startswith(("#", "Err:")):
        raise Unreadable(Flaw.ERROR_CELL)
    try:
        return parse_epsilon(cell.removeprefix("'"))  # Which keeps a number as text.
    except Refusal as refusal:
        if refusal.cause is Cause.NOT_A_NUMBER and (readings(cell) or _DAY_AND_MONTH.fullmatch(folded(cell))):
            raise Unreadable(Flaw.BECAME_DATE) from None
        raise


def _shared_out(pair: tuple[object, object]) -> object:
    cost, count = pair
    return check_epsilon(cost / count) if isinstance(cost, Fraction) and isinstance(count, int) else cost


def _refuse_delta(cell: str) -> None:
    if not is_blank(cell) and parse_number(cell):
        raise Unreadable(Flaw.DELTA)
