"""What an upload would do to its ledger. The latest are kept, so that a preview's pages read the file once."""

from dataclasses import dataclass
from datetime import tzinfo
from functools import lru_cache

from calculator.domain.limits import MEGABYTE, NAME_CHARACTERS
from calculator.imports.files import prepare, read_sheets
from calculator.imports.formats.sheets import Sheet
from calculator.imports.outcome import Outcome
from calculator.imports.reading.choices import Answers
from calculator.imports.reading.layout import likely_sheets
from calculator.imports.reading.parsing import ParsedSheet, parse_sheet
from calculator.imports.reading.selection import RowSelection, select_rows
from calculator.imports.update import HELD, MISSING
from calculator.models import Grant
from calculator.models.upload import Upload

KEPT_IN_MEMORY, LARGE = 2, 2 * MEGABYTE


@dataclass(frozen=True)
class ImportCheck:
    sheets: list[Sheet]
    selection: RowSelection | None = None  # Both wait until a sheet is chosen.
    outcome: Outcome | None = None

    @property
    def is_settled(self) -> bool:
        return bool(self.outcome and self.outcome.is_settled)


def receive(name: str, file: bytes) -> Upload:
    """Not yet stored. Raises `Unreadable`."""
    _make_room(file)
    data, is_workbook = prepare(file)
    _sheets(upload := Upload(name=name[:NAME_CHARACTERS], data=data, is_workbook=is_workbook), None)
    return upload


def check_import(upload: Upload, grant: Grant, answers: Answers) -> ImportCheck:
    return _checked(upload, grant, grant.ledger.history_lines, frozenset(answers.items()))


def _make_room(data: bytes) -> None:
    for cached in (_sheets, _parsed, _checked) if len(data) > LARGE else ():
        cached.cache_clear()


@lru_cache(KEPT_IN_MEMORY)
def _sheets(upload: Upload, encoding: str | None) -> list[Sheet]:
    _make_room(data := bytes(upload.data))
    return read_sheets(data, upload.is_workbook, encoding)


@lru_cache(KEPT_IN_MEMORY)
def _parsed(
    sheet: Sheet, choices: frozenset[tuple[str, str]], zone: tzinfo, needs_dates: bool
) -> ParsedSheet:
    return parse_sheet(sheet, dict(choices), zone, needs_dates)


@lru_cache(KEPT_IN_MEMORY)
def _checked(upload: Upload, grant: Grant, _version: int, choices: frozenset[tuple[str, str]]) -> ImportCheck:
    answers, ledger = dict(choices), grant.ledger
    sheets = _sheets(upload, answers.get("encoding"))
    chosen = [sheet for at, sheet in enumerate(sheets) if sheet.rows and answers.get("sheet") == str(at)]
    sheet, *rivals = chosen or likely_sheets(sheets)
    if rivals:
        return ImportCheck(sheets)
    about_cells = frozenset(
        choice for choice in choices if not choice[0].startswith(("rows", "all-", HELD, "match", MISSING))
    )
    read = _parsed(sheet, about_cells, ledger.zone, bool(ledger.renews))
    selection = select_rows(read, answers)
    return ImportCheck(sheets, selection, Outcome(selection, grant, answers, sheet.spent_in_other_periods))
