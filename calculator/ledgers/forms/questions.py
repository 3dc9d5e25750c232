"""What a form asks before it records a release that is unusual, since a release is permanent."""

from collections.abc import Callable
from fractions import Fraction

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.refusals import Cause, Refusal
from calculator.domain.totals import Overspend
from calculator.models import EntryWriter
from calculator.web import cookies
from calculator.web.actions import ActionForm, LedgerActionForm, Unanswered
from calculator.web.dates import day_name
from calculator.web.fields import ConfirmationField
from calculator.web.wording import overspend_consent, sentences


def future_question() -> ConfirmationField:
    return ConfirmationField(label=_("Record the release under this future date."))


def past_question() -> ConfirmationField:
    return ConfirmationField(label=_("Record the release under this past date."))


_DATE_QUESTIONS = {
    Cause.FUTURE_DATE: (
        "confirmFuture",
        _("The date of this release, %s, is in the future. Correct it, or tick the box."),
    ),
    Cause.PAST_DATE: (
        "confirmPast",
        _(
            "The date of this release, %s, is long past, so it would count in a period that is over. Correct it, or tick the box."
        ),
    ),
}


def record_with_consent(
    form: ActionForm, writer: EntryWriter, record: Callable[..., object], hint: str = ""
) -> None:
    """Calls `record`, a method of the writer. Each objection of the writer's becomes a question on the form."""
    if isinstance(form, LedgerActionForm):
        writer.period_in_view = form.in_view.period
    try:
        _record_even_if_over(form, record, hint)
    except Refusal as refusal:
        if refusal.cause not in _DATE_QUESTIONS:
            raise
        day, (name, question) = form.cleaned_data["date"], _DATE_QUESTIONS[refusal.cause]
        if not form.is_confirmed(name, [day], question % day_name(day)):
            raise Unanswered from refusal
        writer.confirmed_dates = [refusal.cause]
        _record_even_if_over(form, record, hint)


def _record_even_if_over(form: ActionForm, record: Callable[..., object], hint: str) -> None:
    """A release that has already happened is recorded over the budget, once the user has seen by how much."""
    try:
        record()
    except Overspend as overspend:
        form["confirmOverspend"].label = overspend_consent(overspend, cookies.places(form.request))
        about = [overspend.asked, overspend.shortfall, overspend.scope and overspend.scope.start]
        if overspend.other:
            about.append(min(overspend.other[1], Fraction(0)))
        advice = gettext("If it has already happened, tick the box and send the form again.")
        if not form.is_confirmed("confirmOverspend", about, sentences([hint, advice])):
            raise
        record(confirmed=True)
