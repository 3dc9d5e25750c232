"""CSV, TSV and pasted cells."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from calculator.imports.formats.sheets import COLUMNS, Flaw, Row, Sheet, Unreadable, filled_rows
from calculator.ledgers.export.conventions import CELL_START, FORMULA

ENCODINGS = "utf-8", "euc-jp", "cp932", "cp1252", "utf-16le", "utf-16be"  # The strictest first.
DELIMITERS = "\t;,|"  # In order of preference, so that a lone column of 0,35 stays whole.
_SAMPLE_BYTES, _SAMPLE_ROWS = 100_000, 100
_GUARDED = re.compile(f"{CELL_START}'(?={FORMULA.pattern})")


def read_text(data: bytes, encoding: str | None, fit: Callable[[Sequence[Row]], tuple[int, ...]]) -> Sheet:
    """`fit` rates the first rows as each delimiter would split them."""
    from bs4 import UnicodeDammit  # Imported late, to keep it out of start-up.

    chosen = [name for name in ENCODINGS if name == encoding]
    decoded = UnicodeDammit(data, chosen, user_encodings=ENCODINGS[:4])
    text, used = (decoded.unicode_markup or "").encode(errors="replace"), decoded.original_encoding or ""
    del decoded  # It is up to four times the file's size.
    if b"\0" in text:
        raise Unreadable(Flaw.NOT_A_TABLE)
    delimiter = max(DELIMITERS, key=lambda delimiter: fit(_sample(text, delimiter)))
    joined: set[int] = set()
    try:
        # Strict, because an unclosed quote would otherwise swallow the rows after it.
        rows = filled_rows(_records(text, delimiter, joined, strict=True))
    except Unreadable as error:
        if error.cause is not Flaw.BROKEN_QUOTE or delimiter != "\t":
            raise
        # Pasted cells and plain TSV leave quotation marks as they were typed.
        rows = filled_rows(_records(text, delimiter, joined := set(), quoting=csv.QUOTE_NONE))
    return Sheet("", rows, False, used, delimiter, joined)


def _sample(text: bytes, delimiter: str) -> list[Row]:
    with suppress(Unreadable):
        records = islice(_records(text[:_SAMPLE_BYTES], delimiter, set()), _SAMPLE_ROWS)
        return filled_rows(cells[:COLUMNS] for cells in records)
    return []


def _records(text: bytes, delimiter: str, joined: set[int], **dialect: Any) -> Iterator[list[str]]:
    lines = io.TextIOWrapper(io.BytesIO(text), "utf-8", "ignore", newline="")
    done = 0
    try:
        for done, cells in enumerate(
            csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **dialect), 1
        ):
            whole = "".join(cells)
            if ("\n" in whole or "\r" in whole) and any(_holds_a_row(cell, delimiter) for cell in cells):
                joined.add(done)
            yield [_GUARDED.sub("", cell) for cell in cells] if "'" in whole else cells
    except csv.Error as error:
        raise Unreadable(Flaw.BROKEN_QUOTE, row=done + 1) from error


def _holds_a_row(cell: str, delimiter: str) -> bool:
    lines = [line.split(delimiter) for line in cell.splitlines() if delimiter in line and line != cell]
    return any(re.fullmatch(r"\s*[\d.,/]*\d\s*", part[:99]) for line in lines for part in line)
