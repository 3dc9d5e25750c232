"""All that a workspace holds, by name."""

from dataclasses import dataclass, field

from calculator.models import Grant, Ledger, Owner


@dataclass(frozen=True, slots=True)
class Holdings:
    scenarios: list[str] = field(default_factory=list)
    ledgers: list[Ledger] = field(default_factory=list)
    memberships: list[Ledger] = field(default_factory=list)
    given: list[Grant] = field(default_factory=list)  # Others' access to the ledgers.

    @classmethod
    def of(cls, owner: Owner | None) -> "Holdings":
        if not owner:
            return cls()
        grants = Grant.objects.active().select_related("ledger")
        return cls(
            scenarios=list(owner.scenarios.values_list("name", flat=True)),
            ledgers=list(owner.ledgers.all()),
            memberships=[grant.ledger for grant in grants.filter(person=owner).exclude(ledger__owner=owner)],
            given=list(grants.filter(ledger__owner=owner).exclude(person=owner)),
        )

    @property
    def facts(self) -> dict[str, str]:
        return {
            "scenarios": "\n".join(sorted(self.scenarios)),
            "ledgers": "\n".join(ledger.name for ledger in self.ledgers),
            "memberships": "\n".join(ledger.name for ledger in self.memberships),
            "people": "\n".join(grant.name for grant in self.given if grant.kind == Grant.Kind.PERSON),
        }
