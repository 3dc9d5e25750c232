"""What an upload would do to its ledger. The latest are kept, so that a preview's pages read the file once."""

import gc
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, tzinfo
from fractions import Fraction
from functools import lru_cache

from calculator.domain.entries import Entry
from calculator.domain.limits import MEGABYTE, NAME_CHARACTERS
from calculator.imports.files import prepare, read_sheets
from calculator.imports.formats.sheets import Sheet
from calculator.imports.outcome import Outcome
from calculator.imports.reading.choices import DECISIONS, Answers, Decision, Topic
from calculator.imports.reading.layout import likely_sheets
from calculator.imports.reading.parsing import ParsedSheet, parse_sheet
from calculator.imports.reading.selection import RowSelection, SheetSelection, select_rows
from calculator.models import Grant, Ledger
from calculator.models.upload import Upload

KEPT_IN_MEMORY, LARGE = 2, 2 * MEGABYTE


Choices = frozenset[tuple[str, str]]  # Answers, fit to be a cache's key.

_SHEET_PREFIX = re.compile(r"s\d+-")
_ABOUT_CELLS = "header", "column-", "cell-", *Topic


@dataclass(frozen=True)
class TakenSheet:
    prefix: str  # Of the names of its answers and controls.
    answers: Answers  # Its own, without that prefix.
    selection: SheetSelection


@dataclass(frozen=True)
class ImportCheck:
    sheets: list[Sheet]
    decisions: dict[int, Decision | None]  # For each sheet that has rows, by position.
    taken: Sequence[TakenSheet] = ()
    selection: RowSelection | None = None  # Both wait until a sheet is taken.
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
    return _checked(upload, grant, grant.ledger.history_lines, grant.ledger.today, frozenset(answers.items()))


def _make_room(data: bytes) -> None:
    if len(data) > LARGE:
        for cached in _sheets, _parsed, _checked:
            cached.cache_clear()
        gc.collect()  # Finished requests, with their uploads, linger in cycles.


@lru_cache(KEPT_IN_MEMORY)
def _sheets(upload: Upload, encoding: str | None) -> list[Sheet]:
    _make_room(data := bytes(upload.data))
    return read_sheets(data, upload.is_workbook, encoding)


@lru_cache(KEPT_IN_MEMORY)
def _parsed(
    sheets: tuple[tuple[Sheet, Choices], ...], zone: tzinfo, needs_dates: bool, today: date
) -> list[ParsedSheet]:
    return [parse_sheet(sheet, dict(choices), zone, needs_dates, today) for sheet, choices in sheets]


@lru_cache(KEPT_IN_MEMORY)
def _checked(upload: Upload, grant: Grant, _version: int, today: date, choices: Choices) -> ImportCheck:
    answers, ledger = dict(choices), grant.ledger
    sheets = _sheets(upload, answers.get("encoding"))
    likely = likely_sheets(sheets)
    decisions = _sheet_decisions(sheets, likely, answers)
    wanted: dict[str, tuple[Sheet, Decision]] = {}
    for at, decision in decisions.items():
        if decision and decision is not Decision.LEAVE:
            prefix = "" if sheets[at] in likely[:1] else f"s{at}-"
            wanted[prefix] = sheets[at], decision
    if not wanted:
        return ImportCheck(sheets, decisions)

    taken = _take(wanted, answers, ledger, today)
    is_settled = all(decisions.values()) and all(sheet.selection.is_settled for sheet in taken)
    selection = RowSelection(_by_place(taken), is_settled)
    elsewhere = max(
        sheet.other_periods.epsilon if sheet.other_periods else Fraction(0) for sheet, _ in wanted.values()
    )
    return ImportCheck(sheets, decisions, taken, selection, Outcome(selection, grant, answers, elsewhere))


def _take(
    wanted: dict[str, tuple[Sheet, Decision]], answers: Answers, ledger: Ledger, today: date
) -> list[TakenSheet]:
    """`wanted` is by the prefix of each sheet's answers."""
    to_parse = []
    for prefix, (sheet, _decision) in wanted.items():
        to_parse.append((sheet, _about_cells(_answers_for(prefix, answers))))
    parsed_sheets = _parsed(tuple(to_parse), ledger.zone, bool(ledger.renews), today)

    taken = []
    for (prefix, (_sheet, decision)), parsed in zip(wanted.items(), parsed_sheets, strict=True):
        own_answers = _answers_for(prefix, answers)
        taken.append(TakenSheet(prefix, own_answers, select_rows(parsed, own_answers, decision)))
    return taken


def _sheet_decisions(
    sheets: list[Sheet], likely: list[Sheet], answers: Answers
) -> dict[int, Decision | None]:
    """If several could hold releases, each of those is asked about."""
    decisions = {}
    for at, sheet in enumerate(sheets):
        if not sheet.rows:
            continue
        unasked: Decision | None = Decision.LEAVE
        if sheet in likely:
            unasked = Decision.TAKE if len(likely) == 1 else None
        decisions[at] = DECISIONS.get(answers.get(f"sheet-{at}", ""), unasked)
    return decisions


def _answers_for(prefix: str, answers: Answers) -> Answers:
    if not prefix:
        return {name: text for name, text in answers.items() if not _SHEET_PREFIX.match(name)}
    return {name.removeprefix(prefix): text for name, text in answers.items() if name.startswith(prefix)}


def _about_cells(answers: Answers) -> Choices:
    return frozenset((name, text) for name, text in answers.items() if name.startswith(_ABOUT_CELLS))


def _by_place(taken: list[TakenSheet]) -> dict[str, Entry]:
    """A row's number and, beyond the first sheet, as much of its sheet's name as tells that apart."""
    by_place = {}
    suffixes: set[str] = set()
    for sheet in taken:
        suffix = ""
        if sheet.prefix:
            suffix = "_" + re.sub(r"[\W_]", "", sheet.selection.parsed.layout.sheet.title)[:10]
        if suffix == "_" or suffix in suffixes:
            suffix = "__" + sheet.prefix.rstrip("-")
        suffixes.add(suffix)
        for number, entry in sheet.selection.by_row.items():
            by_place[f"{number}{suffix}"] = entry
    return by_place
