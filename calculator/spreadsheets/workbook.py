"""The sheets of an .xlsx file, as rows of text."""

import warnings
from collections.abc import Iterator
from datetime import date
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from ..domain import limits
from ..domain.refusals import Cause, Refusal
from .package import unpack
from .table import UNCALCULATED, Sheets, filled_rows

# It warns of features that it would lose on saving. We only read.
warnings.filterwarnings("ignore", module="openpyxl")


def read_workbook(data: bytes) -> Sheets:
    try:
        package, has_bare_formula = unpack(data)
        values = load_workbook(package, read_only=True, data_only=True, keep_links=False)
        # Among the values, such a formula looks like an empty cell.
        formulas = load_workbook(package, read_only=True, keep_links=False) if has_bare_formula else None
        sheets: Sheets = {}
        characters = 0
        for sheet in values.worksheets:
            rows = sheets[sheet.title] = []
            for row in filled_rows(_records(sheet, formulas and formulas[sheet.title])):
                rows.append(row)
                characters += sum(map(len, row.cells))
                if characters > limits.UPLOAD_BYTES:  # Any number of cells can share one long text.
                    raise Refusal(Cause.UPLOAD_TOO_LARGE, limit=limits.UPLOAD_BYTES // limits.MEGABYTE)
    except Refusal:
        raise
    except Exception as error:  # zipfile, expat and openpyxl raise nearly anything on a damaged file.
        raise Refusal(Cause.NOT_A_TABLE) from error
    return sheets


def _records(sheet: Any, with_formulas: Any) -> Iterator[list[str]]:
    formula_rows = _cells(with_formulas) if with_formulas else iter(())
    for cells in _cells(sheet):
        texts = ["" if cell.value is None else _text(cell.value) for cell in cells]
        for column, formula in enumerate(next(formula_rows, ())):
            # The type "str" marks a formula whose stored value is empty text.
            if formula.data_type == "f" and cells[column].value is None and cells[column].data_type != "str":
                texts[column] = UNCALCULATED
        yield texts


def _cells(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs state too few rows, and openpyxl would stop there.
    yield from sheet.rows


def _text(value: object) -> str:
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, float):
        return f"{value:.15g}"  # What Excel shows; the digits beyond are binary noise.
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    return str(value)
