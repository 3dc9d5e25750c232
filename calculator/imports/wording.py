"""The words of an import's preview."""

from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _

from calculator.domain.dates import Order
from calculator.domain.refusals import Refusal
from calculator.imports.formats.sheets import Flaw, Unreadable
from calculator.imports.reading.choices import Decision, RowKind, Topic
from calculator.imports.reading.words import ColumnRole
from calculator.web.wording import STATE_NAMES, explain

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
KINDS = {
    RowKind.CHANGED: _("Resembles a row that you decided earlier, but has changed since."),
    RowKind.UNREADABLE: _("Cannot be read. Correct it in the table below, or leave it out."),
    RowKind.NEEDS_DATE: _("Has no date, which a budget that renews requires."),
    RowKind.TEXT_ONLY: _("Text alone. If it is a release, give its ε in the table below."),
    RowKind.ABOVE_HEADER: _("A number above the header, which may be earlier spending."),
    RowKind.WRONG_TOTAL: _("Named like a total, but is no sum of the rows. Is a row missing?"),
    RowKind.MAYBE_TOTAL: _("Equals the sum of other rows, so it may be their total."),
    RowKind.BALANCE: _("Named like a budget, a balance, a breakdown or an example."),
    RowKind.BELOW_TOTAL: _("Stands below the total."),
    RowKind.INCOMPLETE: _("Lacks the date or label that other rows have."),
    RowKind.DELTA: _("Mentions a δ. This ledger does not account for a δ above 0."),
    RowKind.STATE_WORD: _("May be planned or called off."),
    RowKind.FUTURE: _("Is dated in the future, so it may be a plan."),
    RowKind.BLANK_COUNT: _("The count is blank, and would be 1."),
    RowKind.COST_DIFFERS: _("The row’s own total differs from ε × count."),
    RowKind.SHARED_EPSILON: _("Shares a merged ε with the row above, and would count it again."),
    RowKind.MISALIGNED: _("Does not line up with the header, or a quoted cell holds a row."),
    RowKind.RELEASE: _("Read as an entry."),
    RowKind.TOTAL: _("A total of other rows."),
    RowKind.HEADING: _("A title, a footnote or the header again."),
    RowKind.EMPTY: _("Empty but for a serial number or a zero."),
}
QUESTIONS = {
    Topic.COMMA: _("The ε “%(text)s” is ambiguous. What is its comma?"),
    Topic.DATE_ORDER: _("Day and month cannot be told apart in “%(text)s”. Which comes first?"),
    Topic.YEAR: _("Dates such as “%(text)s” have no year. Which year are they in?"),
    Topic.DAY: _("Dates such as “%(text)s” have no day. Which day should they have?"),
    Topic.STATE: _("“%(text)s” is not a known state. What does it mean?"),
    Topic.BLANK_STATE: _("Some rows have a state and others have none. What does a blank mean?"),
    Topic.BLANK_DATE: _("Some dates are blank, as they are under a merged cell. What does a blank mean?"),
    Topic.TOTAL_DIFFERS: _(
        "The rows taken do not add up to the total in row %(text)s. Leave out any subtotal among them."
    ),
    Topic.PER_ROW: _("The sheet suggests that ε may already include the count. Does it?"),
    Topic.OVERSPEND: _("Planned rows exceed the budget. Leave some out, or accept that."),
}
ANSWERS: dict[str, object] = {
    "no_date": _("No date"),
    "first_day": _("The first day of the month"),
    "last_day": _("The last day of the month"),
    "rows_are_right": _("The rows are right, and that total is not"),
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
    Decision.TAKE: _("Take as read"),
    Decision.RELEASED: _("Take as a release"),
    Decision.PLANNED: _("Take as a plan"),
    Decision.VOIDED: _("Take as called off"),
    Decision.LEAVE: _("Leave out"),
}
FLAWS = {
    Flaw.FILE_TOO_LARGE: _("The upload is larger than 10 MB. Split it."),
    Flaw.SHEET_TOO_LARGE: _(
        "The sheet is too large or damaged, or has a stray value far from the table. An import takes at most 20,000 entries, 200 columns and 600,000 cells."
    ),
    Flaw.NOT_A_TABLE: _("This is not a spreadsheet, or it is damaged or has a password."),
    Flaw.WEB_PAGE: _(
        "This file is a web page or XML, and not a workbook. Open it in a spreadsheet and save it as .xlsx, or paste its cells."
    ),
    Flaw.BROKEN_QUOTE: _("Row %(row)s has a stray quotation mark. Remove or double it."),
    Flaw.NO_ENTRIES: _("There are no entries here. Give each a row with its ε."),
    Flaw.ERROR_CELL: _("The cell holds a spreadsheet’s error. Correct its formula."),
    Flaw.UNCALCULATED: _(
        "The formula was never calculated. Open the file, recalculate it and save it again."
    ),
    Flaw.BECAME_DATE: _("The spreadsheet turned a fraction into a date. Type it as =1/3."),
    Flaw.DELTA: _("This is a δ above 0, which this ledger does not account for."),
}


def options_for(decisions: Iterable[Decision]) -> dict[str, object]:
    return {decision.value: _DECISIONS[decision] for decision in decisions}


def explain_flaw(error: Unreadable | Refusal) -> str:
    return explain(error) if isinstance(error, Refusal) else str(FLAWS[error.cause]) % error.details
