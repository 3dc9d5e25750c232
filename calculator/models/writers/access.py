"""Giving access to a ledger, and what people are called in it. See also `ending` and `joining`."""

from typing import Any

from django.utils import timezone

from calculator.domain import limits
from calculator.domain.periods import Period
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.text import plain
from calculator.models import keys
from calculator.models.grant import Grant
from calculator.models.history import Change
from calculator.models.workspace import Workspace
from calculator.models.writers.base import LedgerWriter

RESERVED_NAMES = "owner", "所有者", "former owner", "元の所有者"  # What an owner without a name is called.


class AccessWriter(LedgerWriter):
    def grant(
        self,
        kind: Grant.Kind,
        secret: str,
        name: str = "",
        *,
        can_record: bool = False,
        period: Period | None = None,
    ) -> bool:
        """A token or the link. True if it has replaced the one of the same kind and name."""
        replaced = list(self.ledger.grants.active().filter(kind=kind, name=name))
        if not self.ledger.grants.filter(kind=kind, name=name).exists():  # A pipeline keeps its name.
            self._check_name(name)
        for earlier in replaced:
            self.revoke(earlier)
        scope = {"first_day": period.start, "last_day": period.end} if period else {}
        self._create(kind, name, can_record, secret_hash=keys.digest(secret), **scope)
        self._log(Change.GRANTED, kind=kind, name=name, can_record=can_record, replaces=bool(replaced))
        return bool(replaced)

    def invite(self, secret: str, name: str, *, can_record: bool, invitee: Grant | None = None) -> None:
        """`invitee` is any grant of the person that it is for. A newcomer has none."""
        person = meant_for = None
        if invitee:
            person, meant_for = invitee.person, invitee.workspace_id or invitee.meant_for_id
        if any(not grant.ended_at for grant in self.memberships_of(person)):
            raise Refusal(Cause.NAME_TAKEN, name=name, ledger=self.ledger.name)
        self._check_name(name, person)
        kind = Grant.Kind.INVITATION
        self._create(kind, name, can_record, secret_hash=keys.digest(secret), meant_for_id=meant_for)
        self._log(Change.GRANTED, kind=kind, name=name, can_record=can_record)

    def add_member(self, person: Workspace, name: str, *, can_record: bool) -> None:
        """A member of another of this owner's ledgers. One who was here before has the name that they had."""
        earlier = self.memberships_of(person.pk)
        if earlier:
            name = earlier[-1].name
        self._check_name(name, person.pk)
        self._create(Grant.Kind.PERSON, name, can_record, workspace=person)
        person.deletion_notices.filter(ledger_id=self.ledger.pk).delete()
        self._log(Change.GRANTED, kind=Grant.Kind.PERSON, name=name, can_record=can_record)

    def change_access(self, member: Grant, *, can_record: bool) -> None:
        self.ledger.grants.filter(pk=member.pk).update(can_record=can_record)
        self._log(Change.ACCESS_CHANGED, name=member.name, can_record=can_record)

    def rename(self, person: object, name: str) -> None:
        """Their earlier entries and their invitation take the name too."""
        misnamed = [grant for grant in self._people() if grant.person == person and grant.name != name]
        if not misnamed:
            return
        self._check_name(name, person)
        self.ledger.grants.filter(pk__in=[grant.pk for grant in misnamed]).update(name=name)
        self._log(Change.RENAMED, former=misnamed[-1].name, name=name)

    def revoke(self, grant: Grant) -> None:
        """This grant alone. `Ending` finds what hangs on a person's."""
        grant.end()
        if grant == self.by:
            self._log(Change.LEFT)
        else:
            self._log(Change.REVOKED, kind=grant.kind, name=grant.name)

    def offer(self, successor: Grant) -> None:
        self.ledger.grants.update(has_transfer_offer=False)
        self.ledger.grants.filter(pk=successor.pk).update(has_transfer_offer=True)
        self._log(Change.OFFERED, name=successor.name)

    def end_offer(self) -> None:
        if self.ledger.grants.filter(has_transfer_offer=True).update(has_transfer_offer=False):
            self._log(Change.OFFER_ENDED)

    def memberships_of(self, person: object) -> list[Grant]:
        """In this ledger, ended ones too, the latest last."""
        if not person:
            return []
        return [grant for grant in self.ledger.grants.people() if grant.person == person]

    def _people(self) -> list[Grant]:
        """Members, former members and those who are invited."""
        grants = self.ledger.grants
        return list(grants.people() | grants.active().filter(kind=Grant.Kind.INVITATION))

    def _create(self, kind: Grant.Kind, name: str, can_record: bool, **columns: Any) -> None:
        if self.ledger.grants.active().count() >= limits.GRANTS:
            raise Refusal(Cause.TOO_MANY_GRANTS, limit=limits.GRANTS)
        self.ledger.grants.create(
            kind=kind, name=name, can_record=can_record, made_by=self.by, made_at=timezone.now(), **columns
        )

    def _check_name(self, name: str, person: object = None) -> None:
        """In one ledger a name means one person or token, past ones included."""
        if not name:
            return
        tokens = self.ledger.grants.filter(kind=Grant.Kind.TOKEN).order_by()
        taken = [*RESERVED_NAMES, *tokens.values_list("name", flat=True).distinct()]
        taken += [grant.name for grant in self._people() if grant.person != person]
        if plain(name) in map(plain, taken):
            raise Refusal(Cause.NAME_TAKEN, name=name, ledger=self.ledger.name)
