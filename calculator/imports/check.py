"""What an upload would do to its ledger. The latest are kept, so that a preview's pages read the file once."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo
from functools import lru_cache

from calculator.domain.entries import NO_SPENDING, Spending, common_denominator
from calculator.domain.limits import MEGABYTE, NAME_CHARACTERS, UPLOAD_ROWS
from calculator.domain.refusals import Refusal
from calculator.domain.totals import Overspend, PeriodBalance
from calculator.imports.files import prepare, read_sheets
from calculator.imports.formats.sheets import Flaw, Sheet, Unreadable
from calculator.imports.reading.choices import Answers, Question, Topic, ask
from calculator.imports.reading.layout import likely_sheets
from calculator.imports.reading.parsing import ParsedSheet, parse_sheet
from calculator.imports.reading.selection import RowSelection, select_rows
from calculator.models import keys
from calculator.models.ledger import Ledger
from calculator.models.upload import Upload

KEPT_IN_MEMORY, LARGE = 2, 2 * MEGABYTE


@dataclass(frozen=True)
class ImportCheck:
    sheets: list[Sheet]
    selection: RowSelection | None = None  # Until a sheet is chosen.
    refusal: Refusal | Unreadable | None = None
    taken: Spending = NO_SPENDING
    afterwards: PeriodBalance | None = None
    overspend: Overspend | None = None
    questions: Sequence[Question] = ()

    @property
    def is_settled(self) -> bool:
        return bool(self.afterwards) and all(question.answer for question in self.questions)


def receive(name: str, file: bytes) -> Upload:
    """Not yet stored. Raises `Unreadable`."""
    _make_room(file)
    data, is_workbook = prepare(file)
    _sheets(upload := Upload(name=name[:NAME_CHARACTERS], data=data, is_workbook=is_workbook), None)
    return upload


def check_import(upload: Upload, ledger: Ledger, answers: Answers) -> ImportCheck:
    return _checked(upload, ledger, ledger.history_lines, frozenset(answers.items()))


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
def _checked(
    upload: Upload, ledger: Ledger, _version: int, choices: frozenset[tuple[str, str]]
) -> ImportCheck:
    answers = dict(choices)
    sheets = _sheets(upload, answers.get("encoding"))
    chosen = [sheet for at, sheet in enumerate(sheets) if sheet.rows and answers.get("sheet") == str(at)]
    sheet, *rivals = chosen or likely_sheets(sheets)
    if rivals:
        return ImportCheck(sheets)
    about_cells = frozenset(choice for choice in choices if not choice[0].startswith(("rows", "all-")))
    read = _parsed(sheet, about_cells, ledger.zone, bool(ledger.renews))
    labels = {line.entry.label for line in read.lines if line.entry} if ledger.entry_count else ()
    held = ledger.entries.filter(label__in=labels).values_list("label", "epsilon", "count", "date", "state")
    selection = select_rows(read, answers, held)
    try:
        if len(selection.entries) > UPLOAD_ROWS:
            raise Unreadable(Flaw.SHEET_TOO_LARGE)
        ledger.size.check_growth_to(ledger.size.after(selection.entries))
        common_denominator(entry.epsilon for entry in selection.entries)
    except (Refusal, Unreadable) as refusal:
        return ImportCheck(sheets, selection, refusal)
    projection = ledger.project(selection.entries)
    before, after, days, overspend = (
        projection.before,
        projection.after,
        projection.days,
        projection.overspend,
    )
    taken = sum(days.values(), NO_SPENDING)
    if not selection.is_settled or not days:
        return ImportCheck(sheets, selection, None, taken)

    # The latest period that has begun, as a plan for next year should not hide what this one loses.
    latest = max((day for day in days if day and day <= ledger.today), default=None) or min(
        filter(None, days), default=ledger.today
    )
    standing = after.balance_on(overspend.scope.start if overspend and overspend.scope else latest)
    # A release has happened, whatever it cost. A plan that does not fit is a choice.
    with_releases = before.after({day: Spending(sums.released) for day, sums in days.items()})
    asked = []
    if excess := with_releases.overspend(after):
        asked = [ask(answers, Topic.OVERSPEND, "", key=f"-{keys.digest(str(excess.shortfall))[:8]}")]
    return ImportCheck(sheets, selection, None, taken, standing, overspend, asked)
