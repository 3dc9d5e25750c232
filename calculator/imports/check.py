"""What an upload would do to its ledger. The latest are kept, so that a preview's pages read the file once."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo
from functools import lru_cache

from calculator.domain.entries import NOTHING, Spending, common_denominator, spending_by
from calculator.domain.limits import MEGABYTE, NAME_CHARACTERS, UPLOAD_ROWS
from calculator.domain.refusals import Refusal
from calculator.domain.totals import Overspend, Standing
from calculator.imports.files import prepare, read_sheets
from calculator.imports.formats.sheets import Flaw, Sheet, Unreadable
from calculator.imports.reading.choices import Answers, Question, Topic, ask
from calculator.imports.reading.layout import likely_sheets
from calculator.imports.reading.parsing import Draft, draft
from calculator.imports.reading.selection import Proposal, propose
from calculator.models import keys
from calculator.models.ledger import Ledger
from calculator.models.upload import Upload

KEPT_IN_MEMORY, LARGE = 2, 2 * MEGABYTE


@dataclass(frozen=True)
class Review:
    sheets: list[Sheet]
    proposal: Proposal | None = None  # Until a sheet is chosen.
    refusal: Refusal | Unreadable | None = None
    taken: Spending = NOTHING
    afterwards: Standing | None = None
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


def review(upload: Upload, ledger: Ledger, answers: Answers) -> Review:
    return _review(upload, ledger, ledger.history_lines, frozenset(answers.items()))


def _make_room(data: bytes) -> None:
    for cached in (_sheets, _draft, _review) if len(data) > LARGE else ():
        cached.cache_clear()


@lru_cache(KEPT_IN_MEMORY)
def _sheets(upload: Upload, encoding: str | None) -> list[Sheet]:
    _make_room(data := bytes(upload.data))
    return read_sheets(data, upload.is_workbook, encoding)


@lru_cache(KEPT_IN_MEMORY)
def _draft(sheet: Sheet, choices: frozenset[tuple[str, str]], zone: tzinfo, needs_dates: bool) -> Draft:
    return draft(sheet, dict(choices), zone, needs_dates)


@lru_cache(KEPT_IN_MEMORY)
def _review(upload: Upload, ledger: Ledger, _version: int, choices: frozenset[tuple[str, str]]) -> Review:
    answers = dict(choices)
    sheets = _sheets(upload, answers.get("encoding"))
    chosen = [sheet for at, sheet in enumerate(sheets) if sheet.rows and answers.get("sheet") == str(at)]
    sheet, *rivals = chosen or likely_sheets(sheets)
    if rivals:
        return Review(sheets)
    about_cells = frozenset(choice for choice in choices if not choice[0].startswith(("rows", "all-")))
    read = _draft(sheet, about_cells, ledger.zone, bool(ledger.renews))
    labels = {line.entry.label for line in read.lines if line.entry} if ledger.entry_count else ()
    held = ledger.entries.filter(label__in=labels).values_list("label", "epsilon", "count", "date", "state")
    proposal = propose(read, answers, held)
    try:
        if len(proposal.entries) > UPLOAD_ROWS:
            raise Unreadable(Flaw.SHEET_TOO_LARGE)
        ledger.size.check_growth_to(ledger.size.after(proposal.entries))
        common_denominator(entry.epsilon for entry in proposal.entries)
    except (Refusal, Unreadable) as refusal:
        return Review(sheets, proposal, refusal)
    days = spending_by(lambda entry: entry.date if ledger.renews else None, proposal.entries)
    taken = sum(days.values(), NOTHING)
    if not proposal.is_settled or not days:
        return Review(sheets, proposal, None, taken)

    before = ledger.account([*days, ledger.today])
    after = before.after(days)
    overspend = before.overspend(after)
    # The latest period that has begun, as a plan for next year should not hide what this one loses.
    latest = max((day for day in days if day and day <= ledger.today), default=None) or min(
        filter(None, days), default=ledger.today
    )
    standing = after.standing(overspend.scope.start if overspend and overspend.scope else latest)
    # A release has happened, whatever it cost. A plan that does not fit is a choice.
    with_releases = before.after({day: Spending(sums.released) for day, sums in days.items()})
    asked = []
    if excess := with_releases.overspend(after):
        asked = [ask(answers, Topic.OVERSPEND, "", key=f"-{keys.digest(str(excess.shortfall))[:8]}")]
    return Review(sheets, proposal, None, taken, standing, overspend, asked)
