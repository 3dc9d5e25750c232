"""Giving, taking and ending access to a ledger."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from calculator.models import Grant
from calculator.models.grant import Role
from calculator.people.forms.accepting import AcceptForm
from calculator.people.forms.handover import EndOfferForm, OfferForm, TakeOverForm
from calculator.people.forms.sharing import (
    GrantForm,
    InvitationForm,
    LeaveForm,
    LinkForm,
    RevokeForm,
    TokenForm,
)
from calculator.people.secrets import handle_secret_form
from calculator.web.access import ledger_view, own_view
from calculator.web.in_view import PeriodInView
from calculator.web.pages import page, query
from calculator.web.submission import form_page, handle_form


@ledger_view(Role.OWNER)
@require_safe
def access(request: HttpRequest, grant: Grant) -> HttpResponse:
    grants = list(grant.ledger.grants.active())
    return page(
        request,
        "people/access.html",
        ledger=grant.ledger,
        view_query=query(PeriodInView(grant.ledger, request.GET).params),
        others=[other for other in grants if other != grant],
        grant_forms=[each(request, grant, grants) for each in (InvitationForm, TokenForm, LinkForm)],
    )


@ledger_view(Role.OWNER)
def new_secret(request: HttpRequest, grant: Grant, form_class: type[GrantForm]) -> HttpResponse:
    return handle_secret_form(form_class(request, grant, list(grant.ledger.grants.active())))


@own_view
def accept_invitation(request: HttpRequest) -> HttpResponse:
    form = AcceptForm(request)
    reason = form.why_it_has_ended
    if reason:
        response = page(
            request, "web/error.html", 404, title=_("This invitation no longer works"), advice=reason
        )
    elif form.obstacle:
        response = form_page(form)
    else:
        response = handle_form(form)
    response["X-Robots-Tag"] = "noindex, nofollow, noarchive"
    return response


@ledger_view(Role.OWNER)
def revoke(request: HttpRequest, grant: Grant, number: int) -> HttpResponse:
    return handle_form(RevokeForm(request, grant, number))


@ledger_view(Role.READ)
def leave(request: HttpRequest, grant: Grant) -> HttpResponse:
    return handle_form(LeaveForm(request, grant))


@ledger_view(Role.OWNER)
def offer(request: HttpRequest, grant: Grant, number: int) -> HttpResponse:
    return handle_form(OfferForm(request, grant, number))


@ledger_view(Role.READ)
def take_over(request: HttpRequest, grant: Grant) -> HttpResponse:
    return handle_form(TakeOverForm(request, grant))


@ledger_view(Role.READ)
def end_offer(request: HttpRequest, grant: Grant) -> HttpResponse:
    return handle_form(EndOfferForm(request, grant))
