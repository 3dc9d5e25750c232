"""An owner’s work as a whole: by name, and as the list of ledgers."""

from dataclasses import dataclass, field
from datetime import date

from django.db.models import OuterRef, Subquery

from calculator.domain.periods import Period
from calculator.models import Grant, Ledger, LedgerEntry, Owner, Tally
from calculator.presentation.ledgers import StandingResult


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


@dataclass(frozen=True, slots=True)
class LedgerSummary:
    grant: Grant
    result: StandingResult
    period_over: Period | None  # The latest, other than today's.
    overdue_since: date | None


def ledger_summaries(grants: list[Grant], places: int) -> list[LedgerSummary]:
    """Each ledger as it stands today, with what needs attention."""
    plans = LedgerEntry.objects.plans().filter(ledger=OuterRef("pk")).values("sort_date")
    over = Tally.objects.filter(ledger=OuterRef("pk"), is_over=True).reverse().values("key")
    found = Ledger.objects.filter(pk__in=[grant.ledger_id for grant in grants])
    marks = {pk: rest for pk, *rest in found.values_list("pk", Subquery(plans[:1]), Subquery(over[:1]))}
    summaries = []
    for grant in grants:
        ledger = grant.ledger
        due, key = marks.get(ledger.pk, (None, None))
        result, period = StandingResult(ledger.standing(), places), key and ledger.period_starting(key)
        summaries.append(
            LedgerSummary(
                grant,
                result,
                period if period != result.period else None,
                due if due and due < ledger.today else None,
            )
        )
    return summaries
