"""Every change to who may use a ledger, and to what they are called in it."""

from typing import Any

from django.utils import timezone

from calculator.domain import limits
from calculator.domain.periods import Period
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.text import plain
from calculator.models import keys
from calculator.models.grant import Grant
from calculator.models.history import Change
from calculator.models.ledger import Ledger
from calculator.models.workspace import Workspace
from calculator.models.writers.base import LedgerWriter

RESERVED_NAMES = "owner", "所有者"  # What an owner without a name is called.


class AccessWriter(LedgerWriter):
    def grant(
        self,
        kind: Grant.Kind,
        secret: str,
        name: str = "",
        *,
        can_record: bool = False,
        period: Period | None = None,
    ) -> None:
        """A token, link or invitation. It replaces the one of the same kind and name, and else needs a new name."""
        namesakes = list(self.ledger.grants.active().filter(kind=kind, name=name))
        if kind is Grant.Kind.INVITATION and not name:
            namesakes = []  # Each may be for someone else.
        if name and not namesakes:
            self._check_name(name, kind)
        for namesake in namesakes:
            self.revoke(namesake)
        scope = {"first_day": period.start, "last_day": period.end} if period else {}
        self._create(kind, name, can_record, secret_hash=keys.digest(secret), **scope)
        self._log(Change.GRANTED, kind=kind, name=name, can_record=can_record, replaces=bool(namesakes))

    def add_member(self, person: Workspace, name: str, *, can_record: bool) -> None:
        """Someone who has accepted an invitation to another of this owner's ledgers."""
        self._check_name(name, Grant.Kind.PERSON, person)
        self._create(Grant.Kind.PERSON, name, can_record, workspace=person)
        self._log(Change.GRANTED, kind=Grant.Kind.PERSON, name=name, can_record=can_record)

    def change_access(self, member: Grant, *, can_record: bool) -> None:
        if member.can_record != can_record:
            member.can_record = can_record
            member.save()
            self._end_invitations_for(member)  # One of them might raise it again.
            self._log(Change.ACCESS_CHANGED, name=member.name, can_record=can_record)

    def rename(self, member: Grant, name: str) -> None:
        """Their earlier entries take the corrected name too."""
        if member.name == name:
            return
        self._check_name(name, Grant.Kind.PERSON, member.workspace)
        former, member.name = member.name, name
        self.ledger.grants.filter(workspace=member.workspace).update(name=name)
        if former:
            self._log(Change.RENAMED, former=former, name=name)
        elif member.workspace:
            member.workspace.take_first_name(name)

    def revoke(self, grant: Grant) -> None:
        _end(grant)
        self._log(Change.REVOKED, kind=grant.kind, name=grant.name)
        if grant.kind == Grant.Kind.PERSON:
            self._end_invitations_for(grant)

    def made_by(self, member: Grant) -> list[Grant]:
        """The tokens and the link that they made while they were the owner."""
        theirs = self.ledger.grants.filter(workspace=member.workspace_id).values("pk")
        return list(
            self.ledger.grants.active().filter(
                made_by__in=theirs, kind__in=[Grant.Kind.TOKEN, Grant.Kind.LINK]
            )
        )

    def invite_again(self, member: Grant, secret: str) -> None:
        """For someone who has lost their browser. That loses its access at once."""
        self.revoke(member)
        self._create(Grant.Kind.INVITATION, member.name, member.can_record, secret_hash=keys.digest(secret))
        self._log(Change.GRANTED, kind=Grant.Kind.INVITATION, name=member.name, can_record=member.can_record)

    def accept_invitation(self, person: Workspace, name: str) -> None:
        """A member keeps their name, and at least their access."""
        invitation, invited_as, is_rescue = self.by, self.by.name, self.by.kind == Grant.Kind.RESCUE
        member = self.ledger.grants.active().filter(workspace=person).first()
        if member:
            member.can_record |= invitation.can_record
            member.secret_hash = invitation.secret_hash
            member.save()
            _end(invitation)
            self.by = member
        else:
            invitation.former_grants().update(workspace=person)
            self._check_name(name, Grant.Kind.PERSON, person)
            invitation.kind, invitation.workspace, invitation.name = Grant.Kind.PERSON, person, name
            invitation.save()
            person.take_first_name(name)

        if is_rescue:
            self._rescue()
        else:
            other_name = invited_as if invited_as != self.by.name else ""
            self._log(Change.JOINED, can_record=self.by.can_record, invited_as=other_name)

    def leave(self) -> None:
        _end(self.by)
        self._log(Change.LEFT)

    def offer(self, successor: Grant) -> None:
        self.ledger.grants.update(has_transfer_offer=False)
        self.ledger.grants.filter(pk=successor.pk).update(has_transfer_offer=True)
        self._log(Change.OFFERED, name=successor.name)

    def end_offer(self) -> None:
        if self.ledger.grants.filter(has_transfer_offer=True).update(has_transfer_offer=False):
            self._log(Change.OFFER_ENDED)

    def take_over(self) -> None:
        """The former owner stays, as a member who can record."""
        self._become_owner(Change.HANDED_OVER)

    @classmethod
    def offer_rescue(cls, ledger: Ledger, secret: str) -> None:
        """For the operator, who holds the ledger's lock. An earlier link of the operator's ends."""
        for earlier in ledger.grants.active().filter(kind=Grant.Kind.RESCUE):
            _end(earlier)
        link = ledger.grants.create(
            kind=Grant.Kind.RESCUE, can_record=True, secret_hash=keys.digest(secret), made_at=timezone.now()
        )
        cls(link)._log(Change.RESCUE_OFFERED)

    def _rescue(self) -> None:
        former = self.ledger.grants.active().get(workspace=self.ledger.owner_id)
        former.name = former.name or "Former owner"  # Or their entries would pass for the new owner's.
        _end(former)
        self.ledger.grants.update(has_transfer_offer=False)
        self._become_owner(Change.RESCUED)

    def _become_owner(self, change: Change) -> None:
        """The former owner's unused invitations end."""
        assert self.by.workspace
        self.by.workspace.check_room_for_a_ledger()
        self.ledger.owner = self.by.workspace
        self.by.has_transfer_offer, self.by.can_record = False, True
        self.by.save()
        self._log(change)
        for invitation in self.ledger.grants.active().filter(kind=Grant.Kind.INVITATION):
            self.revoke(invitation)

    def _create(self, kind: Grant.Kind, name: str, can_record: bool, **columns: Any) -> None:
        if self.ledger.grants.active().count() >= limits.GRANTS:
            raise Refusal(Cause.TOO_MANY_GRANTS, limit=limits.GRANTS)
        self.ledger.grants.create(
            kind=kind, name=name, can_record=can_record, made_by=self.by, made_at=timezone.now(), **columns
        )

    def _end_invitations_for(self, member: Grant) -> None:
        for invitation in self.ledger.grants.active().filter(kind=Grant.Kind.INVITATION):
            if invitation.name and plain(invitation.name) == plain(member.name):
                self.revoke(invitation)

    def _check_name(self, name: str, kind: Grant.Kind, person: Workspace | None = None) -> None:
        """In one ledger a name means one person or token, past ones included."""
        others = self.ledger.grants.filter(kind__in=[Grant.Kind.PERSON, Grant.Kind.TOKEN])
        if person:
            others = others.exclude(workspace=person)
        if kind is Grant.Kind.TOKEN:
            others = others.exclude(kind=kind, name=name)  # The same pipeline, with a new token.
        invited = self.ledger.grants.active().filter(kind=Grant.Kind.INVITATION).exclude(pk=self.by.pk)
        taken = (others | invited).order_by().values_list("name", flat=True).distinct()
        if plain(name) in (*RESERVED_NAMES, *map(plain, taken)):
            raise Refusal(Cause.NAME_TAKEN, name=name, ledger=self.ledger.name)


def _end(grant: Grant) -> None:
    grant.ended_at, grant.secret_hash, grant.has_transfer_offer = timezone.now(), None, False
    grant.save()
