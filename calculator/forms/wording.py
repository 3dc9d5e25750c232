"""The domain's refusals, in the user's language."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from ..domain.ledger import Overspend
from ..domain.refusals import Cause, Refusal
from ..domain.rounding import Rounding, figure

MESSAGES = {
    Cause.REQUIRED: _("A value is required."),
    Cause.TOO_LONG: _("This is too long. Use at most %(limit)s characters."),
    Cause.CONTROL_CHARACTER: _(
        "This holds an invisible control character. Remove it, or type the text again."
    ),
    Cause.NOT_A_NUMBER: _("This is not a number. Type a decimal or a fraction, such as 0.25 or 1/3."),
    Cause.NOT_A_COUNT: _("This is not a number. Type a whole number, such as 4."),
    Cause.NOT_WHOLE: _("This is not a whole number. Type one such as 4."),
    Cause.AMBIGUOUS_NUMBER: _("This is ambiguous: %(small)s or %(large)s? Type one of the two."),
    Cause.DIVISION_BY_ZERO: _("This is a division by zero. Change the number after the slash."),
    Cause.NEGATIVE: _("This cannot be negative. Remove the minus sign."),
    Cause.ZERO: _("This must be above 0."),
    Cause.TOO_LARGE: _("This is too large. The most allowed is %(limit)s."),
    Cause.TOO_SMALL: _("This is too small. The least allowed above 0 is %(limit)s."),
    Cause.NAME_IN_USE: _("Another scenario has this name. Choose a different name, or edit that scenario."),
    Cause.TOO_MANY_SCENARIOS: _("A browser can keep %(limit)s scenarios. Delete one to save another."),
    Cause.NOT_A_DATE: _("This is not a date from %(first)s to %(last)s. Type one such as 2026-04-01."),
    Cause.AMBIGUOUS_DATE: _("Day and month cannot be told apart. Type one of these: %(readings)s."),
    Cause.TOO_MANY_LEDGERS: _("A browser can keep %(limit)s ledgers. Export and delete one to make another."),
    Cause.TOO_MANY_ENTRIES: _(
        "A ledger holds at most %(limit)s entries. Combine equal releases with a count."
    ),
    Cause.TOO_MANY_BUDGET_CHANGES: _("A ledger’s budget can be changed at most %(limit)s times."),
    Cause.TOO_MUCH_TEXT: _(
        "A ledger’s entries hold at most %(limit)s MB of text. Use shorter labels and notes."
    ),
    Cause.DENOMINATOR_TOO_LONG: _(
        "The entries’ common denominator would pass %(limit)s digits. Use a decimal, rounded up, instead of a fraction."
    ),
    Cause.SAME_BUDGET: _("The budget already has this value. Enter a different one."),
    Cause.NOT_PLANNED: _("This is not a planned entry. It may already have been released or removed."),
    Cause.NOT_RELEASED: _("This is not a released entry. It may already have been voided."),
    Cause.ENTRY_CHANGED: _(
        "This entry changed after you opened the form, so nothing was saved. Check it as it is now, and send the form again."
    ),
    Cause.MORE_THAN_PLANNED: _("That is more than this entry has planned. Release at most %(limit)s."),
    Cause.KEY_REUSED: _("This idempotency key was already used for a different request."),
    Cause.BODY_TOO_LARGE: _("The body is larger than %(limit)s bytes."),
    Cause.NOTHING_LEFT: _("Nothing is left to split."),
    Cause.FIXED_TAKES_ALL: _(
        "The fixed rows take %(fixed)s, and there is only %(amount)s for all rows together. Lower a fixed ε."
    ),
    Cause.NO_WEIGHTED_ROW: _(
        "Every row is fixed, so %(rest)s would be left over. Add a row without a fixed ε, or split less."
    ),
    Cause.SHARE_TOO_FINE: _(
        "A share would be too small, too large or too long to be an entry. Use a rounder amount or simpler weights."
    ),
    Cause.UPLOAD_TOO_LARGE: _(
        "The upload is larger than %(limit)s MB. Remove what is not needed, or split it."
    ),
    Cause.UNPACKS_TOO_LARGE: _(
        "The workbook unpacks to more than %(limit)s MB, or has too many parts. Save the sheet alone as CSV."
    ),
    Cause.TOO_MANY_ROWS: _(
        "A sheet has more than %(limit)s filled rows, and a ledger holds at most %(entries)s entries. Remove unrelated sheets, or combine equal releases with a count."
    ),
    Cause.SHEET_TOO_LARGE: _(
        "The file is too large: it may reach %(rows)s rows, %(columns)s columns and %(cells)s cells, empty ones included. Copy the releases to a new file."
    ),
    Cause.NOT_A_TABLE: _(
        "The file is damaged, password-protected or in another format. Save it again as .xlsx or CSV."
    ),
    Cause.BROKEN_QUOTE: _(
        "Row %(row)s: the file is damaged, with a stray quotation mark or an overlong cell. Save it again from your spreadsheet."
    ),
    Cause.NO_ENTRIES: _("The file has no rows to import."),
    Cause.TOO_MANY_VALUES: _(
        "This row has more values than the header. Name the column, or look for a stray comma."
    ),
    Cause.ERROR_CELL: _("The cell holds the error %(text)s instead of an ε. Correct it in your spreadsheet."),
    Cause.UNCALCULATED: _(
        "The cell holds a formula with no stored value. Open the file in a spreadsheet and save it again."
    ),
    Cause.BECAME_DATE: _(
        "The spreadsheet seems to have turned a fraction into the date %(text)s. Format the cell as text and type the fraction again."
    ),
    Cause.DELTA: _(
        "This delta (δ) is not 0. A ledger accounts only for pure differential privacy, and not for a δ above 0."
    ),
}


def explain(refusal: Refusal) -> str:
    details = {
        name: f"{value:,}" if isinstance(value, int) else value for name, value in refusal.details.items()
    }
    return str(MESSAGES[refusal.cause]) % details


def explain_overspend(overspend: Overspend, places: int) -> str:
    return gettext(
        "This would exceed the budget by %(shortfall)s: it needs %(asked)s, and %(left)s is left. Nothing was changed."
    ) % {
        "shortfall": figure(overspend.shortfall, places, Rounding.UP),
        "asked": figure(overspend.asked, places, Rounding.UP),
        "left": figure(overspend.left, places, Rounding.DOWN),
    }


def located(place: object, problem: object) -> str:
    return gettext("%(place)s: %(problem)s") % {"place": place, "problem": problem}
