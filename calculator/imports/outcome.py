"""What the rows that are taken would do to the ledger, and whether it can hold them."""

from copy import copy
from datetime import date
from fractions import Fraction

from calculator.domain import limits
from calculator.domain.entries import ENTRY_FIELDS, Entry, EntryChanges, Spending, State, common_denominator
from calculator.domain.refusals import Refusal
from calculator.domain.totals import Overspend, PeriodBalance, Projection
from calculator.imports.formats.sheets import Flaw, Unreadable
from calculator.imports.matching import Held
from calculator.imports.reading.choices import Answers, Question, Topic, ask
from calculator.imports.reading.selection import RowSelection
from calculator.imports.update import Update
from calculator.models import Grant, Ledger, keys
from calculator.models.storage import consistent_read
from calculator.web.access import voidable_by


class Outcome:
    def __init__(
        self, selection: RowSelection, grant: Grant, answers: Answers, spent_in_other_periods: Fraction
    ) -> None:
        ledger = grant.ledger
        self.refusal: Refusal | Unreadable | None = None
        self.afterwards: PeriodBalance | None = None  # Once nothing is left to ask about the rows.
        self.overspend: Overspend | None = None
        self.questions: list[Question] = []
        self.update = Update(selection.by_place, _held(grant), answers, ledger.policy, ledger.today)
        self.changes = self.update.changes
        # It replaces a smaller amount and is never added, so importing twice counts it once.
        if spent_in_other_periods > ledger.spent_in_other_periods:
            self.changes.spent_in_other_periods = spent_in_other_periods
            ledger = copy(ledger)
            ledger.spent_in_other_periods = spent_in_other_periods
        try:
            _check_size(ledger, self.changes, len(selection.by_place))
        except (Refusal, Unreadable) as refusal:
            self.refusal = refusal
            return
        has_content = selection.by_place or spent_in_other_periods
        if has_content and selection.is_settled and self.update.is_settled:
            self._judge(ledger, answers)

    @property
    def is_settled(self) -> bool:
        return bool(self.afterwards) and all(question.answer for question in self.questions)

    def _judge(self, ledger: Ledger, answers: Answers) -> None:
        """The outcome of the whole update, and not its steps."""
        projection = ledger.project(self.changes.incoming, self.changes.outgoing)
        self.overspend = projection.overspend
        day = _day_to_show(projection, ledger.today)
        self.afterwards = projection.after.balance_on(day) if projection.days else ledger.balance_on(day)

        excess = self.overspend and _overspend_by_plans(projection)
        if excess:
            key = f"-{keys.digest(str(excess.shortfall))[:8]}"
            self.questions.append(ask(answers, Topic.OVERSPEND, "", key=key))


def _overspend_by_plans(projection: Projection) -> Overspend | None:
    """A release has happened, whatever it cost. A plan that does not fit is a choice."""
    without_new_plans = {}
    for day, sums in projection.days.items():
        without_new_plans[day] = Spending(sums.released, min(sums.planned, Fraction(0)))
    return projection.before.after(without_new_plans).overspend(projection.after)


def _held(grant: Grant) -> list[Held]:
    voidable, held = voidable_by(grant), []
    rows = grant.ledger.entries.values("number", "planned_for", "recorded_by", *ENTRY_FIELDS)
    with consistent_read():  # Behind PgBouncer, a cursor lasts only as long as its transaction.
        for values in rows.iterator():
            number, planned_for = values.pop("number"), values.pop("planned_for")
            is_voidable = values.pop("recorded_by") in voidable
            values["state"] = State(values["state"])
            held.append(Held(number, Entry(**values), planned_for, is_voidable))
    return held


def _check_size(ledger: Ledger, changes: EntryChanges, rows: int) -> None:
    if rows > limits.UPLOAD_ROWS:
        raise Unreadable(Flaw.SHEET_TOO_LARGE)
    ledger.size.check_growth_to(ledger.size.after(changes.incoming, changes.outgoing))
    common_denominator(entry.epsilon for entry in changes.added)


def _day_to_show(projection: Projection, today: date) -> date:
    """In a period that is overspent, else the latest that has begun: next year's plan must not hide this year's loss."""
    if projection.overspend and projection.overspend.scope:
        return projection.overspend.scope.start
    days = sorted(filter(None, projection.days)) or [today]
    begun = [day for day in days if day <= today]
    return begun[-1] if begun else days[0]
