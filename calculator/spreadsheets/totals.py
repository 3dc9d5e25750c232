"""A sheet's own totals: telling them from releases, and checking them against the rows."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate

from ..domain.amounts import parse_number
from ..domain.ledger import Entry, State, common_denominator
from ..domain.notation import exact_text
from ..domain.refusals import Refusal
from .columns import Role, folded, key, names_a_total
from .reading import Reading, Topic
from .table import Row

_MENTION = re.compile(r"total|\bsum\b|summe|gesamt|計")
_QUALIFIER = re.compile(
    r"fy|q\d|\d|年度?|月|の|ε|epsilon|spent|used|released|planned|todate|sofar|使用済み|使用量|公開済み|予定"
)
_TOTAL_WORD = re.compile(r"(grand|sub)?totals?|sum|summe|gesamt|(総|小|累|合|総合)?計")
_BALANCE_WORDS = re.compile(
    r"(total|privacy|プライバシー|合計)?(budget|remaining|left|balance|予算|残[り量高]?)+(合計)?"
)


def _names_a_balance(cell: str) -> bool:
    """Such as the rows "Budget" and "Remaining" under a table."""
    return len(cell) < 30 and bool(_BALANCE_WORDS.fullmatch(_QUALIFIER.sub("", key(cell))))


def find_totals(
    rows: list[Row], entries: list[Entry | None], reading: Reading
) -> Iterator[tuple[Row, Topic | None]]:
    """Rows that are surely totals (with None), and rows to ask about (with the topic)."""
    label, state, count, day = map(reading.column, (Role.LABEL, Role.STATE, Role.COUNT, Role.DATE))
    words: dict[int, str] = {}
    balances = set()
    for at, row in enumerate(rows):
        if reading.is_export and row[state]:
            continue
        captions = [row[label], row[day]] if row[label] else row.values
        mentions = [cell for cell in captions if _MENTION.search(folded(cell))]
        is_nameless = not row[label] and (label is not None or (day is not None and not row[day]))
        if _names_a_balance(captions[0]):
            balances.add(at)
            yield row, Topic.BALANCE
        elif mentions or is_nameless:
            bare_words = (_QUALIFIER.sub("", key(cell)) for cell in mentions)
            words[at] = next(filter(_TOTAL_WORD.fullmatch, bare_words), "")
    if not words:
        return

    marked = [at for at, word in words.items() if word]
    sums = _Sums([None if words.get(at) or at in balances else entry for at, entry in enumerate(entries)])
    for at, word in words.items():
        row, entry = rows[at], entries[at]
        previous = marked[index - 1] if (index := bisect_left(marked, at)) else 0
        following = marked[index] if (index := bisect_right(marked, at)) < len(marked) else len(rows)
        blocks = [(0, at), (previous, at), *([(at, following), (0, len(rows))] if word else [])]
        covered = max((sums.rows_adding_to(value, blocks) for value in _figures(row, reading)), default=0)
        like_an_entry = bool(row[state] or row[count] == "1" or (entry and entry.date))
        lacks_count = count is not None and not row[count]
        # "Sum" and "Total 2026" are usual names of queries, and two releases in a row often cost the same.
        is_plain_total = covered > 1 and word != "sum" and not re.search(r"\d", row[label])
        if not word:  # "Total population", or no label at all.
            if covered > 1 and not (entry and entry.date):
                yield row, Topic.MAYBE_TOTAL
        elif not covered:
            yield row, Topic.WRONG_TOTAL
        elif like_an_entry or not (lacks_count or is_plain_total):
            yield row, Topic.MAYBE_TOTAL
        else:
            yield row, None


def check_row_totals(reading: Reading) -> None:
    """A column of totals that exceeds ε × count shows a factor that the import does not see."""
    for column, name in enumerate(reading.names):
        if reading.roles[column] is not Role.UNUSED or not names_a_total(name):
            continue
        previous = None
        for row, entry in reading.entries:
            with suppress(Refusal):
                stated = parse_number(row[column])
                is_running_total = previous is not None and stated == previous + entry.cost
                if stated > entry.cost and not is_running_total:
                    details = {
                        "row": row.number,
                        "column": name,
                        "text": row[column],
                        "cost": exact_text(entry.cost),
                    }
                    reading.ask(f"total-{column}", Topic.LARGER_TOTAL, ["ignore"], **details)
                    break
                previous = stated


def _figures(row: Row, reading: Reading) -> Iterator[Fraction]:
    """The ε cell, or else whichever cell holds the sum."""
    own = row[reading.column(Role.EPSILON)]
    for cell in [own] if own else row.values:
        with suppress(Refusal):
            yield parse_number(cell.replace(",", ".") if reading.answers.get("comma") == "decimal" else cell)


class _Sums:
    """The sums that people put under a table: with or without the counts, of all rows or of one state."""

    def __init__(self, entries: list[Entry | None]) -> None:
        self.scale = common_denominator(entry.epsilon for entry in entries if entry)
        self.running = []
        for states in {State.RELEASED, State.PLANNED}, {State.RELEASED}, {State.PLANNED}:
            counted = [entry if entry and entry.state in states else None for entry in entries]
            units = [
                entry.epsilon.numerator * (self.scale // entry.epsilon.denominator) if entry else 0
                for entry in counted
            ]
            costs = [each * entry.count if entry else 0 for each, entry in zip(units, counted, strict=True)]
            how_many = [0, *accumulate(entry is not None for entry in counted)]
            self.running += [([0, *accumulate(amounts)], how_many) for amounts in (units, costs)]

    def rows_adding_to(self, value: Fraction, blocks: list[tuple[int, int]]) -> int:
        units, rest = divmod(value.numerator * self.scale, value.denominator)
        matches = (
            how_many[end] - how_many[start]
            for totals, how_many in self.running
            for start, end in blocks
            if not rest and totals[end] - totals[start] == units
        )
        return max(matches, default=0)
