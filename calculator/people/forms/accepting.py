"""Accepting an invitation to one or more ledgers."""

from functools import cached_property

from django import forms
from django.http import Http404, HttpRequest
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.refusals import Refusal
from calculator.domain.text import plain
from calculator.models import Grant, JoiningWriter
from calculator.models.grant import INVITING, lock_all
from calculator.people.forms.names import unused_name
from calculator.web.access import grants_of
from calculator.web.actions import ActionForm
from calculator.web.dates import day_name
from calculator.web.fields import NameField
from calculator.web.pages import Gone, MessageRedirect
from calculator.web.wording import name_of


class AcceptForm(ActionForm):
    form_id = "accept-invitation"
    template = "people/invitation.html"
    title = _("An invitation to a ledger")
    button = _("Accept the invitation")
    creates_workspace = True

    name = NameField(label=_("Your name"), help_text=_("The history will show it."), required=False)
    wasOwner = forms.BooleanField(
        label=_("I am the owner who lost access. The entries of “Owner” are mine."), required=False
    )

    def __init__(self, request: HttpRequest) -> None:
        # The key is in the query because logs, ours included, record paths.
        self.grants = Grant.objects.with_secret(request.GET.get("key", ""))
        self.invitations = list(self.grants.active().filter(kind__in=INVITING))
        super().__init__(request)
        if self.is_rescue:
            self.fields["name"].help_text = _(
                "If you owned or used the ledger before, give the name that you had in it: you then continue as "
                "that person. Anyone else needs a new name. A member keeps theirs."
            )
        elif self.known_name:
            self.fields["name"].widget = forms.HiddenInput()
        if not self.is_rescue or not any(map(self._has_another_unnamed_owner, self.invitations)):
            del self.fields["wasOwner"]

    def initial_values(self) -> dict[str, str]:
        workspace = self.session.workspace
        return {"name": self.known_name or (workspace.name if workspace else "")}

    def _has_another_unnamed_owner(self, invitation: Grant) -> bool:
        owner = invitation.ledger.grants.active().filter(workspace=invitation.ledger.owner_id)
        return owner.filter(name="").exclude(workspace=self.session.workspace).exists()

    @property
    def back(self) -> str:
        return reverse("ledgers")

    @property
    def is_rescue(self) -> bool:
        return any(each.kind == Grant.Kind.RESCUE for each in self.invitations)

    @cached_property
    def own_grants(self) -> list[Grant]:
        """The visitor's memberships, past or present, of the inviter's ledgers. The latest comes first."""
        if not self.session.workspace:
            return []
        owners = {each.ledger.owner_id for each in self.invitations}
        return list(self.session.workspace.grants.filter(ledger__owner__in=owners).order_by("-pk"))

    @cached_property
    def returning(self) -> list[Grant]:
        """The former memberships of whomever it brings back."""
        grants = []
        for invitation in self.invitations:
            grants += JoiningWriter(invitation).former_memberships_of(invitation.person)
        return grants

    @cached_property
    def known_name(self) -> str:
        """The one that their entries stand under; or else the one that the inviter knows them by."""
        ledgers = {each.ledger_id for each in self.invitations}
        here = [grant for grant in self.own_grants if grant.ledger_id in ledgers]
        elsewhere = [grant for grant in self.own_grants if not grant.ended_at]
        for grant in here + self.returning + elsewhere + self.invitations:
            if grant.name:
                return grant.name
        return ""

    @cached_property
    def obstacle(self) -> object:
        """Why this visitor cannot accept it. It then stays unused."""
        if not self.invitations:
            return ""
        first = self.invitations[0]
        if all(each.ledger.owner == self.session.workspace for each in self.invitations):
            return _("This is your own ledger. Send the link to your colleague; it has not been used.")
        memberships = {grant.ledger_id: grant for grant in self.own_grants if not grant.ended_at}
        # A former member may come back by a newcomer's link, but not as another former member.
        known_as = self.own_grants if self.returning else list(memberships.values())
        if known_as and _is_for_someone_else(first, known_as):
            message = gettext(
                "This invitation is for %(invited)s, and you are already here as %(member)s. It has not been used: pass it on."
            )
            return message % {"invited": first.name or _("Former owner"), "member": name_of(known_as[0])}
        if not self.is_rescue and all(
            _gives_nothing(each, memberships.get(each.ledger_id)) for each in self.invitations
        ):
            return _("You already have this access. The invitation has not been used.")
        return ""

    @property
    def why_it_has_ended(self) -> str:
        """Empty while it can be accepted, also by a first save whose answer was lost."""
        grant = self.grants.filter(kind__in=[Grant.Kind.PERSON, *INVITING]).first()
        if self.invitations or not grant or grants_of(self.request).filter(pk=grant.pk).exists():
            return ""
        if grant.lapses_at:
            message = gettext("This invitation expired on %s. Ask whoever sent it for a new one.")
            return message % day_name(grant.lapses_at.astimezone(grant.ledger.zone))
        if grant.workspace and self.session.has_just_made(grant.workspace):
            return ""
        return gettext(
            "This invitation has been used. If that was you and you cannot open the ledger, ask for a new link."
        )

    def check_subject(self) -> None:
        if self.invitations:
            return
        accepted = self.grants.people().first()
        if not accepted:
            raise Http404
        self.session.claim()  # After a lost answer, this finds the connection that accepted it.
        raise Gone(
            self._address_of(list(self.grants.people())), _("You have already accepted this invitation.")
        )

    def refuse(self, refusal: Refusal) -> None:
        self.fields["name"].widget = forms.TextInput()
        super().refuse(refusal)

    def save(self) -> MessageRedirect:
        person, invitations = self.session.claim().workspace, lock_all(self.invitations)
        if not invitations:
            raise Http404
        name, stand_in = self.cleaned_data["name"] or self.known_name, _stand_in_name(invitations)
        is_rescue, was_owner = self.is_rescue, self.cleaned_data.get("wasOwner", False)
        if name != self.known_name and not person.name:
            person.choose_name(name)
        for invitation in invitations:
            if is_rescue:
                JoiningWriter(invitation).accept_rescue(person, name, stand_in, was_owner=was_owner)
            else:
                JoiningWriter(invitation).accept_invitation(person, name, stand_in)

        message = (
            _("This ledger is now in your list.")
            if len(invitations) == 1
            else _("These ledgers are now in your list.")
        )
        if is_rescue:
            message = _(
                "You are now the owner. Tokens and links of the former owner still work, until you revoke them under People."
            )
        return MessageRedirect(self._address_of(invitations), message)

    def _address_of(self, grants: list[Grant]) -> str:
        return reverse("ledger", args=[grants[0].ledger_id]) if len(grants) == 1 else self.back


def _is_for_someone_else(invitation: Grant, own_grants: list[Grant]) -> bool:
    if not invitation.name and not invitation.meant_for_id:
        return False
    return not any(
        grant.person == invitation.person or plain(grant.name) == plain(invitation.name)
        for grant in own_grants
    )


def _gives_nothing(invitation: Grant, membership: Grant | None) -> bool:
    return membership is not None and membership.can_record >= invitation.can_record


def _stand_in_name(invitations: list[Grant]) -> str:
    """For someone who gives none."""
    ledgers = [each.ledger_id for each in invitations]
    return unused_name(
        gettext("Colleague"), set(Grant.objects.filter(ledger__in=ledgers).values_list("name", flat=True))
    )
