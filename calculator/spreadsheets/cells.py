"""One row's cells as an entry."""

import re
from collections.abc import Callable
from datetime import date
from fractions import Fraction
from functools import cache, partial
from typing import Any

from ..domain import limits
from ..domain.amounts import parse_count, parse_epsilon, parse_number
from ..domain.dates import Order, parse_date, readings
from ..domain.ledger import Entry, State
from ..domain.refusals import Cause, Refusal
from ..domain.text import parse_text
from .columns import NOTHING, Role, folded, key
from .reading import Problem, Reading, Topic
from .table import UNCALCULATED, Row

_STATE_NAMES = {
    State.RELEASED: "released published spent done 公開済み 公開済 公開 使用済み 実施済み 済 済み 完了",
    State.PLANNED: "planned scheduled plan 予定 公開予定 計画 計画中",
    State.VOIDED: "voided void 取り消し済み 取り消し 取消",
}
_STATES = {name: state for state, names in _STATE_NAMES.items() for name in names.split()}
# What spreadsheets make of 1/3 when they leave out the year: 3-Jan, Jan-03, 03. Jan, 1月3日.
_DAY_AND_MONTH = re.compile(r"\d+[-. ]+[a-z]{3}|[a-z]{3}[-. ]+\d+|\d+月\d+日")


class RowReader:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        name = partial(parse_text, limit=limits.NAME_CHARACTERS)
        # Most columns repeat a few values.
        parsers: dict[Role, Callable[[str], object]] = {
            Role.LABEL: name,
            Role.EPSILON: cache(self._epsilon),
            Role.COUNT: cache(self._count),
            Role.STATE: cache(self._state),
            Role.DATE: cache(self._date),
            Role.CATEGORY: name,
            Role.NOTE: partial(parse_text, limit=limits.NOTE_CHARACTERS),
            Role.VOID_REASON: name,
            Role.OVERSPENT: lambda cell: not NOTHING.fullmatch(folded(cell)) and cell != "0",
            Role.DELTA: _refuse_delta,
        }
        self.columns = [
            (column, role, parsers[role]) for column, role in enumerate(reading.roles) if role in parsers
        ]

    def read(self, row: Row) -> Entry | list[Problem]:
        if len(row.cells) > len(self.reading.roles):
            return [Problem(Refusal(Cause.TOO_MANY_VALUES), row.number)]
        values: dict[str, Any] = {"label": "", "count": 1, "state": State.RELEASED}
        problems = []
        for column, role, parse in self.columns:
            try:
                if (cell := row[column]) == UNCALCULATED:
                    raise Refusal(Cause.UNCALCULATED)
                values[role] = parse(cell)
            except Refusal as refusal:
                problems.append(Problem(refusal.with_traceback(None), row.number, self.reading.names[column]))
        values.pop(Role.DELTA, None)
        return problems or Entry(**values)

    def settle_date_order(self, rows: list[Row]) -> None:
        """One order for the whole column: that which fits every date in it."""
        column = self.reading.column(Role.DATE)
        found = {
            text: days for text in dict.fromkeys(row[column] for row in rows) if (days := readings(text))
        }
        orders = [order for order in Order if all(order in days for days in found.values())]
        doubtful = [
            text for text, days in found.items() if len({days.get(order) for order in orders or Order}) > 1
        ]
        if doubtful:
            answer = self.reading.ask(
                "order",
                Topic.DATE_ORDER,
                orders or Order,
                text=doubtful[0],
                column=self.reading.names[column or 0],
            )
            self.reading.date_order = Order(answer) if answer else None
        elif len(orders) < len(Order):
            self.reading.date_order = orders[0]

    def _date(self, cell: str) -> date | None:
        awaits_order = "order" in self.reading.questions and not self.reading.date_order
        if NOTHING.fullmatch(folded(cell)) or (awaits_order and readings(cell)):
            return None
        return parse_date(cell, self.reading.date_order)

    def _epsilon(self, cell: str) -> Fraction:
        cell = cell.removeprefix("'")  # How a number is kept as text.
        try:
            return parse_epsilon(cell)
        except Refusal as refusal:
            if refusal.cause is Cause.AMBIGUOUS_NUMBER and "," in cell:
                answer = self.reading.ask("comma", Topic.COMMA, ["decimal", "thousands"], text=cell)
                return parse_epsilon(cell.replace(",", "" if answer == "thousands" else "."))
            if cell.startswith(("#", "Err:")):
                raise Refusal(Cause.ERROR_CELL, text=cell[:20]) from None
            if refusal.cause is Cause.NOT_A_NUMBER and (
                readings(cell) or _DAY_AND_MONTH.fullmatch(folded(cell))
            ):
                raise Refusal(Cause.BECAME_DATE, text=cell) from None
            raise

    def _count(self, cell: str) -> int:
        """A blank is asked about once the rows are known to be entries."""
        return parse_count(cell.removeprefix("'")) if cell else 1

    def _state(self, cell: str) -> State:
        if known := _STATES.get(key(cell) if cell else "released"):
            return known
        return State(
            self.reading.ask(f"state-{cell[:40]}", Topic.STATE, State, text=cell[:40]) or State.RELEASED
        )


def _refuse_delta(cell: str) -> None:
    if not NOTHING.fullmatch(folded(cell)) and parse_number(cell):
        raise Refusal(Cause.DELTA)
