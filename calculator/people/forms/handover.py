"""Handing a ledger over to one of its members."""

from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.models import AccessWriter, Grant, JoiningWriter
from calculator.models.grant import Role
from calculator.people.directory import Directory
from calculator.people.forms.base import HAS_ENDED, access_url
from calculator.people.forms.names import take_name, unnamed
from calculator.web.actions import LedgerActionForm
from calculator.web.fields import NameField
from calculator.web.pages import Gone, MessageRedirect
from calculator.web.wording import name_of

NOT_ON_OFFER = _("This ledger is not on offer to you.")
NOW_OWNER = _(
    "You are now the owner of this ledger. Any token or link of the former owner still works, until you revoke it under Sharing."
)


class OfferForm(LedgerActionForm):
    form_id = "offer-ledger"
    title = _("Hand this ledger over?")
    intro = _(
        "Nothing changes until they accept. They then become the owner, and you stay as a member who can record."
    )
    button = _("Offer the ledger")

    name = NameField(
        label=_("Your name"),
        help_text=_("Colleagues see it beside your entries in all your ledgers, in place of “Owner”."),
    )

    def __init__(self, request: HttpRequest, directory: Directory, grant: Grant, number: int) -> None:
        super().__init__(request, grant)
        successor = self.ledger.grants.active().people().exclude(pk=grant.pk).filter(pk=number).first()
        if not successor:
            raise Gone(self.back, HAS_ENDED)
        self.directory, self.successor, self.about = directory, successor, name_of(successor)
        if grant.name:
            del self.fields["name"]

    def draft_subject(self) -> list[object]:
        return [self.successor.pk]

    def save(self) -> MessageRedirect:
        take_name(self, "name", unnamed(self.directory.owned.values()))
        AccessWriter(self.grant).offer(self.successor)
        return self.done(gettext("%s will see your offer on the ledger’s page.") % self.about)


class TakeOverForm(LedgerActionForm):
    form_id = "take-over"
    title = _("Become the owner of this ledger?")
    intro = _(
        "You then decide its budget and who has access. Make a recovery key, or you could lose the ledger with this browser."
    )
    button = _("Become the owner")

    def check_subject(self) -> None:
        if self.grant.role is Role.OWNER:
            raise Gone(self.back, NOW_OWNER)
        if not self.grant.has_transfer_offer:
            raise Gone(self.back, NOT_ON_OFFER)

    def save(self) -> MessageRedirect:
        JoiningWriter(self.grant).take_over()
        # The new owner is shown who else has access.
        return MessageRedirect(access_url(self), NOW_OWNER)


class EndOfferForm(LedgerActionForm):
    form_id = "end-offer"
    title = _("Call off the handover?")
    button = _("Call it off")

    def check_subject(self) -> None:
        """Either side may."""
        if not self.grant.has_transfer_offer and self.grant.role is not Role.OWNER:
            raise Gone(self.back, NOT_ON_OFFER)

    def save(self) -> MessageRedirect:
        AccessWriter(self.grant).end_offer()
        return self.done(_("The handover is called off."))
