"""Everyone who can use any of an owner's ledgers."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.http import Http404

from calculator.domain.text import fold
from calculator.models import AccessWriter, Grant
from calculator.models.grant import INVITING, Role


@dataclass(frozen=True)
class Person:
    """A member, or someone who is invited, with a grant for each ledger."""

    grants: list[Grant]

    @property
    def first(self) -> Grant:
        """Its id stands for the person in addresses."""
        return self.grants[0]

    @property
    def is_invited(self) -> bool:
        return self.first.kind in INVITING

    @property
    def used_at(self) -> datetime | None:
        return max(filter(None, (grant.used_at for grant in self.grants)), default=None)

    @property
    def access(self) -> str:
        """The same in every language."""
        return "\n".join(f"{grant.ledger.name}: {access_of(grant)}" for grant in self.grants)


class Directory:
    def __init__(self, owned: list[Grant]) -> None:
        """`owned` are the owner's own grants."""
        self.owned = {grant.ledger_id: grant for grant in owned}
        self.tokens_and_links: list[Grant] = []
        by_person: defaultdict[object, list[Grant]] = defaultdict(list)
        for grant in Grant.objects.active().filter(ledger__in=self.owned).order_by("ledger__name", "pk"):
            grant.ledger = self.owned[grant.ledger_id].ledger  # The one copy, which writers keep up to date.
            if grant.kind in (Grant.Kind.TOKEN, Grant.Kind.LINK):
                self.tokens_and_links.append(grant)
            elif grant.role is not Role.OWNER:
                by_person[grant.workspace_id or grant.secret_hash].append(grant)
        self.people = sorted(
            map(Person, by_person.values()), key=lambda person: (person.is_invited, fold(person.first.name))
        )

    def find(self, number: int) -> Person | None:
        """By any grant that they have had, as a page may outlive the one that it named. None if they have gone."""
        named = Grant.objects.filter(pk=number, ledger__in=self.owned).first()
        if not named:
            raise Http404
        for person in self.people:
            if named in person.grants or (
                named.workspace_id and named.workspace_id == person.first.workspace_id
            ):
                return person
        for person in self.people:  # They may have been given a new link.
            if named.name and person.is_invited and person.first.name == named.name:
                return person
        return None

    def writer_for(self, grant: Grant) -> AccessWriter:
        return AccessWriter(self.owned[grant.ledger_id])


def access_of(grant: Grant) -> str:
    return "record" if grant.can_record else "read"
