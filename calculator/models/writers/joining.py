"""Becoming a member of a ledger, or its owner."""

from uuid import UUID

from django.utils import timezone

from calculator.domain.text import plain
from calculator.models import keys
from calculator.models.grant import Grant
from calculator.models.history import Change
from calculator.models.ledger import Ledger
from calculator.models.workspace import Workspace
from calculator.models.writers.access import AccessWriter


class JoiningWriter(AccessWriter):
    """It acts by the invitation that is accepted, or by the member who takes over."""

    def accept_invitation(self, person: Workspace, name: str, stand_in: str) -> None:
        """Someone who was here before keeps their name. A newcomer who gives none gets the `stand_in`."""
        invited_as, invitee = self.by.name, self.by.person
        self._join(person, self.former_memberships_of(invitee), name, stand_in)
        self._continue_as(invitee, person)
        other_name = invited_as if invited_as != self.by.name else ""
        self._log(Change.JOINED, can_record=self.by.can_record, invited_as=other_name)

    def accept_rescue(self, person: Workspace, name: str, stand_in: str, *, was_owner: bool) -> None:
        """The form says that the name of the owner, or of a former member, means that person."""
        if self.ledger.owner == person:
            self.by.end()
            return
        owner = self.ledger.grants.active().get(workspace=self.ledger.owner_id)
        owner.end()
        assert owner.workspace
        owner.workspace.deletion_notices.create(
            ledger_id=self.ledger.pk, name=self.ledger.name, deleted_at=timezone.now(), has_new_owner=True
        )
        returning = []
        if was_owner and not owner.name:
            returning = self.former_memberships_of(owner.person)
        for namesake in self.ledger.grants.people():
            if name and not returning and plain(namesake.name) == plain(name):
                returning = self.former_memberships_of(namesake.person)
        self._join(person, returning, name, stand_in)
        is_the_same = self.ledger.grants.filter(pk=owner.pk, workspace=person).exists()
        self._become_owner(Change.RETURNED if is_the_same else Change.RESCUED)

    def take_over(self) -> None:
        """The former owner stays, as a member who can record."""
        self._become_owner(Change.HANDED_OVER)

    @classmethod
    def offer_rescue(cls, ledger: Ledger, secret: str) -> None:
        """For the operator, who holds the ledger's lock. An earlier link of the operator's no longer opens it."""
        for earlier in ledger.grants.active().filter(kind=Grant.Kind.RESCUE):
            earlier.end()
        link = ledger.grants.create(
            kind=Grant.Kind.RESCUE, can_record=True, secret_hash=keys.digest(secret), made_at=timezone.now()
        )
        cls(link)._log(Change.RESCUE_OFFERED)

    def former_memberships_of(self, person: object) -> list[Grant]:
        """None of someone who is still a member, as nobody else can continue as them."""
        memberships = self.memberships_of(person)
        return memberships if all(grant.ended_at for grant in memberships) else []

    def _join(self, person: Workspace, returning: list[Grant], name: str, stand_in: str) -> None:
        """`returning` are the ended grants of whomever the person continues as, if they were not here before."""
        invitation, own = self.by, self.memberships_of(person.pk)
        invitation.meant_for = person
        invitation.save()
        person.deletion_notices.filter(ledger_id=self.ledger.pk).delete()
        for member in own:
            if not member.ended_at:  # They keep their name, and at least their access.
                member.can_record |= invitation.can_record
                member.secret_hash = invitation.secret_hash
                member.save()
                invitation.end()
                self.by = member
                return

        earlier = own or returning
        self.ledger.grants.filter(pk__in=[grant.pk for grant in earlier]).update(workspace=person)
        invitation.name = earlier[-1].name if earlier else name or stand_in
        if not earlier:
            self._check_name(invitation.name, person.pk)
        invitation.kind, invitation.workspace, invitation.meant_for = Grant.Kind.PERSON, person, None
        invitation.save()
        if name and not invitation.name:  # They had none as the owner.
            self.rename(person.pk, name)
            invitation.name = name

    def _continue_as(self, invitee: object, person: Workspace) -> None:
        """In the owner's other ledgers too, so that ending this person's access finds all that is theirs."""
        grants = Grant.objects.filter(ledger__owner=self.ledger.owner_id)
        if isinstance(invitee, UUID):  # They have saved work, which may be in a browser that they lost.
            memberships = grants.filter(workspace=invitee)
            if memberships.active().exists():
                return
            memberships.exclude(ledger__in=person.grants.values("ledger")).update(workspace=person)
        invitations = grants.filter(kind=Grant.Kind.INVITATION)
        theirs = [invitation.pk for invitation in invitations if invitation.person == invitee]
        Grant.objects.filter(pk__in=theirs).update(meant_for=person)

    def _become_owner(self, change: Change) -> None:
        """Invitations from before no longer open this ledger."""
        assert self.by.workspace
        self.by.workspace.check_room_for_a_ledger()
        self.ledger.owner = self.by.workspace
        self.ledger.grants.update(has_transfer_offer=False)
        self.ledger.grants.filter(pk=self.by.pk).update(can_record=True)
        self._log(change)
        for invitation in self.ledger.grants.active().filter(kind=Grant.Kind.INVITATION):
            self.revoke(invitation)
