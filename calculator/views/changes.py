"""Carrying out a form's change to a ledger, and saying how it went."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from .. import cookies
from ..domain.ledger import Overspend
from ..domain.refusals import Refusal
from ..forms.ledgers import OnceForm
from ..forms.wording import explain, explain_overspend
from ..models import Ledger
from .pages import form_page


def commit(
    request: HttpRequest, ledger: Ledger, form: OnceForm, change: Callable[[], object], done: str
) -> HttpResponse | None:
    """Redirects to the ledger, or gives None and leaves the reason on the form."""
    if not form.is_valid():
        return None

    def act() -> str:
        change()
        return ""

    with refusals_on(form, request):
        # The language prefix is left out, so that switching language does not make a form new.
        _answer, replayed = ledger.once(form.key and f"{request.path.split('/', 2)[2]} {form.key}", "", act)
        messages.success(
            request, _("This form had already been sent, so it was not applied again.") if replayed else done
        )
        return redirect("ledger", ledger.pk)
    return None


@contextmanager
def refusals_on(form: OnceForm, request: HttpRequest) -> Iterator[None]:
    """A refusal or an overspend ends the block and becomes the form's error."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, explain(refusal))
    except Overspend as overspend:
        form.add_error(None, explain_overspend(overspend, cookies.places(request)))
        if form.offer_confirmation():
            form.add_error(
                "confirmOverspend", _("If it has already happened, tick the box and send the form again.")
            )


def ledger_form_page(request: HttpRequest, ledger: Ledger, form: OnceForm, **context: object) -> HttpResponse:
    return form_page(request, form, subject=ledger.name, back=reverse("ledger", args=[ledger.pk]), **context)
