"""One sheet in an import's preview: its rows as a table, with a control for every choice."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _

from calculator.domain.entries import State
from calculator.domain.notation import field_text
from calculator.imports.controls import Control
from calculator.imports.formats.delimited import ENCODINGS, SEPARATORS
from calculator.imports.formats.sheets import FROM_DIGITS
from calculator.imports.match_wording import actions_for, described, finding_text
from calculator.imports.reading.choices import (
    DECIDED_UNASKED,
    DECISIONS,
    DOUBTS_ABOUT_STATE,
    Decision,
    RowKind,
)
from calculator.imports.reading.groups import Group
from calculator.imports.reading.layout import HEAD_ROWS, correction_key
from calculator.imports.reading.parsing import ReadRow
from calculator.imports.reading.words import ColumnRole
from calculator.imports.taking import TakenSheet
from calculator.imports.update import Action, Finding, Match, Update
from calculator.imports.wording import (
    KINDS,
    QUESTIONS,
    ROLES,
    SEPARATOR_NAMES,
    SUBSETS,
    WITHOUT_COLUMN,
    answers_to,
    excerpt,
    explain_flaw,
    options_for,
    row_numbers,
)
from calculator.web.wording import located, sentences

ROWS_PER_PAGE, LISTED = 25, 20

_FOR_A_ROW = Decision.RELEASED, Decision.PLANNED, Decision.LEAVE
_FOR_A_KIND = Decision.TAKE, Decision.PLANNED, Decision.LEAVE
_FOR_A_STATE = Decision.RELEASED, Decision.PLANNED, Decision.VOIDED, Decision.LEAVE
_FOR_A_GROUP = Decision.TAKE, *_FOR_A_STATE


class SheetPreview:
    def __init__(
        self, sheet: TakenSheet, update: Update, asked: Mapping[str, str], is_one_of_several: bool
    ) -> None:
        self.selection, self.prefix, self.answers = sheet.selection, sheet.prefix, sheet.answers
        self.asked, self.layout = asked, sheet.selection.parsed.layout
        self.title = self.layout.sheet.title if is_one_of_several else ""
        self.matches: dict[int, Match] = {}
        for place, match in update.matches.items():
            number = place.removesuffix(sheet.suffix)
            if number.isdecimal() and place.endswith(sheet.suffix):
                self.matches[int(number)] = match
        self.undecided: list[ReadRow] = []
        self.changing: list[ReadRow] = []
        for line in self.selection.lines:
            if self._is_undecided(line.row.number):
                self.undecided.append(line)
            if self._changes_something(line.row.number):
                self.changing.append(line)
        self._show_rows(asked.get(f"{self.prefix}show", ""))

    def _show_rows(self, show: str) -> None:
        """The subset that was asked for, or else the one that most needs a look."""
        subsets = {"all": self.selection.lines, "changing": self.changing, "undecided": self.undecided}
        subsets.update(self.selection.kinds.items())
        self.is_folded = not self.changing and not show and not self.answers.get("rows")
        if not subsets.get(show):
            show = "changing" if self.matches and self.changing else "all"
            if self.undecided and len(subsets[show]) > ROWS_PER_PAGE:
                show = "undecided"
        options = {name: SUBSETS[name] for name in subsets if subsets[name]}
        self.show = self._control("show", _("Show"), options, show)
        self._turn_to_page(subsets[show], self.asked.get("from", ""))

    def _is_undecided(self, number: int) -> bool:
        match = self.matches.get(number)
        return not match.action if match else self.selection.taken[number] is None

    def _changes_something(self, number: int) -> bool:
        match = self.matches.get(number)
        if match:
            return match.finding is not Finding.UNCHANGED or match.action is Action.ADD
        return self.selection.taken[number] is not False

    def _turn_to_page(self, lines: Sequence[ReadRow], place: str) -> None:
        """A page starts at a row's number, so that none is skipped when decided rows leave the list."""
        number = place.removeprefix(self.prefix)[:9]
        start = 0
        if place.startswith(self.prefix) and number.isdecimal():
            start = bisect_left(lines, int(number), key=lambda line: line.row.number)
        if start == len(lines):
            start = 0
        self.earlier = lines[max(start - ROWS_PER_PAGE, 0) : start]
        self.page = lines[start : start + ROWS_PER_PAGE]
        self.later = lines[start + ROWS_PER_PAGE :]

    @property
    def caption(self) -> str:
        parts = [_("Each row as it was read.")]
        totals = {}
        for line in self.selection.lines:
            if line.total and line.total.stated and line.total.is_below_rows:
                totals[line.row.number] = line.total.stated
        if totals:
            number = max(totals, key=totals.__getitem__)
            text = _("The sheet’s own total, in row %(number)s, is %(total)s.")
            parts.append(text % {"number": number, "total": field_text(totals[number])})
        return sentences(parts)

    @property
    def defaults(self) -> str:
        """What holds where a column is missing."""
        if ColumnRole.EPSILON not in self.layout.at:
            return ""
        return sentences(text for role, text in WITHOUT_COLUMN.items() if role not in self.layout.at)

    @property
    def choices(self) -> Iterator[Control]:
        """All but the columns' meanings and the single rows."""
        controls = [self.header, *self.questions, *self.kinds, self.grouping, *self.groups]
        if self.layout.sheet.encoding:
            controls = [self.encoding, self.separator, *controls]
        for control in controls:
            if len(control.options) > 1 or not control.current:
                yield replace(control, label=self._located(control.label))

    @property
    def encoding(self) -> Control:
        used = self.layout.sheet.encoding
        names = {name: name.upper().replace("CP932", "Shift_JIS") for name in (*ENCODINGS, used)}
        hint = _("Change it if the text is garbled.")
        if self.asked.get("encoding", used) != used:
            hint = _("The file cannot be read in the encoding that you chose.")
        return Control("encoding", _("Text encoding"), names, used, hint)

    @property
    def separator(self) -> Control:
        current = next(name for name, mark in SEPARATORS.items() if mark == self.layout.sheet.delimiter)
        return Control("separator", _("What separates the columns"), SEPARATOR_NAMES, current)

    @property
    def header(self) -> Control:
        sheet, header = self.layout.sheet, self.layout.header
        rows = {str(row.number): f"{row.number}: {excerpt(row)}" for row in sheet.rows[:HEAD_ROWS]}
        current = str(header.number) if header else "none"
        return self._control("header", _("Header row"), {**rows, "none": _("No header")}, current)

    @property
    def grouping(self) -> Control:
        options = {"none": _("No column")} | {
            str(at): self._name(at) for at in range(len(self.layout.columns))
        }
        current = self.answers["group"] if self.answers.get("group") in options else "none"
        return self._control("group", _("Choose rows by their value in a column"), options, current)

    @property
    def columns(self) -> Iterator[Control]:
        for at, column in enumerate(self.layout.columns):
            sample = next((row[at] for row in self.layout.body[:HEAD_ROWS] if row[at]), "")
            current = None if column.may_be else column.role
            yield self._control(f"column-{at}", self._name(at), ROLES, current, sample[:40])

    @property
    def questions(self) -> Iterator[Control]:
        for each in sorted(self.selection.questions, key=lambda question: bool(question.answer))[:LISTED]:
            label = QUESTIONS[each.topic] % {"text": each.text[:60]}
            yield self._control(each.key, label, answers_to(each), each.answer)

    @property
    def kinds(self) -> Iterator[Control]:
        for kind, lines in self.selection.kinds.items():
            offered: Sequence[Decision] = _FOR_A_STATE if kind in DOUBTS_ABOUT_STATE else _FOR_A_KIND
            if not any(line.entry for line in lines):
                offered = [Decision.LEAVE]
            current: str | None = DECISIONS.get(
                self.answers.get(f"all-{kind}", ""), DECIDED_UNASKED.get(kind)
            )
            if kind is not RowKind.RELEASE and self._is_held_up_by(lines, current):
                current = None
            elif not current:
                current = "decided_otherwise"
            label = located(row_numbers(lines), KINDS[kind])
            yield self._control(f"all-{kind}", label, options_for(offered), current, excerpt(lines[0].row))

    def _is_held_up_by(self, lines: Sequence[ReadRow], decision: str | None) -> bool:
        waiting = [line for line in lines if self.selection.taken[line.row.number] is None]
        if decision:
            return any(not line.entry for line in waiting)
        return bool(waiting)

    @property
    def groups(self) -> Iterator[Control]:
        """The first few, and those of the rows in view, so that every value can be reached."""
        in_view = {line.row.number for line in self.page}
        for at, group in enumerate(self.selection.groups):
            current: str | None = DECISIONS.get(self.answers.get(group.key, ""))
            if not (at < LISTED or current or any(line.row.number in in_view for line in group.lines)):
                continue
            if not current and not group.needs_answer:
                current = Decision.TAKE
            elif not current and not self._is_held_up_by(group.lines, None):
                current = "decided_otherwise"
            label = self._group_question(group)
            yield self._control(
                group.key, label, options_for(_FOR_A_GROUP), current, row_numbers(group.lines)
            )

    @property
    def rows(self) -> Iterator[dict[str, object]]:
        for line in self.page:
            number, match = line.row.number, self.matches.get(line.row.number)
            entry = self.selection.by_row.get(number, line.entry)
            doubts = [KINDS[kind] for kind in line.kinds if kind is not RowKind.RELEASE]
            notes: list[object] = [*self._faults(line)] or [*doubts]
            if match:
                notes = [finding_text(match.finding, [match])]
            if match and match.held and match.finding is not Finding.UNCHANGED:
                notes.append(described(match.held.entry, match.held.number))
            if line.row[self.layout.at.get(ColumnRole.EPSILON)].startswith(FROM_DIGITS):
                notes.append(
                    _("The cell matches this fraction to 15 digits, so it was read as the fraction.")
                )
            yield {
                "number": str(number),
                "control": self._row_control(line, match),
                "outcome": self._outcome(number),
                "reading": described(entry) if entry else excerpt(line.row),
                "notes": notes,
                "corrections": list(self._corrections(line)),
            }

    def _outcome(self, number: int) -> str:
        if self._is_undecided(number):
            return "undecided"
        return "take" if self.selection.taken[number] else "leave"

    @property
    def errors(self) -> Iterator[tuple[str, str]]:
        """What its columns and cells put in the way, each with the id of its control."""
        for at, column in enumerate(self.layout.columns):
            if column.may_be:
                question = located(self._name(at), _("Is this the “%s” column?") % ROLES[column.may_be])
                yield f"{self.prefix}column-{at}", self._located(question)
        if ColumnRole.EPSILON not in self.layout.at:
            yield f"{self.prefix}column-0", self._located(_("Choose which column holds ε."))
        for line in islice((line for line in self.undecided if line.faults), LISTED):
            for text in self._faults(line):
                yield f"{self.prefix}all-unreadable", self._located(located(row_numbers([line]), text))

    def _located(self, text: object) -> str:
        return located(self.title, text) if self.title else str(text)

    def _row_control(self, line: ReadRow, match: Match | None) -> Control:
        """Where the row has an entry, the choice in force is what becomes of that."""
        number = line.row.number
        entry = self.selection.by_row.get(number)
        offered: Sequence[Decision] = _FOR_A_ROW if line.entry else [Decision.LEAVE]
        if any(each and each.state is State.VOIDED for each in (entry, line.entry)):
            offered = _FOR_A_STATE
        options = options_for(offered)
        current: str | None = Decision.LEAVE if self.selection.taken[number] is False else None
        if match:
            del options[match.row.state]
            options, current = actions_for(match) | options, match.action
        elif entry:
            current = entry.state
        return self._control(f"row-{number}", row_numbers([line]), options, current)

    def _corrections(self, line: ReadRow) -> Iterator[Control]:
        """A box for each cell that keeps the row from being taken, or has been corrected."""
        wanting: set[int | None] = set(line.columns_in_doubt)
        if RowKind.NEEDS_DATE in line.kinds:
            wanting.add(self.layout.at.get(ColumnRole.DATE))
        for at in range(len(self.layout.columns)):
            name = correction_key(line.row, at)
            if at in wanting or name in self.answers:
                label = _("Correct “%s”") % self._name(at)
                yield self._control(name, label, {}, self.answers.get(name, "").strip())

    def _control(
        self, name: str, label: object, options: Mapping[Any, object], current: str | None, hint: str = ""
    ) -> Control:
        return Control(self.prefix + name, label, options, current, hint)

    def _name(self, at: int) -> str:
        return self.layout.columns[at].title[:60] or _("Column %s") % (at + 1)

    def _group_question(self, group: Group) -> str:
        if group.column is None:
            return _("How should the rows under “%s” be imported?") % group.text[:60]
        words = {"column": self._name(group.column), "value": group.text[:60]}
        if not group.text:
            return _("Import the rows where “%(column)s” is blank?") % words
        return _("Import the rows where “%(column)s” is “%(value)s”?") % words

    def _faults(self, line: ReadRow) -> Iterator[str]:
        for at, fault in (line.faults or {}).items():
            place = _("Column “%(column)s”, “%(cell)s”") if line.row[at] else _("Column “%(column)s”")
            yield located(place % {"cell": line.row[at][:40], "column": self._name(at)}, explain_flaw(fault))
