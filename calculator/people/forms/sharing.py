"""Giving and ending access to a ledger: tokens, the read-only link and invitations."""

from itertools import count
from typing import Any

from django import forms
from django.http import Http404, HttpRequest
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.periods import Period
from calculator.models import AccessWriter, Grant
from calculator.models.grant import DEFAULT_TOKEN_NAME, Role
from calculator.people.secrets import SecretForm
from calculator.web.access import grants_of, opened_by
from calculator.web.actions import ActionForm, LedgerActionForm
from calculator.web.fields import ChoiceField, NameField
from calculator.web.pages import Gone, MessageRedirect, absolute_url, ledger_url, query
from calculator.web.wording import ACCESS, grant_name


def _access_field(initial: str) -> ChoiceField:
    choices = [("read", capfirst(ACCESS[False])), ("record", capfirst(ACCESS[True]))]
    return ChoiceField(label=_("Access"), choices=choices, initial=initial, widget=forms.RadioSelect)


class GrantForm(SecretForm, LedgerActionForm):
    """A new secret replaces the one of the same kind and name, so the form shows those in use."""

    secret_template = "people/new-access.html"
    kind: Grant.Kind
    opens_at = ""  # The name of the address that takes the secret, if it is a link.
    default_name = ""
    has_replaced = False

    def __init__(self, request: HttpRequest, grant: Grant, active: list[Grant], **options: Any) -> None:
        self.active = active
        super().__init__(request, grant, auto_id=f"{self.form_id}-%s", **options)
        self.shown_labels = {"": self.title}

    @property
    def grant_name(self) -> str:
        return str(self.cleaned_data.get("name") or self.default_name)

    @property
    def server(self) -> str:
        return absolute_url(self.request, "")

    @property
    def action(self) -> str:
        return reverse(self.form_id, args=[self.ledger.pk]) + query(self.in_view.params)

    def shown_values(self) -> dict[str, str]:
        return {grant.name: str(grant.secret_hash)[:8] for grant in self.active if grant.kind == self.kind}

    def is_at_stake(self, name: str) -> bool:
        return name == self.grant_name

    def find(self, secret: str) -> Grant | None:
        return Grant.objects.opened_by(self.kind, secret)

    def as_shown(self, secret: str) -> str:
        if not self.opens_at:
            return secret
        return f"{self.server}{reverse(self.opens_at)}?key={secret}"

    def save(self) -> MessageRedirect:
        can_record = self.cleaned_data.get("access") == "record"
        secret = self.secret_from(self.seed)
        AccessWriter(self.grant).grant(self.kind, secret, self.grant_name, can_record=can_record)
        self.has_replaced = self.grant_name in self.shown
        return self.done("")


class LinkForm(GrantForm):
    kind = Grant.Kind.LINK
    opens_at = "shared-report"
    form_id = "new-share-link"
    title = _("Read-only link")
    intro = _(
        "Anyone with the link can read the current report, notes and names included. A new link ends the old one."
    )
    button = _("Make a link")

    @property
    def action(self) -> str:
        return reverse(self.form_id, args=[self.ledger.pk]) + query(self.in_view.fixed_params)

    @property
    def opens_on(self) -> Period | None:
        """As with a report, an address without a date means all dates."""
        return self.in_view.period if self.request.GET.get("date") else None

    def as_shown(self, secret: str) -> str:
        link = super().as_shown(secret)
        return f"{link}&date={self.opens_on.start}" if self.opens_on else link


class TokenForm(GrantForm):
    kind = Grant.Kind.TOKEN
    form_id = "new-api-token"
    title = _("API token")
    intro = _(
        "Lets a pipeline read this ledger, or record in it. A new token ends the one with the same name."
    )
    button = _("Make a token")
    default_name = DEFAULT_TOKEN_NAME

    name = NameField(label=_("Name of the pipeline"), initial=DEFAULT_TOKEN_NAME, required=False)
    access = _access_field("record")


class InvitationForm(GrantForm):
    kind = Grant.Kind.INVITATION
    opens_at = "accept-invitation"
    form_id = "new-invitation"
    title = _("Invitation")
    intro = _("Gives you a link to send to one colleague. It works once, within seven days.")
    button = _("Invite a colleague")

    name = NameField(
        label=_("Name of the colleague"), help_text=_("The history will show it."), required=False
    )
    access = _access_field("read")

    def __init__(self, request: HttpRequest, grant: Grant, active: list[Grant], **options: Any) -> None:
        super().__init__(request, grant, active, **options)
        taken = {each.name for each in active}
        for number in count(1):
            self.default_name = gettext("Colleague %s") % number
            if self.default_name not in taken:
                break


class AcceptForm(ActionForm):
    form_id = "accept-invitation"
    template = "people/invitation.html"
    title = _("An invitation to a ledger")
    button = _("Accept the invitation")
    creates_workspace = True

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        self.key = request.GET.get("key", "")  # In the query because logs, ours included, record paths.
        self.invitation = opened_by(Grant.Kind.INVITATION, self.key)

    @property
    def back(self) -> str:
        return reverse("ledgers")

    @property
    def is_own(self) -> bool:
        return bool(self.invitation and self.invitation.ledger.owner == self.session.workspace)

    def check_subject(self) -> None:
        if self.invitation:
            return
        accepted = grants_of(self.request).opened_by(Grant.Kind.PERSON, self.key)
        if not accepted:
            raise Http404
        raise Gone(ledger_url(self.request, accepted.ledger), _("You have already accepted this invitation."))

    def save(self) -> MessageRedirect:
        assert self.invitation
        self.invitation.lock()
        AccessWriter(self.invitation).accept_invitation(self.session.claim().workspace)
        address = ledger_url(self.request, self.invitation.ledger)
        return MessageRedirect(address, _("This ledger is now in your list."))


class RevokeForm(LedgerActionForm):
    form_id = "revoke"
    title = _("End this access?")
    intro = _("It ends at once. What was recorded stays, under the same name.")
    button = _("End the access")
    is_dangerous = True

    def __init__(self, request: HttpRequest, grant: Grant, number: int) -> None:
        super().__init__(request, grant)
        self.other = other_grant(self, number)
        self.about = grant_name(self.other.kind, self.other.name)

    @property
    def back(self) -> str:
        return access_url(self)

    def save(self) -> MessageRedirect:
        AccessWriter(self.grant).revoke(self.other)
        return self.done(_("That access has ended."))


class LeaveForm(LedgerActionForm):
    form_id = "leave-ledger"
    title = _("Leave this ledger?")
    intro = _("What you recorded stays, under your name. To come back you need a new invitation.")
    button = _("Leave the ledger")
    is_dangerous = True

    def check_subject(self) -> None:
        if self.grant.role is Role.OWNER:
            raise Gone(self.back, _("An owner cannot leave. Hand the ledger over first."))

    def stands(self, effect: str) -> bool:
        return False  # Only a member can send it, so they have come back.

    def save(self) -> MessageRedirect:
        AccessWriter(self.grant).leave()
        message = gettext("You have left “%s”.") % self.ledger.name
        return MessageRedirect(reverse("ledgers"), message, deleted=self.ledger.pk)


def access_url(form: LedgerActionForm) -> str:
    return reverse("ledger-access", args=[form.ledger.pk]) + query(form.in_view.params)


def other_grant(form: LedgerActionForm, number: int, **conditions: object) -> Grant:
    """Someone else's access to the form's ledger."""
    other = form.ledger.grants.active().exclude(pk=form.grant.pk).filter(pk=number, **conditions).first()
    if not other:
        raise Gone(form.back, _("That access has ended."))
    return other
