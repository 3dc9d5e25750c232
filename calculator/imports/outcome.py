"""What the rows that are taken would do to the ledger, and whether it can hold them."""

from copy import copy
from datetime import date
from enum import StrEnum, auto
from fractions import Fraction
from typing import TypeVar

from calculator.domain import limits
from calculator.domain.entries import EntryChanges, Spending, common_denominator
from calculator.domain.plan import Balance
from calculator.domain.refusals import Refusal
from calculator.domain.totals import Overspend, PeriodBalance, Projection, Scope
from calculator.imports import held
from calculator.imports.balance import SheetBalance
from calculator.imports.cache import Choices, kept
from calculator.imports.formats.sheets import Flaw, Unreadable
from calculator.imports.reading.choices import Answers, Question, Topic, ask
from calculator.imports.taking import TakenFile, take
from calculator.imports.update import Update
from calculator.models import Grant, Ledger, RememberedSheet, Upload, keys
from calculator.models.grant import Role
from calculator.web.access import voidable_by

Option = TypeVar("Option", bound=StrEnum)


class Purpose(StrEnum):
    """The answers to `held`."""

    UPDATE = auto()
    SEPARATE = auto()
    ADD = auto()


class Missing(StrEnum):
    """The answers to `missing`."""

    KEEP = auto()
    REMOVE = auto()


def outcome_of(upload: Upload, grant: Grant, answers: Answers) -> "ImportOutcome":
    """Worked out again only once the ledger, or what it remembers, has changed."""
    with grant.reading():
        ledger = grant.ledger
        version = ledger.history_lines, ledger.sheets.values_list("pk", flat=True).first(), ledger.today
        return _outcome(upload, grant, version, frozenset(answers.items()))


@kept
def _outcome(upload: Upload, grant: Grant, _version: object, choices: Choices) -> "ImportOutcome":
    answers = dict(choices)
    return ImportOutcome(take(upload, grant.ledger, answers), grant, answers)


class ImportOutcome:
    def __init__(self, file: TakenFile, grant: Grant, answers: Answers) -> None:
        self.file, self.grant, self.answers = file, grant, answers
        self.purpose = _chosen(Purpose, answers.get("held"))
        self.missing = _chosen(Missing, answers.get("missing"))
        self.previous: RememberedSheet | None = None  # The version that this one replaces.
        self.asks_purpose = False
        self.refusal: Refusal | Unreadable | None = None
        self.questions: list[Question] = []
        # These wait until nothing is left to ask about the rows.
        self.balance: SheetBalance | None = None
        self.afterwards: PeriodBalance | None = None
        self.overspend: Overspend | None = None
        self.over: list[tuple[Scope, Balance]] = []  # Each limit that is touched, and would be exceeded.

        self.update = self._compare()
        self.update.carry_out(
            removes_missing=self.missing is Missing.REMOVE, keeps_voided_rows=not self.previous
        )
        self.changes = self.update.changes
        self._carry_other_periods()
        try:
            _check_size(grant.ledger, self.changes, len(file.rows))
            if (file.rows or file.other_periods) and file.is_settled and self.update.is_settled:
                self._judge()
        except (Refusal, Unreadable) as refusal:
            self.refusal = refusal

    @property
    def is_settled(self) -> bool:
        if self.asks_purpose or (self.update.missing_plans and not self.missing):
            return False
        return bool(self.afterwards) and all(question.answer for question in self.questions)

    @property
    def withholds_other_periods(self) -> bool:
        """The amount uses up a lifetime budget, so only an owner sets it."""
        return (
            self.file.other_periods > self.grant.ledger.spent_in_other_periods
            and self.grant.role < Role.OWNER
        )

    def _compare(self) -> Update:
        """A file that shares no row with the sheet of its header may still be that sheet, edited throughout."""
        file = self.file
        if self.purpose is Purpose.ADD:
            return self._update()
        if self.purpose is not Purpose.SEPARATE and self._may_be_a_newer_version():
            update = self._update()
            update.compare(file.digests, file.similar)
            if file.shares_rows or update.continues_gone_rows:
                self.previous = file.similar
                self.asks_purpose = not file.shares_rows and not self.purpose
                return update
        update = self._update()
        update.compare({}, None)
        return update

    def _may_be_a_newer_version(self) -> bool:
        """A quick look, so that a small file does not read every entry of an unrelated sheet."""
        file = self.file
        if file.shares_rows:
            return True
        if not file.similar:
            return False
        alike = held.like(self.grant.ledger, file.rows.values(), ())
        return not alike.keys().isdisjoint(file.similar.numbers)

    def _update(self) -> Update:
        return Update(self.grant.ledger, self.file.rows, self.answers, voidable_by(self.grant))

    def _carry_other_periods(self) -> None:
        """It replaces a smaller amount and is never added, so importing twice counts it once."""
        ledger = self.update.ledger
        if self.file.other_periods > ledger.spent_in_other_periods and not self.withholds_other_periods:
            self.update.ledger = copy(ledger)
            self.update.ledger.spent_in_other_periods = self.file.other_periods
            self.changes.spent_in_other_periods = self.file.other_periods

    def _judge(self) -> None:
        """The outcome of the whole update, and not its steps."""
        ledger = self.update.ledger
        projection = ledger.project(self.changes.incoming, self.changes.outgoing)
        self.balance = SheetBalance(self.update, projection)
        self.overspend, self.over = projection.overspend, projection.after.exceeded()
        if projection.days:
            self.afterwards = projection.after.balance_on(_day_to_show(projection, ledger.today))
        else:  # Nothing changes, and the sheet may be about another period than today's.
            days = [row.date for row in self.file.rows.values() if row.date]
            self.afterwards = ledger.balance_on(max(days, default=ledger.today))
        if self.overspend and _overspend_by_plans(projection):
            key = f"-{keys.digest(repr(self.over))[:8]}"
            self.questions.append(ask(self.answers, Topic.OVERSPEND, "", key=key))


def _chosen(options: type[Option], answer: str | None) -> Option | None:
    return next((option for option in options if option == answer), None)


def _overspend_by_plans(projection: Projection) -> Overspend | None:
    """A release has happened, whatever it cost. A plan that does not fit is a choice."""
    without_new_plans = {}
    for day, sums in projection.days.items():
        without_new_plans[day] = Spending(sums.released, min(sums.planned, Fraction(0)))
    return projection.before.after(without_new_plans).overspend(projection.after)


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
