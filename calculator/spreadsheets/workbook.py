"""The sheets of an .xlsx file, as rows of text."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from ..domain.refusals import Cause, Refusal
from .package import unpack
from .table import UNCALCULATED, Row, filled_rows

# It warns of features that it would lose on saving. We only read.
warnings.filterwarnings("ignore", module="openpyxl")


class Workbook:
    def __init__(self, data: bytes) -> None:
        with _refusing_damage():
            package, has_bare_formula = unpack(data)
            self._values = load_workbook(package, read_only=True, data_only=True, keep_links=False)
            # Among the values, such a formula looks like an empty cell.
            self._formulas = (
                load_workbook(package, read_only=True, keep_links=False) if has_bare_formula else None
            )
            self.titles = [sheet.title for sheet in self._values.worksheets]

    def rows(self, sheet: int, most: int | None = None) -> list[Row]:
        with _refusing_damage():
            return list(islice(filled_rows(self._records(sheet)), most))

    def _records(self, sheet: int) -> Iterator[list[str]]:
        formula_rows = _cells(self._formulas, sheet) if self._formulas else iter(())
        for cells in _cells(self._values, sheet):
            texts = ["" if cell.value is None else _text(cell.value) for cell in cells]
            for column, formula in enumerate(next(formula_rows, ())):
                # The type "str" marks a formula whose stored value is empty text.
                if (
                    formula.data_type == "f"
                    and cells[column].value is None
                    and cells[column].data_type != "str"
                ):
                    texts[column] = UNCALCULATED
            yield texts


def _cells(book: Any, sheet: int) -> Iterator[Any]:
    worksheet = book.worksheets[sheet]
    worksheet.reset_dimensions()  # Some programs state too few rows, and openpyxl would stop there.
    yield from worksheet.rows


def _text(value: object) -> str:
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, float):
        return f"{value:.15g}"  # What Excel shows; the digits beyond are binary noise.
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    return str(value)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Exception as error:  # zipfile, expat and openpyxl raise nearly anything on a damaged file.
        raise Refusal(Cause.NOT_A_TABLE) from error
