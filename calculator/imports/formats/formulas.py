"""Formulas of an .xlsx that were never calculated. Calamine would read them as empty, or as 0."""

import io
import re
import zipfile

from calculator.imports.formats.sheets import UNCALCULATED

_FORMULA_TAG = re.compile(rb"f(?<=[<:]f)[ >]")
# XlsxWriter stores 0 for each formula, and with this asks the spreadsheet to calculate them.
_AWAITS_CALCULATION = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)["']""")

# Group 1 is the namespace prefix, and 2 the address. The type "str" marks a stored value of empty text.
_FORMULA_CELL = (
    rb'<((?:\w+:)?)c(?![^<>]*t="str")(?:[^<>]*?( r="\w+"))?[^<>]*>\s*<\1f\b[^<>]*(?:/>|>[^<]*</\1f>)\s*'
)
_WITHOUT_VALUE = _FORMULA_CELL + rb"(?:<\1v\s*/>|<\1v></\1v>)?\s*</\1c>"
_WITHOUT_VALUE_OR_ZERO = _FORMULA_CELL + rb"(?:<\1v\s*/>|<\1v>0?</\1v>)?\s*</\1c>"
_MARKED_CELL = rb'<\1c\2 t="str"><\1v>' + UNCALCULATED.encode() + rb"</\1v></\1c>"


def mark_uncalculated(data: bytes) -> bytes:
    """The same workbook, with `UNCALCULATED` as the value of each such formula."""
    if not data.startswith(b"PK"):
        return data
    source = zipfile.ZipFile(io.BytesIO(data))
    if not _found_in(source, "sheet", _FORMULA_TAG):
        return data
    uncalculated = _WITHOUT_VALUE
    if _found_in(source, "workbook.xml", _AWAITS_CALCULATION):
        uncalculated = _WITHOUT_VALUE_OR_ZERO

    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            part = source.read(name)
            if name.endswith(".xml"):
                part = re.sub(uncalculated, _MARKED_CELL, part)
            target.writestr(name, part)
    return copy.getvalue()


def _found_in(package: zipfile.ZipFile, part_name: str, pattern: re.Pattern[bytes]) -> bool:
    return any(pattern.search(package.read(name)) for name in package.namelist() if part_name in name)
