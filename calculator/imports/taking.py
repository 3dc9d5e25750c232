"""The rows that an upload's answers take, with the remembered ones wherever the user has given none."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction
from functools import cached_property
from typing import Any

from calculator.domain.entries import Entry
from calculator.imports import memory
from calculator.imports.cache import parsed_sheets, sheets_of
from calculator.imports.formats.sheets import Sheet
from calculator.imports.memory import Recollection
from calculator.imports.reading.choices import DECISIONS, Answers, Decision, Topic
from calculator.imports.reading.columns import without_moved_roles
from calculator.imports.reading.layout import likely_sheets
from calculator.imports.reading.selection import SheetSelection, select_rows
from calculator.models import Ledger, RememberedSheet, Upload

SHEETS_COMPARED = 20  # The latest of those that could be an upload's last version.
OTHER_PERIODS = "other_periods"  # The place of an export's row for that amount.
_OF_THE_FILE = "encoding", "separator"
_SHEET_PREFIX = re.compile(r"s\d+-")
_ABOUT_CELLS = "header", "column-", "cell-", *Topic


@dataclass(frozen=True)
class TakenSheet:
    prefix: str  # Of the names of its answers and controls.
    suffix: str  # Of its rows' places.
    answers: Answers  # Its own, given or remembered, without that prefix.
    selection: SheetSelection

    @property
    def sheet(self) -> Sheet:
        return self.selection.parsed.layout.sheet


@dataclass
class TakenFile:
    sheets: list[Sheet]
    decisions: dict[int, Decision | None]  # For each sheet that has rows, by position.
    file_answers: dict[str, str]
    taken: list[TakenSheet] = field(default_factory=list)
    # By place: a row's number and its sheet's suffix, which is fit for a field's name.
    rows: dict[str, Entry] = field(default_factory=dict)
    other_periods: Fraction = Fraction(0)
    similar: RememberedSheet | None = None  # The one that it shares rows with or, failing that, its header.
    shares_rows: bool = False

    @cached_property
    def digests(self) -> dict[str, str]:
        return {place: memory.entry_digest(row) for place, row in self.rows.items()}

    @property
    def is_settled(self) -> bool:
        return all(self.decisions.values()) and all(sheet.selection.is_settled for sheet in self.taken)

    @property
    def span(self) -> tuple[date, date]:
        days = [row.date or date.min for row in self.rows.values()] or [date.min]
        return min(days), max(days)


def take(upload: Upload, ledger: Ledger, answers: Answers) -> TakenFile:
    """Rows can be compared only once they are read, so the header first says whose choices to read them with."""
    with_its_header = _sheet_with_header(ledger, memory.header_digests(sheets_of(upload)))
    file = _read(upload, ledger, answers, with_its_header)
    with_its_rows = _sheet_with_rows(ledger, file)
    if with_its_rows and with_its_rows != with_its_header:
        file = _read(upload, ledger, answers, with_its_rows)
    elif with_its_header and not with_its_rows:
        file = _read(upload, ledger, answers, with_its_header, is_its_own=False)
    file.similar, file.shares_rows = with_its_rows or with_its_header, bool(with_its_rows)
    return file


def to_remember(upload: Upload, file: TakenFile, numbers: Mapping[str, int]) -> RememberedSheet:
    """Not yet stored. `numbers` are those of the rows' entries, by place."""
    rows: dict[str, list[int]] = {}
    for place, digest in file.digests.items():
        rows.setdefault(digest, []).append(numbers[place])
    guessed = sheets_of(upload)
    choices: dict[str, Any] = {
        "guess": _guess(guessed),
        "file": file.file_answers,
        "decisions": {memory.digest(file.sheets[at].title): said for at, said in file.decisions.items()},
        "sheets": {},
    }
    for taken in file.taken:
        title = memory.digest(taken.sheet.title)
        choices["sheets"][title] = memory.choices_in(taken.selection, taken.answers)
    earliest, latest = file.span
    return RememberedSheet(
        file_name=upload.name,
        header=memory.header_digests(guessed),
        choices=choices,
        rows=rows,
        earliest=earliest,
        latest=latest,
    )


def _sheet_with_header(ledger: Ledger, header: list[str]) -> RememberedSheet | None:
    """A few columns may have come or gone."""
    best, best_share = None, Fraction(1, 2)
    for sheet in ledger.sheets.only("ledger", "header")[:SHEETS_COMPARED]:
        share = Fraction(len({*header} & {*sheet.header}), len({*header, *sheet.header}) or 1)
        if share > best_share:
            best, best_share = sheet.pk, share
    return ledger.sheets.get(pk=best) if best else None


def _sheet_with_rows(ledger: Ledger, file: TakenFile) -> RememberedSheet | None:
    earliest, latest = file.span
    overlapping = ledger.sheets.filter(earliest__lte=latest, latest__gte=earliest)
    best, most = None, 0
    for pk in overlapping.values_list("pk", flat=True)[:SHEETS_COMPARED]:
        sheet = ledger.sheets.get(pk=pk)  # One at a time, as each may hold 20,000 rows.
        shared = len(sheet.rows.keys() & file.digests.values())
        if shared > most:
            best, most = sheet, shared
    return best


def _read(
    upload: Upload,
    ledger: Ledger,
    answers: Answers,
    earlier: RememberedSheet | None,
    *,
    is_its_own: bool = True,
) -> TakenFile:
    """Unless the `earlier` sheet `is_its_own` last version, it says nothing of this one's year."""
    choices: dict[str, Any] = {"guess": "", "decisions": {}, "sheets": {}}
    if earlier and answers.get("earlier") != "forget":
        choices = earlier.choices
    file_answers = _file_answers(upload, answers, choices)
    sheets = sheets_of(upload, **file_answers)
    likely = likely_sheets(sheets)
    titles = _remembered_titles(sheets, likely, choices["sheets"])
    file = TakenFile(sheets, {}, file_answers)

    wanted: list[tuple[str, Decision, Answers, Recollection | None]] = []
    to_parse = []
    for at, sheet in enumerate(sheets):
        if not sheet.rows:
            continue
        said = answers.get(f"sheet-{at}") or choices["decisions"].get(titles[at], "")
        decision = file.decisions[at] = DECISIONS.get(said) or _unasked(sheet, likely)
        if not decision or decision is Decision.LEAVE:
            continue
        prefix = "" if sheet in likely[:1] else f"s{at}-"
        own_answers, recollection = _answers_for(prefix, answers), None
        if titles[at] in choices["sheets"]:
            recollection = Recollection(sheet, choices["sheets"][titles[at]])
            own_answers = _over(recollection.answers, own_answers, with_year=is_its_own)
        wanted.append((prefix, decision, own_answers, recollection))
        to_parse.append((sheet, _about_cells(own_answers)))

    parsed = parsed_sheets(tuple(to_parse), ledger.zone, bool(ledger.renews), ledger.today)
    for (prefix, decision, own_answers, recollection), parsed_sheet in zip(wanted, parsed, strict=True):
        recalled = {}
        if recollection and earlier:
            recalled = recollection.decisions(parsed_sheet, earlier.rows)
        selection = select_rows(parsed_sheet, own_answers, decision, recalled)
        suffix = _suffix(prefix, parsed_sheet.layout.sheet, file.taken)
        file.taken.append(TakenSheet(prefix, suffix, own_answers, selection))
        file.rows |= {f"{number}{suffix}": entry for number, entry in selection.by_row.items()}
    _take_other_periods(file, ledger)
    return file


def _file_answers(upload: Upload, answers: Answers, choices: Mapping[str, Any]) -> dict[str, str]:
    given = {name: answers[name] for name in _OF_THE_FILE if name in answers}
    if choices["guess"] != _guess(sheets_of(upload)):  # It has been saved in another way since.
        return given
    return {**choices["file"], **given}


def _take_other_periods(file: TakenFile, ledger: Ledger) -> None:
    """Where the budget does not renew there are no other periods, so the amount is an opening entry."""
    amounts = [taken.sheet.other_periods for taken in file.taken if taken.sheet.other_periods]
    if not amounts:
        return
    largest = max(amounts, key=lambda entry: entry.epsilon)
    if ledger.renews:
        file.other_periods = largest.epsilon
    elif largest.epsilon != ledger.spent_in_other_periods:  # Its own export adds nothing.
        file.rows[OTHER_PERIODS] = largest


def _guess(sheets: Sequence[Sheet]) -> str:
    return f"{sheets[0].encoding} {sheets[0].delimiter}"


def _remembered_titles(
    sheets: Sequence[Sheet], likely: Sequence[Sheet], remembered: Mapping[str, Any]
) -> list[str]:
    """A file's only sheet is the same under a new title, as after saving it as CSV."""
    titles = [memory.digest(sheet.title) for sheet in sheets]
    if len(likely) == len(remembered) == 1 and remembered.keys().isdisjoint(titles):
        titles[sheets.index(likely[0])] = next(iter(remembered))
    return titles


def _unasked(sheet: Sheet, likely: Sequence[Sheet]) -> Decision | None:
    """If several could hold releases, each of those is asked about."""
    if sheet not in likely:
        return Decision.LEAVE
    return Decision.TAKE if len(likely) == 1 else None


def _answers_for(prefix: str, answers: Answers) -> Answers:
    if not prefix:
        return {name: text for name, text in answers.items() if not _SHEET_PREFIX.match(name)}
    return {name.removeprefix(prefix): text for name, text in answers.items() if name.startswith(prefix)}


def _over(remembered: Answers, given: Answers, *, with_year: bool) -> Answers:
    merged = without_moved_roles(remembered, given)
    if not with_year:
        merged = {name: text for name, text in merged.items() if not name.startswith(Topic.YEAR)}
    return merged | dict(given)


def _about_cells(answers: Answers) -> frozenset[tuple[str, str]]:
    return frozenset((name, text) for name, text in answers.items() if name.startswith(_ABOUT_CELLS))


def _suffix(prefix: str, sheet: Sheet, earlier: Sequence[TakenSheet]) -> str:
    """Beyond the first sheet, as much of its name as tells it apart."""
    if not prefix:
        return ""
    suffix = "_" + re.sub(r"[\W_]", "", sheet.title)[:10]
    if suffix == "_" or any(suffix == each.suffix for each in earlier):
        return "__" + prefix.rstrip("-")
    return suffix
