"""The forms of the People page. Each may change several ledgers at once."""

from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.text import plain
from calculator.models import AccessWriter, Grant
from calculator.models.grant import lock_all
from calculator.people.directory import Directory, access_of
from calculator.people.forms.sharing import (
    ACCESS_CHOICES,
    access_field,
    offer_to_end,
    own_name_field,
    take_name,
)
from calculator.people.secrets import SecretForm
from calculator.web.access import grants_of
from calculator.web.actions import ActionForm
from calculator.web.fields import ChoiceField, NameField
from calculator.web.pages import Gone, MessageRedirect, absolute_url
from calculator.web.wording import grant_name, listed

NO_ACCESS = "none"


class DirectoryForm(ActionForm):
    def __init__(self, request: HttpRequest, directory: Directory, **options: Any) -> None:
        self.directory = directory
        super().__init__(request, **options)

    @property
    def back(self) -> str:
        return reverse("people")


class InvitingForm(SecretForm, DirectoryForm):
    secret_template = "people/new-invitation.html"

    def find(self, secret: str) -> Grant | None:
        return Grant.objects.opened_by(Grant.Kind.INVITATION, secret)

    def as_shown(self, secret: str) -> str:
        return absolute_url(self.request, f"{reverse('accept-invitation')}?key={secret}")


class InvitePersonForm(InvitingForm):
    form_id = "invite-person"
    title = _("Invite a colleague to several ledgers")
    intro = _("Gives you a link to send to one colleague. It works once, within seven days.")
    button = _("Invite a colleague")
    shown_labels = {"ledgers": _("Ledgers")}

    ownName = own_name_field()
    name = NameField(
        label=_("Name of the colleague"),
        help_text=_("The history will show it. Left empty, it is theirs to give."),
        required=False,
    )
    access = access_field("read")
    allLedgers = forms.BooleanField(label=_("All of these ledgers"), required=False)

    def __init__(self, request: HttpRequest, directory: Directory) -> None:
        super().__init__(request, directory)
        if all(grant.name for grant in directory.owned.values()):
            del self.fields["ownName"]
        for grant in directory.owned.values():
            self.fields[_field_of(grant)] = forms.BooleanField(label=grant.ledger.name, required=False)

    @property
    def chosen(self) -> list[Grant]:
        values = self.cleaned_data
        return [
            grant
            for grant in self.directory.owned.values()
            if values["allLedgers"] or values[_field_of(grant)]
        ]

    def shown_values(self) -> dict[str, str]:
        return {"ledgers": "\n".join(grant.ledger.name for grant in self.directory.owned.values())}

    def is_at_stake(self, name: str) -> bool:
        return bool(self.cleaned_data["allLedgers"])

    def clean(self) -> None:
        if not self.chosen:
            self.add_error("allLedgers", _("Tick at least one ledger."))

    def save(self) -> MessageRedirect:
        take_name(self, "ownName", *self.directory.owned.values())
        values, secret = self.cleaned_data, self.secret_from(self.seed)
        for grant in self.chosen:
            AccessWriter(grant).grant(
                Grant.Kind.INVITATION, secret, values["name"], can_record=values["access"] == "record"
            )
        return self.done("")


class PersonForm(DirectoryForm):
    shown_labels = {"access": _("Access")}

    def __init__(self, request: HttpRequest, directory: Directory, number: int) -> None:
        person = directory.find(number)
        if not person:
            raise Gone(reverse("people"), _("That access has ended."))
        self.person, self.subject = person, grant_name(person.first.kind, person.first.name)
        super().__init__(request, directory)

    def shown_values(self) -> dict[str, str]:
        return {"access": self.person.access}


class ChangePersonForm(PersonForm):
    form_id = "change-person"
    title = _("Change their name or access")
    intro = _("The change holds at once, and goes into each ledger’s history.")
    edits = True

    name = NameField(label=_("Name"), help_text=_("To correct it. Their earlier entries take it too."))

    def __init__(self, request: HttpRequest, directory: Directory, number: int) -> None:
        super().__init__(request, directory, number)
        choices = [(NO_ACCESS, _("No access")), *ACCESS_CHOICES]
        for grant in directory.owned.values():
            self.fields[_field_of(grant)] = ChoiceField(label=grant.ledger.name, choices=choices)

    def check_subject(self) -> None:
        if self.person.is_invited:
            raise Gone(self.back, _("They have not accepted their invitation yet."))

    def shown_values(self) -> dict[str, str]:
        values = {_field_of(grant): NO_ACCESS for grant in self.directory.owned.values()}
        members = Grant.objects.active().filter(
            workspace=self.person.first.workspace_id, ledger__in=self.directory.owned
        )
        for member in members.people():
            values |= {"name": member.name, _field_of(member): access_of(member)}
        return values

    def save(self) -> MessageRedirect:
        name, workspace = self.cleaned_data["name"], self.person.first.workspace
        assert workspace
        members = {grant.ledger_id: grant for grant in self.person.grants}
        for own in self.directory.owned.values():
            writer, member, access = (
                AccessWriter(own),
                members.get(own.ledger_id),
                self.cleaned_data[_field_of(own)],
            )
            if member and access == NO_ACCESS:
                writer.revoke(member)
            elif member:
                writer.rename(member, name)
                writer.change_access(member, can_record=access == "record")
            elif access != NO_ACCESS:
                writer.add_member(workspace, name, can_record=access == "record")
        return self.done(gettext("Saved “%s”.") % name)


class NewLinkForm(InvitingForm, PersonForm):
    form_id = "new-person-link"
    title = _("Give them a new link?")
    intro = _(
        "For someone who has lost their browser or their invitation. What they had stops working at once. The link gives them the same name and access again."
    )
    button = _("Make a link")

    def check_subject(self) -> None:
        if self.person.first.kind == Grant.Kind.RESCUE:
            raise PermissionDenied

    def save(self) -> MessageRedirect:
        for grant in self.person.grants:
            self.directory.writer_for(grant).invite_again(grant, self.secret_from(self.seed))
        return self.done("")


class RemovePersonForm(PersonForm):
    form_id = "remove-person"
    title = _("Remove them from all your ledgers?")
    intro = _("It ends at once, with any invitation of theirs. What they recorded stays, under their name.")
    button = _("End the access")
    is_dangerous = True

    endTheirs = forms.BooleanField(required=False, initial=True)

    def __init__(self, request: HttpRequest, directory: Directory, number: int) -> None:
        super().__init__(request, directory, number)
        self.about = listed(grant.ledger.name for grant in self.person.grants)
        self.theirs: list[Grant] = []
        if not self.person.is_invited:
            for own in directory.owned.values():
                self.theirs += AccessWriter(own).made_by(self.person.first)
        offer_to_end(self, self.theirs)

    def save(self) -> MessageRedirect:
        name = plain(self.person.first.name)
        ending = list(self.person.grants)
        for other in self.directory.people:  # Also to ledgers that they had not joined yet.
            if name and other.is_invited and other != self.person and plain(other.first.name) == name:
                ending = other.grants + ending
        if self.cleaned_data.get("endTheirs"):
            ending += self.theirs
        for grant in ending:
            self.directory.writer_for(grant).revoke(grant)
        return self.done(_("That access has ended."))


class OwnNameForm(ActionForm):
    form_id = "own-name"
    title = _("Your name")
    intro = _("It stands beside your entries, earlier ones too, in every ledger that you use.")
    edits = True

    name = NameField(label=_("Your name"))

    @property
    def back(self) -> str:
        return reverse("ledgers")

    def check_subject(self) -> None:
        if not grants_of(self.request).exists():
            raise Gone(self.back, _("You need a name only once you use a ledger."))

    def shown_values(self) -> dict[str, str]:
        return {"name": self.session.workspace.name if self.session.workspace else ""}

    def save(self) -> MessageRedirect:
        take_name(self, "name", *lock_all(grants_of(self.request)))
        return self.done(gettext("Saved “%s”.") % self.cleaned_data["name"])


def _field_of(grant: Grant) -> str:
    return f"ledger-{grant.ledger_id}"
