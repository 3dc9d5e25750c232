"""Opening a ledger, changing its details and budget, and deleting it."""

from collections.abc import Mapping
from datetime import date
from fractions import Fraction

from django.utils import timezone

from calculator.domain import limits
from calculator.domain.entries import NOTHING
from calculator.domain.notation import field_text
from calculator.domain.policy import Terms
from calculator.domain.refusals import Cause, Refusal
from calculator.models.grant import Grant
from calculator.models.history import Change
from calculator.models.ledger import Ledger
from calculator.models.running_total import Tally
from calculator.models.storage import erase_deleted_text
from calculator.models.workspace import Owner
from calculator.models.writers.base import Journal


class Setup(Journal):
    @classmethod
    def open(
        cls, owner: Owner, terms: Terms, details: Mapping[str, str], carried_over: Fraction = Fraction(0)
    ) -> Grant:
        """Gives the owner's grant. The caller holds the owner's lock."""
        if owner.ledgers.count() >= limits.LEDGERS:
            raise Refusal(Cause.TOO_MANY_LEDGERS, limit=limits.LEDGERS)
        ledger = Ledger(owner=owner, carried_over=carried_over, **details)
        ledger.terms = terms
        ledger.save()
        ledger.refresh_from_db()  # Makes its default sums fractions.
        grant = ledger.grants.create(
            kind=Grant.Kind.PERSON, person=owner, can_record=True, made_at=timezone.now()
        )
        cls(grant)._log(
            Change.OPENED, terms=_describe(terms), carried=carried_over and field_text(carried_over)
        )
        return grant

    def change_details(self, details: Mapping[str, str]) -> None:
        changed = [name for name, value in details.items() if getattr(self.ledger, name) != value]
        for name in changed:
            setattr(self.ledger, name, details[name])
        if changed:
            # Notes are too long to repeat in each line.
            self._log(
                Change.DETAILS, fields=[[name, "" if name == "notes" else details[name]] for name in changed]
            )

    def change_terms(self, terms: Terms, reason: str) -> None:
        ledger, old = self.ledger, self.ledger.terms
        if _describe(terms) == _describe(old):
            raise Refusal(Cause.SAME_BUDGET)
        if not terms.renews_as(old) and (ledger.entry_count or ledger.carried_over):
            raise Refusal(Cause.CYCLE_IS_FIXED)
        if not reason and (terms.allows_more_than(old) or not terms.renews_as(old)):
            raise Refusal(Cause.NEEDS_REASON)
        if ledger.history.filter(change=Change.BUDGET).count() >= limits.BUDGET_CHANGES:
            raise Refusal(Cause.TOO_MANY_BUDGET_CHANGES, limit=limits.BUDGET_CHANGES)
        ledger.terms = terms.succeeding(old, ledger.today)
        if current := terms.period_of(ledger.today):
            affected = ledger.tallies.filter(kind=Tally.Kind.PERIOD, key__gte=current.start.isoformat())
            starts = map(date.fromisoformat, affected.values_list("key", flat=True))
            Tally.add(ledger, dict.fromkeys(starts, NOTHING), {})  # Adds nothing, and judges them afresh.
        self._log(Change.BUDGET, was=_describe(old), terms=_describe(terms), reason=reason)

    def discard(self) -> None:
        self.ledger.delete()
        erase_deleted_text()


def _describe(terms: Terms) -> dict[str, str | int]:
    described: dict[str, str | int] = {"budget": field_text(terms.budget)}
    if terms.cycle:
        described |= {"renews": terms.cycle, "month": terms.year_start_month}
    if terms.lifetime_budget:
        described["lifetime"] = field_text(terms.lifetime_budget)
    return described
