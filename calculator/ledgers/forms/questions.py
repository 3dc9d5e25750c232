"""What a form asks before it records a release that is unusual, since a release is permanent."""

from collections.abc import Callable

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.totals import Overspend
from calculator.web.actions import ActionForm, LedgerActionForm
from calculator.web.dates import day_name
from calculator.web.fields import ConfirmationField


def future_question() -> ConfirmationField:
    return ConfirmationField(label=_("Record the release under this future date."))


def overspend_question() -> ConfirmationField:
    return ConfirmationField(
        label=_("This release has already happened. Record it, although it is over the budget.")
    )


def ask_about_future(form: LedgerActionForm) -> None:
    day = form.cleaned_data.get("date")
    if day and day > form.ledger.today:
        question = gettext("The date of this release, %s, is in the future. Correct it, or tick the box.")
        form.is_confirmed("confirmFuture", [day], question % day_name(day))


def record_with_consent(form: ActionForm, record: Callable[..., object], hint: str = "") -> None:
    """A release that has already happened is recorded over the budget, once the user has seen by how much."""
    try:
        record()
    except Overspend as overspend:
        about = overspend.asked, overspend.shortfall, overspend.scope and overspend.scope.start
        advice = gettext("If it has already happened, tick the box and send the form again.")
        if not form.is_confirmed("confirmOverspend", about, f"{hint} {advice}".strip()):
            raise
        record(confirmed=True)
