"""The one way in which access is ended or lowered."""

from collections.abc import Collection, Iterable

from calculator.models.grant import INVITING, Grant
from calculator.models.writers.access import AccessWriter


class Ending:
    """Finds all that hangs on some access, for a form to list, and then ends it.

    It reaches the ledgers of the `acting` grants: all of an owner's, or the one that a member leaves.
    """

    def __init__(
        self, acting: Iterable[Grant], ended: Collection[Grant], lowered: Collection[Grant] = ()
    ) -> None:
        self.writers = {grant.ledger_id: AccessWriter(grant) for grant in acting}
        self.lowered = lowered
        in_use = list(
            Grant.objects.active().filter(ledger__in=self.writers).select_related("ledger", "made_by")
        )
        members = [grant for grant in in_use if grant.kind == Grant.Kind.PERSON]
        leaving = {_seat(grant) for grant in ended if grant.kind == Grant.Kind.PERSON}
        reading = {_seat(grant) for grant in lowered}

        # A link ends for every ledger, if it would give back what is taken in one.
        invitations = [grant for grant in in_use if grant.kind in INVITING]
        links = set()
        for invitation in invitations:
            would_raise_again = invitation.can_record and _seat(invitation) in reading
            if invitation in ended or _seat(invitation) in leaving or would_raise_again:
                links.add(invitation.secret_hash)
        invitations = [invitation for invitation in invitations if invitation.secret_hash in links]

        # Someone who was sent a new link has nothing else left.
        leaving |= {_seat(grant) for grant in invitations} - {_seat(grant) for grant in members}
        losing = leaving | reading

        self.grants = [grant for grant in in_use if grant in ended or grant in invitations]
        self.offers = [member for member in members if member.has_transfer_offer and _seat(member) in losing]
        # The tokens and the link that they made as the owner. Others may rely on those, so the form asks.
        self.made: list[Grant] = []
        for grant in in_use:
            is_for_anyone = grant.kind in (Grant.Kind.TOKEN, Grant.Kind.LINK)
            if is_for_anyone and grant.made_by and _seat(grant.made_by) in losing:
                self.made.append(grant)

    def carry_out(self, *, also_made: bool = False) -> None:
        """The caller holds the ledgers' locks."""
        if also_made:
            self.grants, self.made = self.grants + self.made, []
        for member in self.offers:
            self.writers[member.ledger_id].end_offer()
        for member in self.lowered:
            self.writers[member.ledger_id].change_access(member, can_record=False)
        for grant in self.grants:
            self.writers[grant.ledger_id].revoke(grant)


def leaving(member: Grant) -> Ending:
    return Ending([member], [member])


def _seat(grant: Grant) -> tuple[object, object]:
    """One person in one ledger."""
    return grant.ledger_id, grant.person
