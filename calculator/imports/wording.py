"""The words of an import's preview."""

from collections.abc import Iterable, Sequence

from django.utils.translation import gettext_lazy as _

from calculator.domain.dates import Order
from calculator.domain.refusals import Refusal
from calculator.imports.formats.sheets import Flaw, Row, Unreadable
from calculator.imports.reading.choices import Decision, Question, RowKind, Topic
from calculator.imports.reading.parsing import ReadRow
from calculator.imports.reading.words import ColumnRole
from calculator.web.wording import STATE_NAMES, explain

SPANS = 10  # Of row numbers that are named.

ROLES = {
    ColumnRole.DATE: _("Date"),
    ColumnRole.LABEL: _("Label"),
    ColumnRole.EPSILON: "ε",
    ColumnRole.PLANNED_EPSILON: _("Planned ε"),
    ColumnRole.PLANNED_DATE: _("Planned date"),
    ColumnRole.COUNT: _("Count"),
    ColumnRole.STATE: _("State"),
    ColumnRole.CATEGORY: _("Category"),
    ColumnRole.NOTE: _("Note"),
    ColumnRole.VOID_REASON: _("Void reason"),
    ColumnRole.OVERSPENT: _("Overspend"),
    ColumnRole.DELTA: _("δ, which must be 0"),
    ColumnRole.UNUSED: _("Left out"),
}
KINDS: dict[str, object] = {
    RowKind.CHANGED: _(
        "You made a choice about a row like this in an earlier import, but the row has changed."
    ),
    RowKind.UNREADABLE: _("Cannot be read. Correct it in the table below, or leave it out."),
    RowKind.NEEDS_DATE: _("The date is missing. This ledger’s budget renews, so every entry needs one."),
    RowKind.TEXT_ONLY: _("There is text but no ε. If this is a release, enter its ε in the table below."),
    RowKind.ABOVE_HEADER: _("There is a number above the header. It may be ε that was spent earlier."),
    RowKind.WRONG_TOTAL: _("This looks like a total, but the rows do not add up to it. Is a row missing?"),
    RowKind.MAYBE_TOTAL: _("The ε equals the sum of other rows, so this may be their total."),
    RowKind.BALANCE: _(
        "The label suggests a budget, a balance, a breakdown or an example, rather than a release."
    ),
    RowKind.BELOW_TOTAL: _("This is below the sheet’s total, so it may not belong to the table."),
    RowKind.INCOMPLETE: _("The date or label is missing, although other rows have one."),
    RowKind.DELTA: _("A δ is mentioned. This ledger does not account for a δ above 0."),
    RowKind.STATE_WORD: _("This may be planned or cancelled, rather than released."),
    RowKind.FUTURE: _("The date is in the future, so this may be a plan."),
    RowKind.BLANK_COUNT: _("The count is blank, and would be imported as 1."),
    RowKind.COST_DIFFERS: _("The row’s own total differs from ε × count."),
    RowKind.SHARED_EPSILON: _(
        "The ε cell is merged with the row above, so the same ε would be counted twice."
    ),
    RowKind.MISALIGNED: _(
        "The cells do not line up with the header, or stray quotation marks have joined two rows."
    ),
    RowKind.RELEASE: _("Read as an entry."),
    RowKind.TOTAL: _("A total of other rows."),
    RowKind.HEADING: _("A title, a footnote or a repeated header."),
    RowKind.EMPTY: _("There is only a serial number or a zero."),
}
SUBSETS: dict[str, object] = {
    "all": _("All rows"),
    "changing": _("Rows that change something"),
    "undecided": _("Undecided rows"),
    **KINDS,
}
SEPARATOR_NAMES = {
    "tab": _("Tab"),
    "semicolon": _("Semicolon"),
    "comma": _("Comma"),
    "bar": _("Vertical bar"),
}
WITHOUT_COLUMN = {
    ColumnRole.COUNT: _("There is no count column, so each row counts once."),
    ColumnRole.STATE: _(
        "There is no state column, so each row is a release unless the table below says otherwise."
    ),
}
QUESTIONS = {
    Topic.COMMA: _("The ε “%(text)s” is ambiguous. What does its comma mean?"),
    Topic.DATE_ORDER: _("Day and month cannot be told apart in “%(text)s”. Which comes first?"),
    Topic.YEAR: _("Dates such as “%(text)s” have no year. Which year are they in?"),
    Topic.DAY: _("Dates such as “%(text)s” have no day. Which day should they have?"),
    Topic.STATE: _("“%(text)s” is not a known state. What does it mean?"),
    Topic.BLANK_STATE: _("Some rows have a state and others have none. What does a blank mean?"),
    Topic.BLANK_DATE: _("Some dates are blank, perhaps because cells were merged. What does a blank mean?"),
    Topic.TOTAL_DIFFERS: _(
        "The rows to import do not add up to the total in row %(text)s. If one of them is a subtotal, leave it out."
    ),
    Topic.PER_ROW: _("Is the ε in this sheet already multiplied by the count?"),
    Topic.OVERSPEND: _("Planned rows exceed the budget. Leave some out, or choose to import them anyway."),
}
_ANSWERS: dict[str, object] = {
    "no_date": _("No date"),
    "first_day": _("The first day of the month"),
    "last_day": _("The last day of the month"),
    "rows_are_right": _("The rows are right, and the total is wrong"),
    "decimal": _("A decimal mark: 1,250 is 1.25"),
    "thousands": _("A thousands separator: 1,250 is 1250"),
    "as_above": _("The same as the row above"),
    "each_release": _("No: ε is per release, so multiply it by the count"),
    "whole_row": _("Yes: ε is the row’s total, so divide it among the releases"),
    "accept": _("Import them, although they exceed the budget"),
    Order.DAY_FIRST: _("Day, month, year"),
    Order.MONTH_FIRST: _("Month, day, year"),
    Order.YEAR_FIRST: _("Year, month, day"),
    **{state.value: word for state, word in STATE_NAMES.items()},
}
_DECISIONS = {
    Decision.TAKE: _("Import as shown"),
    Decision.RELEASED: _("Import as released"),
    Decision.PLANNED: _("Import as planned"),
    Decision.VOIDED: _("Import as cancelled"),
    Decision.LEAVE: _("Leave out"),
}
FLAWS = {
    Flaw.FILE_TOO_LARGE: _("The upload is larger than 10 MB. Split it into smaller files."),
    Flaw.SHEET_TOO_LARGE: _(
        "The sheet is too large or damaged, or has a stray value far from the table. An import takes at most 20,000 entries, 200 columns and 600,000 cells."
    ),
    Flaw.NOT_A_TABLE: _("This is not a spreadsheet, or it is damaged or has a password."),
    Flaw.WEB_PAGE: _(
        "This file is a web page or XML, and not a workbook. Open it in a spreadsheet and save it as .xlsx, or paste its cells."
    ),
    Flaw.BROKEN_QUOTE: _("Row %(row)s has a stray quotation mark. Remove or double it."),
    Flaw.NO_ENTRIES: _("No entries were found. Put each release in its own row, with its ε."),
    Flaw.ERROR_CELL: _("The cell shows a spreadsheet error. Correct its formula."),
    Flaw.UNCALCULATED: _(
        "The formula was never calculated. Open the file, recalculate it and save it again."
    ),
    Flaw.BECAME_DATE: _("The spreadsheet turned a fraction into a date. Type it as =1/3."),
    Flaw.DELTA: _("This is a δ above 0, which this ledger does not account for."),
}


def options_for(decisions: Iterable[Decision]) -> dict[str, object]:
    return {decision.value: _DECISIONS[decision] for decision in decisions}


def answers_to(question: Question) -> dict[str, object]:
    """A year is its own name."""
    return {name: _ANSWERS.get(name, name) for name in question.options}


def explain_flaw(error: Unreadable | Refusal) -> str:
    return explain(error) if isinstance(error, Refusal) else str(FLAWS[error.cause]) % error.details


def excerpt(row: Row) -> str:
    return f"{' | '.join(row.values):.50}"


def row_numbers(lines: Sequence[ReadRow]) -> str:
    """As in "Rows 2–4, 7"."""
    runs: list[list[int]] = []
    for line in lines:
        if runs and runs[-1][-1] == line.row.number - 1:
            runs[-1].append(line.row.number)
        else:
            runs.append([line.row.number])
    texts = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:SPANS]]
    if len(runs) > SPANS:
        texts.append("…")
    return (_("Rows %(number)s") if len(lines) > 1 else _("Row %(number)s")) % {"number": ", ".join(texts)}
