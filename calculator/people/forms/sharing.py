"""Giving and ending access to a ledger: tokens, the read-only link and invitations."""

from collections.abc import Container
from typing import Any

from django import forms
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.periods import Period
from calculator.domain.refusals import Refusal
from calculator.models import AccessWriter, Grant
from calculator.models.grant import DEFAULT_TOKEN_NAME, Role
from calculator.people.secrets import SecretForm
from calculator.web.actions import ActionForm, LedgerActionForm, Unanswered
from calculator.web.fields import ChoiceField, NameField
from calculator.web.pages import Gone, MessageRedirect, absolute_url, query
from calculator.web.wording import ACCESS, explain, grant_name, listed

ACCESS_CHOICES = [("read", capfirst(ACCESS[False])), ("record", capfirst(ACCESS[True]))]


def access_field(initial: str) -> ChoiceField:
    return ChoiceField(label=_("Access"), choices=ACCESS_CHOICES, initial=initial, widget=forms.RadioSelect)


def own_name_field() -> NameField:
    return NameField(
        label=_("Your name"),
        help_text=_("Colleagues see it beside your entries, in place of “Owner”."),
        required=False,
    )


def take_name(form: ActionForm, field: str, *grants: Grant) -> None:
    """Gives the visitor the name in this field, if any, in the ledgers of these grants, which are locked."""
    name = form.cleaned_data.get(field)
    try:
        for grant in grants if name else ():
            AccessWriter(grant).rename(grant, str(name))
    except Refusal as refusal:
        form.add_problem(field, explain(refusal))
        raise Unanswered from refusal


def unused_name(name: str, taken: Container[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name} {number}"
    return candidate


class GrantForm(SecretForm, LedgerActionForm):
    """A new secret replaces the one of the same kind and name, so the form shows those in use."""

    secret_template = "people/new-access.html"
    kind: Grant.Kind
    opens_at = ""  # The name of the address that takes the secret, if it is a link.
    default_name = ""
    offered_period: Period | None = None
    has_replaced = False

    def __init__(self, request: HttpRequest, grant: Grant, active: list[Grant], **options: Any) -> None:
        self.active = active
        super().__init__(request, grant, auto_id=f"{self.form_id}-%s", **options)
        self.shown_labels = {"": self.title}

    @property
    def grant_name(self) -> str:
        return str(self.cleaned_data.get("name") or self.default_name)

    @property
    def chosen_period(self) -> Period | None:
        return self.offered_period if self.cleaned_data.get("covers") == "period" else None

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
        AccessWriter(self.grant).grant(
            self.kind, secret, self.grant_name, can_record=can_record, period=self.chosen_period
        )
        self.has_replaced = self.is_at_stake(self.grant_name) and self.grant_name in self.shown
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

    covers = ChoiceField(label=_("The link opens"), widget=forms.RadioSelect)

    def __init__(self, request: HttpRequest, grant: Grant, active: list[Grant], **options: Any) -> None:
        super().__init__(request, grant, active, **options)
        self.offered_period = self.in_view.period
        choices = [("all", gettext("All dates"))]
        if self.offered_period:
            choices.insert(0, ("period", capfirst(gettext("%s only") % self.in_view.name)))
        field = self.fields["covers"]
        assert isinstance(field, ChoiceField)
        field.choices = choices

    @property
    def action(self) -> str:
        """It names even today's period, as the form may be sent in the next."""
        params = self.in_view.fixed_params or self.in_view.params
        return reverse(self.form_id, args=[self.ledger.pk]) + query(params)

    def initial_values(self) -> dict[str, str]:
        return {"covers": "period" if self.in_view.period else "all"}


class TokenForm(GrantForm):
    kind = Grant.Kind.TOKEN
    form_id = "new-api-token"
    title = _("API token")
    intro = _(
        "Lets a pipeline read this ledger, or record in it. A new token ends the one with the same name."
    )
    button = _("Make a token")

    name = NameField(label=_("Name of the pipeline"), required=False)
    access = access_field("record")

    def initial_values(self) -> dict[str, str]:
        """A name that is not in use, so that leaving it alone stops no pipeline."""
        self.default_name = unused_name(DEFAULT_TOKEN_NAME, {grant.name for grant in self.active})
        return {"name": self.default_name}


class InvitationForm(GrantForm):
    kind = Grant.Kind.INVITATION
    opens_at = "accept-invitation"
    form_id = "new-invitation"
    title = _("Invitation")
    intro = _("Gives you a link to send to one colleague. It works once, within seven days.")
    button = _("Invite a colleague")

    name = NameField(
        label=_("Name of the colleague"),
        help_text=_("The history will show it. Left empty, it is theirs to give."),
        required=False,
    )
    access = access_field("read")

    ownName = own_name_field()

    def __init__(self, request: HttpRequest, grant: Grant, active: list[Grant], **options: Any) -> None:
        super().__init__(request, grant, active, **options)
        if grant.name:
            del self.fields["ownName"]

    def is_at_stake(self, name: str) -> bool:
        return bool(name) and super().is_at_stake(name)

    def save(self) -> MessageRedirect:
        take_name(self, "ownName", self.grant)
        return super().save()


class RevokeForm(LedgerActionForm):
    form_id = "revoke"
    title = _("End this access?")
    intro = _("It ends at once. What was recorded stays, under the same name.")
    button = _("End the access")
    is_dangerous = True
    shown_labels = {"access": _("Access")}

    endTheirs = forms.BooleanField(required=False, initial=True)

    def __init__(self, request: HttpRequest, grant: Grant, number: int) -> None:
        super().__init__(request, grant)
        self.other = self._in_place_of(number)
        self.about = grant_name(self.other.kind, self.other.name)
        self.theirs = AccessWriter(grant).made_by(self.other) if self.other.workspace_id else []
        offer_to_end(self, self.theirs)

    @property
    def back(self) -> str:
        return access_url(self)

    def draft_subject(self) -> list[object]:
        return [self.other.pk]

    def shown_values(self) -> dict[str, str]:
        other = self.other
        return {"access": f"{other.name} ({other.kind} {other.pk})"}

    def save(self) -> MessageRedirect:
        writer = AccessWriter(self.grant)
        writer.revoke(self.other)
        for made in self.theirs if self.cleaned_data.get("endTheirs") else ():
            writer.revoke(made)
        return self.done(_("That access has ended."))

    def _in_place_of(self, number: int) -> Grant:
        """That grant or, if it has been replaced, the one that works now: “has ended” must be true."""
        others = self.ledger.grants.active().exclude(pk=self.grant.pk)
        asked = self.ledger.grants.filter(pk=number).first()
        if asked and asked.ended_at:
            if asked.kind == Grant.Kind.LINK:
                others = others.filter(kind=asked.kind)
            else:
                others = others.filter(name=asked.name).exclude(name="")
            successor = others.filter(pk__gt=number).last()
            number = successor.pk if successor else number
        return other_grant(self, number)


def offer_to_end(form: ActionForm, made: list[Grant]) -> None:
    """Words the form's tick for the tokens and links of a former owner, or drops it if there are none."""
    if not made:
        del form.fields["endTheirs"]
        return
    names = listed(f"{grant_name(grant.kind, grant.name)} ({grant.ledger.name})" for grant in made)
    form.fields["endTheirs"].label = gettext("Also end what they made: %s") % names


class LeaveForm(LedgerActionForm):
    form_id = "leave-ledger"
    title = _("Leave this ledger?")
    intro = _("What you recorded stays, under your name. To come back you need a new invitation.")
    button = _("Leave the ledger")
    is_dangerous = True

    def check_subject(self) -> None:
        if self.grant.role is Role.OWNER:
            raise Gone(self.back, _("An owner cannot leave. Hand the ledger over first."))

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
