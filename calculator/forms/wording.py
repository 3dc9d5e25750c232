"""The domain's refusals, in the user's language."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from ..domain.refusals import Cause, Refusal

MESSAGES = {
    Cause.REQUIRED: _("A value is required."),
    Cause.TOO_LONG: _("This is too long. Use at most %(limit)s characters."),
    Cause.CONTROL_CHARACTER: _(
        "This holds an invisible control character. Remove it, or type the text again."
    ),
    Cause.NOT_A_NUMBER: _("This is not a number. Type a decimal or a fraction, such as 0.25 or 1/3."),
    Cause.NOT_WHOLE: _("This is not a whole number. Type one such as 4."),
    Cause.AMBIGUOUS_NUMBER: _("This is ambiguous: %(small)s or %(large)s? Type one of the two."),
    Cause.DIVISION_BY_ZERO: _("This is a division by zero. Change the number after the slash."),
    Cause.NEGATIVE: _("This cannot be negative. Remove the minus sign."),
    Cause.ZERO: _("This must be above 0."),
    Cause.TOO_LARGE: _("This is too large. The most allowed is %(limit)s."),
    Cause.TOO_SMALL: _("This is too small. The least allowed above 0 is %(limit)s."),
    Cause.NAME_IN_USE: _("Another scenario has this name. Choose a different name, or edit that scenario."),
    Cause.TOO_MANY_SCENARIOS: _("A browser can keep %(limit)s scenarios. Delete one to save another."),
}


def explain(refusal: Refusal) -> str:
    details = {
        name: f"{value:,}" if isinstance(value, int) else value for name, value in refusal.details.items()
    }
    return str(MESSAGES[refusal.cause]) % details


def located(place: object, problem: object) -> str:
    return gettext("%(place)s: %(problem)s") % {"place": place, "problem": problem}
