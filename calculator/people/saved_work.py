"""All that a workspace holds, by name."""

from dataclasses import dataclass, field

from calculator.models import Grant, Ledger, Workspace


@dataclass(frozen=True, slots=True)
class SavedWork:
    scenarios: list[str] = field(default_factory=list)
    ledgers: list[Ledger] = field(default_factory=list)
    memberships: list[Ledger] = field(default_factory=list)
    given: list[Grant] = field(default_factory=list)  # Others' access to the ledgers.

    @classmethod
    def of(cls, workspace: Workspace | None) -> "SavedWork":
        if not workspace:
            return cls()
        grants = Grant.objects.active().select_related("ledger")
        return cls(
            scenarios=list(workspace.scenarios.values_list("name", flat=True)),
            ledgers=list(workspace.ledgers.all()),
            memberships=[
                grant.ledger for grant in grants.filter(workspace=workspace).exclude(ledger__owner=workspace)
            ],
            given=list(grants.filter(ledger__owner=workspace).exclude(workspace=workspace)),
        )

    @property
    def members(self) -> list[Grant]:
        return [grant for grant in self.given if grant.kind == Grant.Kind.PERSON]

    @property
    def shared_ledgers(self) -> list[Ledger]:
        """Those that have a member to hand them over to."""
        return list(dict.fromkeys(grant.ledger for grant in self.members))

    @property
    def offers(self) -> list[Grant]:
        return [grant for grant in self.given if grant.has_transfer_offer]

    @property
    def shared_names(self) -> dict[str, str]:
        return {
            "people": "\n".join(grant.name for grant in self.members),
            "offers": "\n".join(f"{grant.name} · {grant.ledger.name}" for grant in self.offers),
        }

    @property
    def names(self) -> dict[str, str]:
        return {
            "scenarios": "\n".join(sorted(self.scenarios)),
            "ledgers": "\n".join(ledger.name for ledger in self.ledgers),
            "memberships": "\n".join(ledger.name for ledger in self.memberships),
            **self.shared_names,
        }
