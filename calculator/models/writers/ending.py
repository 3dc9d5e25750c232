"""The one way in which access is ended or lowered."""

from collections.abc import Collection, Iterable

from calculator.models.grant import INVITING, Grant
from calculator.models.writers.access import AccessWriter

FOR_ANYONE = Grant.Kind.TOKEN, Grant.Kind.LINK


class Ending:
    """Finds all that hangs on some access, for a form to list, and then ends it.

    It reaches the ledgers of the `acting` grants: all of an owner's, or the one that a member leaves.
    """

    def __init__(
        self, acting: Iterable[Grant], ended: Collection[Grant], lowered: Collection[Grant] = ()
    ) -> None:
        self.writers = {grant.ledger_id: AccessWriter(grant) for grant in acting}
        self.lowered = lowered
        in_use = list(Grant.objects.active().filter(ledger__in=self.writers).prefetch_related("made_by"))
        invitations = _invitations_that_end(in_use, ended, lowered)
        members, losing = _seats(in_use), _seats(ended) | _seats(lowered)
        for invitation in invitations:
            if _seat(invitation) not in members:  # As after a new link, it is all that they had left.
                losing.add(_seat(invitation))

        self.grants: list[Grant] = []
        self.offers: list[Grant] = []
        # The tokens and the link that they made as the owner. Others may rely on those, so the form asks.
        self.made: list[Grant] = []
        for grant in in_use:
            grant.ledger = self.writers[grant.ledger_id].ledger
            if grant in ended or grant in invitations:
                self.grants.append(grant)
            if grant.has_transfer_offer and _seat(grant) in losing:
                self.offers.append(grant)
            if grant.kind in FOR_ANYONE and grant.made_by and _seat(grant.made_by) in losing:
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


def _invitations_that_end(
    in_use: list[Grant], ended: Collection[Grant], lowered: Collection[Grant]
) -> list[Grant]:
    """A link ends for every ledger, if it would give back what is taken in one."""
    links, gone, reading = set(), _seats(ended), _seats(lowered)
    for grant in in_use:
        would_let_back = _seat(grant) in gone
        would_raise_again = grant.can_record and _seat(grant) in reading
        if grant.kind in INVITING and (grant in ended or would_let_back or would_raise_again):
            links.add(grant.secret_hash)
    return [grant for grant in in_use if grant.kind in INVITING and grant.secret_hash in links]


def _seats(grants: Iterable[Grant]) -> set[tuple[object, object]]:
    """Of the memberships among them."""
    return {_seat(grant) for grant in grants if grant.kind == Grant.Kind.PERSON}


def _seat(grant: Grant) -> tuple[object, object]:
    """One person in one ledger."""
    return grant.ledger_id, grant.person
