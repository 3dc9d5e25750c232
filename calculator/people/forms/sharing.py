"""Tokens, the report link, invitations and the handover."""

from collections.abc import Mapping
from itertools import count

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.models import Grant
from calculator.models.grant import DEFAULT_TOKEN_NAME
from calculator.web.fields import ChoiceField, NameField
from calculator.web.forms import ActionForm
from calculator.web.wording import ACCESS


def _access_field(initial: str) -> ChoiceField:
    choices = [("read", capfirst(ACCESS[False])), ("record", capfirst(ACCESS[True]))]
    return ChoiceField(label=_("Access"), choices=choices, initial=initial, widget=forms.RadioSelect)


class GrantForm(ActionForm):
    """A new secret replaces the one of the same kind and name, so the facts are the marks of those in use."""

    kind: Grant.Kind
    default_name = ""

    def __init__(self, data: Mapping[str, str] | None, grants: list[Grant]) -> None:
        marks = {grant.name: str(grant.secret_hash)[:8] for grant in grants if grant.kind == self.kind}
        super().__init__(data, facts=marks, auto_id=f"{self.form_id}-%s")
        self.fact_labels = {"": self.title}

    @property
    def grant_name(self) -> str:
        return str(self.cleaned_data.get("name") or self.default_name)

    def is_at_stake(self, fact: str) -> bool:
        return fact == self.grant_name


class LinkForm(GrantForm):
    kind = Grant.Kind.LINK
    form_id = "new-share-link"
    title = _("Read-only link")
    intro = _(
        "Anyone with the link can read the current report, notes and names included. A new link ends the old one."
    )
    button = _("Make a link")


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
    form_id = "new-invitation"
    title = _("Invitation")
    intro = _("Gives you a link to send to one colleague. It works once, within seven days.")
    button = _("Invite a colleague")

    name = NameField(
        label=_("Name of the colleague"), help_text=_("The history will show it."), required=False
    )
    access = _access_field("read")

    def __init__(self, data: Mapping[str, str] | None, grants: list[Grant]) -> None:
        super().__init__(data, grants)
        names, taken = (
            (gettext("Colleague %s") % number for number in count(1)),
            {grant.name for grant in grants},
        )
        self.default_name = next(name for name in names if name not in taken)


class AcceptForm(ActionForm):
    form_id = "accept-invitation"
    title = _("An invitation to a ledger")
    button = _("Accept the invitation")


class RevokeForm(ActionForm):
    form_id = "revoke"
    title = _("End this access?")
    intro = _("It ends at once. What was recorded stays, under the same name.")
    button = _("End the access")
    is_dangerous = True


class LeaveForm(ActionForm):
    form_id = "leave-ledger"
    title = _("Leave this ledger?")
    intro = _("What you recorded stays, under your name. To come back you need a new invitation.")
    button = _("Leave the ledger")
    is_dangerous = True


class OfferForm(ActionForm):
    form_id = "offer-ledger"
    title = _("Hand this ledger over?")
    intro = _(
        "Nothing changes until they accept. They then become the owner, and you stay as a member who can record."
    )
    button = _("Offer the ledger")

    name = NameField(label=_("Your name"), help_text=_("Your entries will stand under it."))


class TakeOverForm(ActionForm):
    form_id = "take-over"
    title = _("Become the owner of this ledger?")
    intro = _(
        "You then decide its budget and who has access. It depends on your saved work, so keep a recovery key."
    )
    button = _("Become the owner")


class EndOfferForm(ActionForm):
    form_id = "end-offer"
    title = _("Call off the handover?")
    button = _("Call it off")
