"""Measuring an .xlsx file before openpyxl, which is slow and trusting, parses it."""

import io
import re
import zipfile

from ..domain import limits
from ..domain.refusals import Cause, Refusal
from .table import sheet_too_large, too_many_rows

MAX_PARTS = 1_000
MAX_ELEMENTS = 3 * limits.SHEET_CELLS  # A cell takes up to three.
MAX_ELEMENTS_AT_ONCE = 100_000  # In a row, or in a part that is loaded whole.
_LOADED_WHOLE = re.compile(r"(styles|workbook|types\]|chart\w*|drawing\w*|docprops/\w+)\.xml$|\.rels$", re.I)
_ROW = re.compile(rb"<(?:\w+:)?row\b([^<>]*)")
_ROW_NUMBER = re.compile(rb"""\br=["']([0-9]+)""")
_CLAIMED_ROWS = re.compile(rb"""dimension ref=["'][A-Z]+[0-9]+:[A-Z]+([0-9]+)""")
_FORMULA_WITHOUT_VALUE = re.compile(rb"<(?:/(?:\w+:)?f|(?:\w+:)?f\b[^<>]*/)>(?!\s*<(?:\w+:)?v>[^<])")


def unpack(data: bytes) -> tuple[io.BytesIO, bool]:
    """An uncompressed copy, whose sizes cannot lie, and whether a formula in it may lack its value."""
    too_large = Refusal(Cause.UNPACKS_TOO_LARGE, limit=limits.UNPACKED_BYTES // limits.MEGABYTE)
    if data.count(b"PK\x01\x02") > MAX_PARTS:
        raise too_large
    copy, elements, has_bare_formula = io.BytesIO(), 0, False
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
        if sum(part.file_size for part in source.infolist()) > limits.UNPACKED_BYTES:
            raise too_large
        for part in source.infolist():
            if part.compress_type not in (
                zipfile.ZIP_STORED,
                zipfile.ZIP_DEFLATED,
            ):  # Others unpack unbounded.
                raise Refusal(Cause.NOT_A_TABLE)
            with source.open(part) as stream:
                content = stream.read(part.file_size)
            part_elements = _elements(content)
            elements += part_elements
            if elements > MAX_ELEMENTS or (
                part_elements > MAX_ELEMENTS_AT_ONCE and _LOADED_WHOLE.search(part.filename)
            ):
                raise sheet_too_large()
            if b"sheetData" in content:
                _check_rows(content)
                has_bare_formula |= bool(_FORMULA_WITHOUT_VALUE.search(content))
            target.writestr(part.filename, content)
    return copy, has_bare_formula


def _check_rows(sheet: bytes) -> None:
    claimed = _CLAIMED_ROWS.search(sheet)
    if claimed and int(claimed[1]) > limits.SHEET_ROWS:
        raise sheet_too_large()
    if sheet.count(b"<c ") > limits.SHEET_CELLS:
        raise sheet_too_large()
    last = filled = 0
    for row in _ROW.finditer(sheet):
        stated = _ROW_NUMBER.search(row[1])
        number = int(stated[1]) if stated else last + 1
        if number <= last:  # openpyxl would drop the row without a word.
            raise Refusal(Cause.NOT_A_TABLE)
        if number > limits.SHEET_ROWS:
            raise sheet_too_large()
        last = number
    for row_text in sheet.split(b"row>", 2 * limits.SHEET_ROWS):
        if _elements(row_text) > MAX_ELEMENTS_AT_ONCE:
            raise sheet_too_large()
        filled += b"v>" in row_text or b"is>" in row_text
    if filled > limits.FILLED_ROWS:
        raise too_many_rows()


def _elements(xml: bytes) -> int:
    return xml.count(b"<") - xml.count(b"</")
