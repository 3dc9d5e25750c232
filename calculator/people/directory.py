"""Everyone who can use any of an owner's ledgers, or once could."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from django.http import Http404

from calculator.domain.text import fold, plain
from calculator.models import AccessWriter, Grant
from calculator.models.grant import INVITING, Role
from calculator.web.ledger_labels import ledger_labels


@dataclass
class Person:
    """Their grants, in all of the owner's ledgers."""

    memberships: list[Grant] = field(default_factory=list)
    invitations: list[Grant] = field(default_factory=list)
    former: list[Grant] = field(default_factory=list)  # Memberships that have ended, the latest first.

    @property
    def grants(self) -> list[Grant]:
        """Those that work."""
        return self.memberships + self.invitations

    @property
    def first(self) -> Grant:
        """Its id stands for the person in addresses."""
        return (self.grants or self.former)[0]

    @property
    def used_at(self) -> datetime | None:
        return max(filter(None, (grant.used_at for grant in self.memberships)), default=None)

    def by_ledger(self) -> dict[object, Grant]:
        """For each ledger that they can open, their membership or else their invitation."""
        return {grant.ledger_id: grant for grant in self.invitations + self.memberships}


class Directory:
    def __init__(self, owned: list[Grant]) -> None:
        """`owned` are the owner's own grants."""
        self.owned = {grant.ledger_id: grant for grant in owned}
        self.labels = ledger_labels(grant.ledger for grant in owned)
        self.tokens_and_links: list[Grant] = []
        by_person: defaultdict[object, Person] = defaultdict(Person)
        grants = Grant.objects.filter(ledger__in=self.owned)
        for grant in grants.active().order_by("ledger__name", "pk"):
            grant.ledger = self.owned[grant.ledger_id].ledger  # The one copy, which writers keep up to date.
            if grant.kind in INVITING:
                by_person[grant.person].invitations.append(grant)
            elif grant.kind != Grant.Kind.PERSON:
                self.tokens_and_links.append(grant)
            elif grant.role is not Role.OWNER:
                by_person[grant.person].memberships.append(grant)
        for grant in grants.people().exclude(ended_at=None).order_by("-ended_at"):
            grant.ledger = self.owned[grant.ledger_id].ledger
            if grant.person and grant.role is not Role.OWNER:
                by_person[grant.person].former.append(grant)
        self.by_person = dict(by_person)
        everyone = sorted(by_person.values(), key=lambda each: (not each.memberships, fold(each.first.name)))
        self.people = [person for person in everyone if person.grants]
        self.former_members = [person for person in everyone if not person.grants]

    def find(self, number: int) -> Person | None:
        """By any grant that they have had, as a page may outlive the one that it named."""
        named = Grant.objects.filter(pk=number, ledger__in=self.owned).first()
        if not named:
            raise Http404
        return self.by_person.get(named.person)

    def called(self, name: str) -> Person | None:
        """The member or invited person whom the owner means by this name, unless several have it."""
        namesakes = []
        for person in self.people:
            if name and any(plain(grant.name) == plain(name) for grant in person.grants):
                namesakes.append(person)
        return namesakes[0] if len(namesakes) == 1 else None

    def writer_for(self, grant: Grant) -> AccessWriter:
        return AccessWriter(self.owned[grant.ledger_id])


def access_of(grant: Grant) -> str:
    return "record" if grant.can_record else "read"
