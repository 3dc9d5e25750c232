"""CSV, TSV and pasted cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from ..domain import limits
from ..domain.refusals import Cause, Refusal
from .columns import find_header, header_score
from .table import CELL_START, FORMULA, HEAD_ROWS, Row, filled_rows, is_number, sheet_too_large

ENCODINGS = "utf-8", "cp932", "cp1252", "utf-16le", "utf-16be"
DELIMITERS = "\t;,|"  # In order of preference, so that a lone column of 0,35 stays whole.
SAMPLE_CHARACTERS = 100_000
_GUARDED = re.compile(f"{CELL_START}'(?={FORMULA.pattern})")


def decode(data: bytes, chosen: str | None) -> tuple[str, str]:
    """The text, and the encoding that gave it."""
    from bs4 import UnicodeDammit  # Imported late, to keep it out of start-up.

    decoded = UnicodeDammit(
        data, [chosen] if chosen and chosen in ENCODINGS else [], user_encodings=ENCODINGS[:3]
    )
    return decoded.unicode_markup or "", decoded.original_encoding or ""


def read_rows(text: str) -> tuple[list[Row], list[int]]:
    """The rows, and the numbers of those in which a pair of quotes may have swallowed another."""
    if "\0" in text:
        raise Refusal(Cause.NOT_A_TABLE)
    delimiter = max(DELIMITERS, key=lambda delimiter: _fit(text[:SAMPLE_CHARACTERS], delimiter))
    if (
        text.count(delimiter) > limits.LEDGER_TEXT_BYTES + limits.SHEET_CELLS
    ):  # Before one row can hold them all.
        raise sheet_too_large()
    joined: list[int] = []

    def watched(records: Iterator[list[str]]) -> Iterator[list[str]]:
        for number, cells in enumerate(records, 1):
            if any(_holds_a_row(cell, delimiter) for cell in cells if delimiter in cell):
                joined.append(number)
            yield cells

    try:
        # Strict, because an unclosed quote would otherwise swallow the rows after it.
        return list(filled_rows(watched(_records(text, delimiter, strict=True)))), joined
    except Refusal as refusal:
        if refusal.cause is not Cause.BROKEN_QUOTE or delimiter != "\t":
            raise
    # Pasted cells and plain TSV leave quotation marks as they were typed.
    return list(filled_rows(_records(text, delimiter, quoting=csv.QUOTE_NONE))), []


def _holds_a_row(cell: str, delimiter: str) -> bool:
    lines = cell.splitlines()
    return lines != [cell] and any(
        is_number(part) for line in lines if delimiter in line for part in line.split(delimiter)
    )


def _fit(sample: str, delimiter: str) -> tuple[int, int, bool]:
    """How many known columns a delimiter reveals, then how many at all, then whether the rows keep to them."""
    rows: list[Row] = []
    with suppress(Refusal):
        rows.extend(islice(filled_rows(_records(sample, delimiter)), HEAD_ROWS))
    if not rows:
        return 0, 0, False
    top = find_header(rows) or rows[0]
    return header_score(top), len(top.values), all(len(row.cells) <= len(top.cells) for row in rows)


def _records(text: str, delimiter: str, **dialect: Any) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, **dialect)
    done = 0
    try:
        for cells in reader:
            done += 1
            yield [_GUARDED.sub("", cell) if "'" in cell else cell for cell in cells]
    except csv.Error as error:
        raise Refusal(Cause.BROKEN_QUOTE, row=str(done + 1)) from error
