"""Giving, taking and ending access to a ledger."""

from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from calculator.models import Grant
from calculator.models.grant import Role
from calculator.people.directory import Directory
from calculator.people.forms.accepting import AcceptForm
from calculator.people.forms.ending import LeaveForm, RevokeForm
from calculator.people.forms.handover import EndOfferForm, OfferForm, TakeOverForm
from calculator.people.forms.inviting import InviteToOneForm
from calculator.people.forms.sharing import GrantForm, LinkForm, TokenForm
from calculator.people.secrets import handle_secret_form
from calculator.web.access import View, ledger_view, locked, own_view, owned_by
from calculator.web.in_view import PeriodInView
from calculator.web.pages import page, query
from calculator.web.submission import form_page, handle_form


def directory_view(view: View) -> View:
    """A page of one ledger whose form may reach the owner's others. A POST locks them all."""

    def with_directory(request: HttpRequest, grant: Grant, **arguments: Any) -> HttpResponseBase:
        directory = Directory(owned_by(request))
        if grant.ledger_id not in directory.owned:
            raise PermissionDenied
        return view(request, directory, directory.owned[grant.ledger_id], **arguments)

    @ledger_view(Role.OWNER, lock=False)
    @wraps(view)
    def guarded(request: HttpRequest, grant: Grant, **arguments: Any) -> HttpResponseBase:
        if request.method != "POST":
            return with_directory(request, grant, **arguments)
        with locked(request):
            return with_directory(request, grant, **arguments)

    return guarded


@ledger_view(Role.OWNER)
@require_safe
def access(request: HttpRequest, grant: Grant) -> HttpResponse:
    grants = list(grant.ledger.grants.active())
    # Blank, it needs to know only this ledger.
    invitation = InviteToOneForm(request, Directory([grant]), grant)
    return page(
        request,
        "people/access.html",
        ledger=grant.ledger,
        view_query=query(PeriodInView(grant.ledger, request.GET).params),
        others=[other for other in grants if other != grant],
        grant_forms=[invitation, TokenForm(request, grant, grants), LinkForm(request, grant, grants)],
    )


@ledger_view(Role.OWNER)
def new_secret(request: HttpRequest, grant: Grant, form_class: type[GrantForm]) -> HttpResponse:
    return handle_secret_form(form_class(request, grant, list(grant.ledger.grants.active())))


@directory_view
def invite(request: HttpRequest, directory: Directory, grant: Grant) -> HttpResponse:
    return handle_secret_form(InviteToOneForm(request, directory, grant))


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


@directory_view
def revoke(request: HttpRequest, directory: Directory, grant: Grant, number: int) -> HttpResponse:
    return handle_form(RevokeForm(request, directory, grant, number))


@ledger_view(Role.READ)
def leave(request: HttpRequest, grant: Grant) -> HttpResponse:
    return handle_form(LeaveForm(request, grant))


@directory_view
def offer(request: HttpRequest, directory: Directory, grant: Grant, number: int) -> HttpResponse:
    return handle_form(OfferForm(request, directory, grant, number))


@ledger_view(Role.READ)
def take_over(request: HttpRequest, grant: Grant) -> HttpResponse:
    return handle_form(TakeOverForm(request, grant))


@ledger_view(Role.READ)
def end_offer(request: HttpRequest, grant: Grant) -> HttpResponse:
    return handle_form(EndOfferForm(request, grant))
