"""The words of an import's preview and of an export."""

from django.utils.translation import gettext_lazy as _

from ..domain.dates import Order
from ..domain.ledger import State
from ..spreadsheets.columns import Role
from ..spreadsheets.reading import Reason, Topic

# Also the headers of an export, so `spreadsheets.columns` must know each in both languages.
ROLES = {
    Role.DATE: _("Date"),
    Role.LABEL: _("Label"),
    Role.EPSILON: _("Epsilon"),
    Role.COUNT: _("Count"),
    Role.STATE: _("State"),
    Role.CATEGORY: _("Category"),
    Role.NOTE: _("Note"),
    Role.VOID_REASON: _("Void reason"),
    Role.OVERSPENT: _("Overspend"),
    Role.DELTA: _("δ, which must be 0"),
    Role.UNUSED: _("Left out"),
}
STATES = {State.RELEASED: _("Released"), State.PLANNED: _("Planned"), State.VOIDED: _("Voided")}
ENCODING_NAMES = {
    "utf-8": "UTF-8",
    "cp932": "Shift_JIS (cp932)",
    "cp1252": "Windows-1252 (cp1252)",
    "utf-16le": "UTF-16 LE",
    "utf-16be": "UTF-16 BE",
}

QUESTIONS = {
    Topic.SHEET: _(
        "More than one sheet may hold releases. Which one is to be imported? Import any other afterwards."
    ),
    Topic.COLUMN: _("The names of the columns do not settle which is “%(role)s”. Which is it?"),
    Topic.MAYBE_COUNT: _("Column “%(column)s” holds whole numbers. Is it the count of releases?"),
    Topic.BLANK_COUNT: _(
        "Row %(rows)s, column “%(column)s”: the count is blank. Is it 1? If not, fill it in and upload again."
    ),
    Topic.COMMA: _("The ε “%(text)s” is ambiguous. What is its comma?"),
    Topic.DATE_ORDER: _(
        "Column “%(column)s”: day and month cannot be told apart in “%(text)s”. Which comes first?"
    ),
    Topic.STATE: _("“%(text)s” is not a known state. What does it mean?"),
    Topic.ABOVE_HEADER: _("Row %(row)s (%(text)s) is above the header, but holds a number. Is it a release?"),
    Topic.MAYBE_TOTAL: _(
        "Row %(row)s (%(text)s) equals a sum of other rows. Is it a release, or their total?"
    ),
    Topic.WRONG_TOTAL: _(
        "Row %(row)s (%(text)s) looks like a total, but matches no sum of the rows. Check that no row or count is missing. Is it a release?"
    ),
    Topic.LARGER_TOTAL: _(
        "Row %(row)s, column “%(column)s”: %(text)s is more than ε × count, which is %(cost)s. If that column is the real cost, read it as ε and leave the count out."
    ),
    Topic.BALANCE: _("Row %(row)s (%(text)s) looks like a budget or a balance. Is it a release?"),
    Topic.JOINED_ROWS: _(
        "Row %(rows)s: a quoted cell of several lines seems to hold another row. If it does, remove the quotation marks and upload again."
    ),
    Topic.TEXT_ONLY: _(
        "Row %(row)s, column “%(column)s”: the ε is empty beside “%(text)s”. If this is a release, fill it in and upload again."
    ),
    Topic.PLANNED_OVERSPEND: _(
        "Planned rows would leave the ledger over its budget by %(shortfall)s. Lower them and upload again, or import them as they stand."
    ),
}
ANSWERS = {
    "count": _("Yes: multiply ε by it"),
    "not_count": _("No: each row counts once"),
    "one": _("Yes: count each of these rows once"),
    "decimal": _("A decimal mark: 1,250 is 1.25"),
    "thousands": _("A thousands separator: 1,250 is 1250"),
    "entry": _("It is a release: import it"),
    "skip": _("It is not a release: leave it out"),
    "ignore": _("That column is not the cost: ignore it"),
    "one_cell": _("It is the text of one cell"),
    "accept": _("Import them, although they exceed the budget"),
    Order.DAY_FIRST: _("Day, month, year"),
    Order.MONTH_FIRST: _("Month, day, year"),
    Order.YEAR_FIRST: _("Year, month, day"),
} | {state.value: word for state, word in STATES.items()}
REASONS = {
    Reason.TITLE: _("It is above the header."),
    Reason.REPEATED_HEADER: _("It repeats the header."),
    Reason.TOTAL: _("It is a total of other rows."),
    Reason.ANSWER: _("You chose to leave it out."),
}
