"""Giving, taking and ending access to a ledger."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from calculator.models import AccessWriter, Grant
from calculator.models.grant import Role
from calculator.people.forms.sharing import (
    AcceptForm,
    EndOfferForm,
    GrantForm,
    LeaveForm,
    OfferForm,
    RevokeForm,
    TakeOverForm,
)
from calculator.web.access import grants_of, ledger_view, opened_by, own_view
from calculator.web.middleware import MessageRedirect
from calculator.web.pages import absolute_url, form_page, ledger_form_page, ledger_url, page, posted
from calculator.web.session import session_of
from calculator.web.submission import is_still_shown, secret_address, secret_of, submit
from calculator.web.wording import grant_name

_OPENED_AT = {Grant.Kind.LINK: "shared-report", Grant.Kind.INVITATION: "accept-invitation"}


@ledger_view(Role.OWNER)
def new_secret(request: HttpRequest, grant: Grant, form_class: type[GrantForm]) -> HttpResponse:
    ledger = grant.ledger
    form = form_class(posted(request), list(ledger.grants.active()))

    def change() -> MessageRedirect:
        can_record = form.cleaned_data.get("access") == "record"
        AccessWriter(grant).grant(
            form.kind, secret_of(request, form.seed), form.grant_name, can_record=can_record
        )
        return MessageRedirect(ledger_url(request, ledger), "")

    if done := submit(request, form, change):
        return _secret_page(request, form, form.seed, is_repeat=done.is_repeat) or done
    if "shown" in request.GET and not form.is_bound:
        return _secret_page(request, form, request.GET["shown"]) or redirect("ledger", ledger.pk)
    return ledger_form_page(request, ledger, form)


@own_view
def accept_invitation(request: HttpRequest) -> HttpResponse:
    """The key is in the query because logs, ours included, record paths."""
    session, form = session_of(request), AcceptForm(posted(request))
    invitation = opened_by(Grant.Kind.INVITATION, request.GET.get("key", ""))
    is_own = bool(invitation and invitation.ledger.owner == session.workspace)

    def change() -> MessageRedirect:
        if not invitation:
            raise Http404
        invitation.lock()
        AccessWriter(invitation).accept_invitation(person)
        return MessageRedirect(ledger_url(request, invitation.ledger), _("This ledger is now in your list."))

    if form.is_bound and not is_own:
        person = session.claim().workspace
        if done := submit(request, form, change):
            return done
    if not invitation:
        accepted = grants_of(request).opened_by(Grant.Kind.PERSON, request.GET.get("key", ""))
        if not accepted:
            raise Http404
        return MessageRedirect(
            ledger_url(request, accepted.ledger), _("You have already accepted this invitation.")
        )
    response = form_page(
        request, form, reverse("ledgers"), "people/invitation.html", invitation=invitation, is_own=is_own
    )
    response["X-Robots-Tag"] = "noindex, nofollow, noarchive"
    return response


@ledger_view(Role.OWNER)
def revoke(request: HttpRequest, grant: Grant, number: int) -> HttpResponse:
    done = MessageRedirect(ledger_url(request, grant.ledger), _("That access has ended."))
    other = grant.ledger.grants.active().exclude(pk=grant.pk).filter(pk=number).first()
    if not other:
        return done
    form = RevokeForm(posted(request))

    def change() -> MessageRedirect:
        AccessWriter(grant).revoke(other)
        return done

    return submit(request, form, change) or ledger_form_page(
        request, grant.ledger, form, about=grant_name(other.kind, other.name)
    )


@ledger_view(Role.READ)
def leave(request: HttpRequest, grant: Grant) -> HttpResponse:
    if grant.role is Role.OWNER:
        return MessageRedirect(
            ledger_url(request, grant.ledger), _("An owner cannot leave. Hand the ledger over first.")
        )
    form = LeaveForm(posted(request))

    def change() -> MessageRedirect:
        AccessWriter(grant).leave()
        return MessageRedirect(reverse("ledgers"), _("You have left “%s”.") % grant.ledger.name)

    return submit(request, form, change, deletes=grant.ledger_id) or ledger_form_page(
        request, grant.ledger, form
    )


@ledger_view(Role.OWNER)
def offer(request: HttpRequest, grant: Grant, number: int) -> HttpResponse:
    back = ledger_url(request, grant.ledger)
    successor = (
        grant.ledger.grants.active().exclude(pk=grant.pk).filter(pk=number, kind=Grant.Kind.PERSON).first()
    )
    if not successor:
        return MessageRedirect(back, _("That access has ended."))
    form = OfferForm(posted(request))
    if grant.name:
        del form.fields["name"]

    def change() -> MessageRedirect:
        AccessWriter(grant).offer(successor, form.cleaned_data.get("name", ""))
        return MessageRedirect(back, _("%s will see your offer on the ledger’s page.") % successor.name)

    return submit(request, form, change) or ledger_form_page(
        request, grant.ledger, form, about=successor.name
    )


@ledger_view(Role.READ)
def take_over(request: HttpRequest, grant: Grant) -> HttpResponse:
    back = ledger_url(request, grant.ledger)
    done = MessageRedirect(
        back,
        _(
            "You are now the owner of this ledger. Any token or link of the former owner still works, until you revoke it below."
        ),
    )
    if not grant.has_transfer_offer:
        return (
            done
            if grant.role is Role.OWNER
            else MessageRedirect(back, _("This ledger is not on offer to you."))
        )
    form = TakeOverForm(posted(request))

    def change() -> MessageRedirect:
        AccessWriter(grant).take_over()
        return done

    return submit(request, form, change) or ledger_form_page(request, grant.ledger, form)


@ledger_view(Role.READ)
def end_offer(request: HttpRequest, grant: Grant) -> HttpResponse:
    """Either side may."""
    if not grant.has_transfer_offer and grant.role is not Role.OWNER:
        return MessageRedirect(ledger_url(request, grant.ledger), _("This ledger is not on offer to you."))
    form = EndOfferForm(posted(request))

    def change() -> MessageRedirect:
        AccessWriter(grant).end_offer()
        return MessageRedirect(ledger_url(request, grant.ledger), _("The handover is called off."))

    return submit(request, form, change) or ledger_form_page(request, grant.ledger, form)


def _secret_page(
    request: HttpRequest, form: GrantForm, seed: str, *, is_repeat: bool = False
) -> HttpResponse | None:
    secret = secret_of(request, seed)
    made = Grant.objects.opened_by(form.kind, secret)
    if not made or not is_still_shown(made.made_at):
        return None
    if form.kind in _OPENED_AT:
        secret = absolute_url(request, f"{reverse(_OPENED_AT[form.kind])}?key={secret}")
    return page(
        request,
        "people/new-access.html",
        title=form.title,
        made=made,
        has_replaced=form.is_bound and not is_repeat and made.name in form.facts,
        is_repeat=is_repeat,
        secret=secret,
        server=absolute_url(request, ""),
        address=secret_address(request, seed),
    )
