"""Every change to who may use a ledger."""

from django.utils import timezone

from calculator.domain import limits
from calculator.domain.refusals import Cause, Refusal
from calculator.models import keys
from calculator.models.grant import Grant
from calculator.models.history import Change
from calculator.models.workspace import Workspace
from calculator.models.writers.base import LedgerWriter


class AccessWriter(LedgerWriter):
    def grant(self, kind: Grant.Kind, secret: str, name: str = "", *, can_record: bool = False) -> Grant:
        """A token, link or invitation. It replaces the one of the same kind and name."""
        active = self.ledger.grants.active()
        for namesake in active.filter(kind=kind, name=name):
            self.revoke(namesake)
        if active.count() >= limits.GRANTS:
            raise Refusal(Cause.TOO_MANY_GRANTS, limit=limits.GRANTS)
        grant = self.ledger.grants.create(
            kind=kind,
            name=name,
            can_record=can_record,
            secret_hash=keys.digest(secret),
            made_at=timezone.now(),
        )
        self._log(Change.GRANTED, kind=kind, name=name, can_record=can_record)
        return grant

    def revoke(self, grant: Grant) -> None:
        _end(grant)
        self._log(Change.REVOKED, kind=grant.kind, name=grant.name)

    def accept_invitation(self, person: Workspace) -> None:
        """A member who is invited again takes the new name and access."""
        for earlier in self.ledger.grants.active().filter(workspace=person):
            _end(earlier)
        self.by.kind, self.by.workspace = Grant.Kind.PERSON, person
        self.by.save()
        self._log(Change.JOINED, can_record=self.by.can_record)

    def leave(self) -> None:
        _end(self.by)
        self._log(Change.LEFT)

    def offer(self, successor: Grant, own_name: str) -> None:
        """A first owner needs a name now, or their entries would pass for the next owner's."""
        self.ledger.grants.update(has_transfer_offer=False)
        self.ledger.grants.filter(pk=successor.pk).update(has_transfer_offer=True)
        self.ledger.grants.filter(pk=self.by.pk, name="").update(name=own_name)
        self._log(Change.OFFERED, name=successor.name)

    def end_offer(self) -> None:
        if self.ledger.grants.filter(has_transfer_offer=True).update(has_transfer_offer=False):
            self._log(Change.OFFER_ENDED)

    def take_over(self) -> None:
        """The former owner stays, as a member who can record. Their unused invitations end."""
        assert self.by.workspace
        self.by.workspace.check_room_for_a_ledger()
        self.ledger.owner = self.by.workspace
        self.by.has_transfer_offer, self.by.can_record = False, True
        self.by.save()
        self._log(Change.HANDED_OVER)
        for invitation in self.ledger.grants.active().filter(kind=Grant.Kind.INVITATION):
            self.revoke(invitation)


def _end(grant: Grant) -> None:
    grant.ended_at, grant.secret_hash, grant.has_transfer_offer = timezone.now(), None, False
    grant.save()
