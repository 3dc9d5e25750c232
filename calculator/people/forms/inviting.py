"""An invitation: one link, for one person, to one or more ledgers."""

from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from calculator.domain.text import plain
from calculator.models import AccessWriter, Grant
from calculator.models.writers.ending import Ending
from calculator.people.directory import Directory
from calculator.people.forms.base import DirectoryForm, PersonForm, access_field, field_of
from calculator.people.forms.ending import EndingForm
from calculator.people.forms.names import take_name, unnamed
from calculator.people.secrets import SecretForm
from calculator.web.fields import NameField
from calculator.web.in_view import PeriodInView
from calculator.web.pages import MessageRedirect, absolute_url, ledger_url, query
from calculator.web.wording import ACCESS

TICK_A_LEDGER = _("Tick at least one ledger.")


class InvitingForm(SecretForm, EndingForm, DirectoryForm):
    secret_template = "people/new-invitation.html"
    back_label = _("Back to the people")
    ended = ""  # What it has replaced, in sentences.

    def find(self, secret: str) -> Grant | None:
        return Grant.objects.opened_by(Grant.Kind.INVITATION, secret)

    def as_shown(self, secret: str) -> str:
        return absolute_url(self.request, f"{reverse('accept-invitation')}?key={secret}")


class InvitationForm(InvitingForm):
    """It ends an earlier link that lets the same person into any of the same ledgers."""

    template = "web/form-page.html"
    intro = _("Gives you a link to send to one colleague. It works once, within seven days.")
    button = _("Invite a colleague")
    shown_labels = {"": _("Ledgers")}

    name = NameField(
        label=_("Name of the colleague"),
        help_text=_("The history will show it. If you leave it empty, they enter their own name."),
        required=False,
    )
    access = access_field("read")
    ownName = NameField(
        label=_("Your name"),
        help_text=_("Colleagues see it beside your entries in all your ledgers, in place of “Owner”."),
        required=False,
    )

    def __init__(
        self, request: HttpRequest, directory: Directory, offered: list[Grant], **options: Any
    ) -> None:
        """`offered` are the owner's grants for the ledgers that it can invite to."""
        self.offered = offered
        super().__init__(request, directory, **options)
        del self.fields["endTheirs"]
        if not unnamed(offered):
            del self.fields["ownName"]

    @property
    def chosen(self) -> list[Grant]:
        return self.offered

    def shown_values(self) -> dict[str, str]:
        """The open links, by name."""
        ledgers = {grant.ledger_id for grant in self.offered}
        links = {}
        for person in self.directory.people:
            for invitation in person.invitations:
                if invitation.name and invitation.ledger_id in ledgers:
                    links[invitation.name] = str(invitation.secret_hash)[:8]
        return links

    def is_at_stake(self, name: str) -> bool:
        return plain(name) == plain(self.cleaned_data["name"])

    def save(self) -> MessageRedirect:
        owned, name = self.directory.owned.values(), self.cleaned_data["name"]
        take_name(self, "ownName", unnamed(owned))
        person, invitee = self.directory.called(name), None
        if person:
            ledgers = {grant.ledger_id for grant in self.chosen}
            self.ending = Ending(owned, [each for each in person.invitations if each.ledger_id in ledgers])
            self.ended, invitee = self.end(), person.first
        secret, can_record = self.secret_from(self.seed), self.cleaned_data["access"] == "record"
        for grant in self.chosen:
            AccessWriter(grant).invite(secret, name, can_record=can_record, invitee=invitee)
        return self.done("")


class InviteToOneForm(InvitationForm):
    form_id = "new-invitation"
    title = _("Invitation")
    back_label = _("Back to the ledger")

    def __init__(self, request: HttpRequest, directory: Directory, grant: Grant) -> None:
        self.ledger, self.subject = grant.ledger, grant.ledger.name
        super().__init__(request, directory, [grant], auto_id=f"{self.form_id}-%s")

    @property
    def action(self) -> str:
        in_view = PeriodInView(self.ledger, self.request.GET)
        return reverse(self.form_id, args=[self.ledger.pk]) + query(in_view.params)

    @property
    def back(self) -> str:
        return ledger_url(self.request, self.ledger)

    def draft_subject(self) -> list[object]:
        return [self.ledger.pk]


class InviteToSeveralForm(InvitationForm):
    form_id = "invite-person"
    title = _("Invite a colleague to several ledgers")

    allLedgers = forms.BooleanField(label=_("All of these ledgers"), required=False)

    def __init__(self, request: HttpRequest, directory: Directory) -> None:
        super().__init__(request, directory, list(directory.owned.values()))
        for grant in self.offered:
            label = directory.labels[grant.ledger_id]
            self.fields[field_of(grant)] = forms.BooleanField(label=label, required=False)

    @property
    def chosen(self) -> list[Grant]:
        values = self.cleaned_data
        return [grant for grant in self.offered if values["allLedgers"] or values[field_of(grant)]]

    def shown_values(self) -> dict[str, str]:
        """The ledgers stand under the one name that no link has."""
        return super().shown_values() | {"": "\n".join(grant.ledger.name for grant in self.offered)}

    def is_at_stake(self, name: str) -> bool:
        return super().is_at_stake(name) if name else self.cleaned_data["allLedgers"]

    def clean(self) -> None:
        if not self.chosen:
            self.add_error("allLedgers", TICK_A_LEDGER)


class NewLinkForm(InvitingForm, PersonForm):
    """Whoever accepts it continues as this person."""

    form_id = "new-person-link"
    title = _("Give them a new link?")
    intro = _(
        "For someone who has lost their browser or their invitation. What they had stops working at once. The link gives them the same name and access again."
    )
    button = _("Make a link")

    def __init__(self, request: HttpRequest, directory: Directory, number: int) -> None:
        super().__init__(request, directory, number)
        # They are staying, so their pipelines go on unless the owner says otherwise.
        self.prepare(Ending(directory.owned.values(), self.person.grants), offers_to_end_theirs=False)
        self.to_restore = self.person.by_ledger()
        if not self.to_restore:
            self._offer_former_ledgers()

    def _offer_former_ledgers(self) -> None:
        """Those that they had until the last day are ticked."""
        self.title = _("Let them back in?")
        self.intro = _(
            "Gives you a link with which they continue under the same name, with their earlier entries."
        )
        for grant in self.person.former:
            self.to_restore.setdefault(grant.ledger_id, grant)
        for grant in self.to_restore.values():
            assert grant.ended_at and self.person.first.ended_at
            self.fields[field_of(grant)] = forms.BooleanField(
                label=f"{self.directory.labels[grant.ledger_id]} ({ACCESS[grant.can_record]})",
                initial=grant.ended_at.date() == self.person.first.ended_at.date(),
                required=False,
            )

    @property
    def chosen(self) -> list[Grant]:
        """A ledger that they can open now has no tick."""
        return [grant for grant in self.to_restore.values() if self.cleaned_data.get(field_of(grant), True)]

    def check_subject(self) -> None:
        if self.person.first.kind == Grant.Kind.RESCUE:
            raise PermissionDenied

    def clean(self) -> None:
        if not self.chosen:
            self.add_error(None, TICK_A_LEDGER)

    def save(self) -> MessageRedirect:
        self.ended, secret = self.end(), self.secret_from(self.seed)
        for grant in self.chosen:
            self.directory.writer_for(grant).invite(
                secret, grant.name, can_record=grant.can_record, invitee=grant
            )
        return self.done("")
