"""Changing a member's name, and their access to each ledger."""

from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.models import AccessWriter, Grant
from calculator.models.writers.ending import Ending
from calculator.people.directory import Directory, access_of
from calculator.people.forms.base import ACCESS_CHOICES, HAS_ENDED, PersonForm, field_of
from calculator.people.forms.ending import EndingForm
from calculator.web.fields import ChoiceField, NameField
from calculator.web.pages import Gone, MessageRedirect
from calculator.web.wording import ACCESS, grant_name, sentences

NO_ACCESS = "none"
INVITED = "invited"


class ChangePersonForm(EndingForm, PersonForm):
    form_id = "change-person"
    template = "web/form-page.html"
    title = _("Change their name or access")
    intro = _("The change holds at once, and goes into each ledger’s history.")
    edits = True

    name = NameField(
        label=_("Name"), help_text=_("To correct it. Their earlier entries take it too."), required=False
    )

    def __init__(self, request: HttpRequest, directory: Directory, number: int) -> None:
        super().__init__(request, directory, number)
        self.fields["name"].required = bool(self.person.first.name)
        held = self.person.by_ledger()
        for own in directory.owned.values():
            self.fields[field_of(own)] = _access_field(
                directory.labels[own.ledger_id], held.get(own.ledger_id)
            )
        self.fields["endTheirs"] = self.fields.pop("endTheirs")  # It goes last.
        self.fields["endTheirs"].help_text = _("This applies only where you end or lower their access.")
        self.prepare(Ending(directory.owned.values(), self.person.grants))

    def check_subject(self) -> None:
        if not self.person.grants:
            raise Gone(self.back, HAS_ENDED)
        if not self.person.memberships:
            raise Gone(self.back, _("They have not accepted their invitation yet."))

    def shown_values(self) -> dict[str, str]:
        values = {field_of(own): NO_ACCESS for own in self.directory.owned.values()}
        values |= {field_of(invitation): INVITED for invitation in self.person.invitations}
        values |= {field_of(member): access_of(member) for member in self.person.memberships}
        return values | {"name": self.person.first.name}

    def save(self) -> MessageRedirect:
        name, person = self.cleaned_data["name"], self.person.first
        assert person.workspace
        if name != person.name:  # Or another name of theirs, in another ledger, would change unasked.
            self._rename(name)
        self.ending = self._what_is_taken()
        ended = self.end()
        members = {member.ledger_id: member for member in self.person.memberships}
        for own in self.directory.owned.values():
            writer, member = AccessWriter(own), members.get(own.ledger_id)
            access = self.cleaned_data[field_of(own)]
            if member and access == "record" and not member.can_record:
                writer.change_access(member, can_record=True)
            if not member and access not in (NO_ACCESS, INVITED):
                writer.add_member(person.workspace, name, can_record=access == "record")
        return self.done(sentences([gettext("Saved “%s”.") % grant_name(person.kind, name), ended]))

    def _rename(self, name: str) -> None:
        for own in self.directory.owned.values():
            AccessWriter(own).rename(self.person.first.person, name)
        for member in self.person.memberships:
            member.name = name

    def _what_is_taken(self) -> Ending:
        ended, lowered = [], []
        for grant in self.person.by_ledger().values():
            access = self.cleaned_data[field_of(grant)]
            if grant.kind == Grant.Kind.INVITATION:
                if access != INVITED:
                    ended.append(grant)
            elif access == NO_ACCESS:
                ended.append(grant)
            elif access == "read" and grant.can_record:
                lowered.append(grant)
        ending = Ending(self.directory.owned.values(), ended, lowered)
        # An invitation also ends where they are let in to record, which takes nothing from them.
        ending.made = [made for made in ending.made if self.cleaned_data[field_of(made)] != "record"]
        return ending


def _access_field(label: str, held: Grant | None) -> ChoiceField:
    choices: list[tuple[str, object]] = [(NO_ACCESS, _("No access")), *ACCESS_CHOICES]
    help_text = ""
    if held and held.kind == Grant.Kind.INVITATION:
        choices.append((INVITED, gettext("Invited (%s)") % ACCESS[held.can_record]))
        help_text = gettext(
            "They are invited here. If you change this, their invitation ends for all of its ledgers."
        )
    elif held and held.has_transfer_offer:
        help_text = gettext(
            "You have offered them this ledger. Ending or lowering their access calls that off."
        )
    return ChoiceField(label=label, choices=choices, help_text=help_text)
