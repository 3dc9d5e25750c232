"""CSV, TSV and pasted cells."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import filterfalse, islice
from typing import Any

from calculator.imports.formats.sheets import COLUMNS, Flaw, Row, Sheet, Unreadable, filled_rows
from calculator.ledgers.export.conventions import CELL_START, FORMULA

ENCODINGS = "utf-8", "euc-jp", "cp932", "cp1252", "utf-16le", "utf-16be"  # That the user can choose.
_DETECTED = "utf-8", "utf-8-sig", "euc-jp", "cp932", "cp1252", "utf-16"
# In order of preference, so that a lone column of 0,35 stays whole.
SEPARATORS: Mapping[str, str] = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|"}
_USUAL_NAMES = {"utf-8-sig": "utf-8", "euc_jis_2004": "euc-jp"}  # For what chardet answers.
_SAMPLE_BYTES, _SAMPLE_ROWS, _SAMPLE_LINES = 100_000, 100, 1_000
_GUARDED = re.compile(f"{CELL_START}'(?={FORMULA.pattern})")
_KEPT_AS_TEXT = re.compile(r'^="([^"]*)"$')  # As programs write a cell that Excel must not convert.
_MARKUP = re.compile(rb"\s*(<(!doctype|!--|\?xml|html|head|meta|body|style|table|div)\b|mime-version:)", re.I)
_NUMBER_OR_DATE = re.compile(r"\s*[\d.,/]*\d\s*")


def read_text(
    data: bytes, encoding: str | None, separator: str | None, fit: Callable[[Sequence[Row]], tuple[int, ...]]
) -> Sheet:
    """`encoding` and `separator` are the user's choices. `fit` rates how a separator splits the first rows."""
    if not encoding or not _can_be_read_as(data, encoding):
        encoding = _detect_encoding(data)
    # Kept as UTF-8, since a str is up to four times the file's size.
    text = data.decode(encoding, "replace").removeprefix("\ufeff").encode()
    if b"\0" in text:
        raise Unreadable(Flaw.NOT_A_TABLE)
    if _MARKUP.match(text):  # Web applications often serve one under the name .xls.
        raise Unreadable(Flaw.WEB_PAGE)
    delimiter = SEPARATORS.get(separator or "")
    if not delimiter:
        delimiter = max(SEPARATORS.values(), key=lambda each: fit(_sample(text, each)))
    encoding = _USUAL_NAMES.get(encoding, encoding)
    try:
        # Strict, because an unclosed quote would otherwise swallow the rows after it.
        return _sheet(text, encoding, delimiter, strict=True)
    except Unreadable as error:
        if error.cause is not Flaw.BROKEN_QUOTE or delimiter != "\t":
            raise
    # Pasted cells and plain TSV leave quotation marks as they were typed.
    return _sheet(text, encoding, delimiter, quoting=csv.QUOTE_NONE)


def _can_be_read_as(data: bytes, encoding: str) -> bool:
    if encoding not in ENCODINGS:
        return False
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True


def _detect_encoding(data: bytes) -> str:
    import chardet  # Imported late, to keep it out of start-up.

    # Lines of plain ASCII say nothing, and would drown the few that do.
    telling_lines = filterfalse(bytes.isascii, io.BytesIO(data))
    sample = b"".join(islice(telling_lines, _SAMPLE_LINES))
    guess = chardet.detect(sample, include_encodings=_DETECTED, compat_names=False)
    if not guess["encoding"]:
        raise Unreadable(Flaw.NOT_A_TABLE)
    return guess["encoding"]


def _sample(text: bytes, delimiter: str) -> list[Row]:
    records = islice(_records(text[:_SAMPLE_BYTES], delimiter, set()), _SAMPLE_ROWS)
    try:
        rows, _ = filled_rows(cells[:COLUMNS] for cells in records)
    except Unreadable:
        return []
    return rows


def _sheet(text: bytes, encoding: str, delimiter: str, **dialect: Any) -> Sheet:
    joined: set[int] = set()
    rows, stray_cells = filled_rows(_records(text, delimiter, joined, **dialect))
    return Sheet("", rows, encoding=encoding, delimiter=delimiter, joined=joined, stray_cells=stray_cells)


def _records(text: bytes, delimiter: str, joined: set[int], **dialect: Any) -> Iterator[list[str]]:
    """Adds to `joined` the number of each row with a cell that seems to hold another row."""
    lines = io.TextIOWrapper(io.BytesIO(text), "utf-8", "ignore", newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **dialect)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            whole = "".join(cells)
            has_line_break = "\n" in whole or "\r" in whole
            if has_line_break and any(_holds_a_row(cell, delimiter) for cell in cells):
                joined.add(number)
            if '="' in whole:
                cells = [_KEPT_AS_TEXT.sub(r"\1", cell) for cell in cells]
            if "'" in whole:
                cells = [_GUARDED.sub("", cell) for cell in cells]
            yield cells
    except csv.Error as error:
        raise Unreadable(Flaw.BROKEN_QUOTE, row=number + 1) from error


def _holds_a_row(cell: str, delimiter: str) -> bool:
    for line in cell.splitlines():
        if line == cell or delimiter not in line:
            continue
        for part in line.split(delimiter):
            if _NUMBER_OR_DATE.fullmatch(part[:99]):
                return True
    return False
